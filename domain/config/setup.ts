import { stableHash } from '../text/hash';
import { fixedWorkOf, lineupOf } from '../models/routing';
import { BUILT_IN_ROLES, JUDGES, optionsOf, SIDES, withCouncil } from '../models/seats';
import type { Settings } from './settings';

const SEATS = [...BUILT_IN_ROLES, ...JUDGES, ...SIDES, 'judge', 'synthesizer', 'grounder', 'chairman'];
/** These sit only when the config names them. */
const OPTIONAL_SEATS = ['router', 'ranker'];

/** The council's members as the config gave them: none, if moot made them from the default models. */
function ownMembers(settings: Settings): Settings['council']['roles'] {
  const made = withCouncil({ ...settings, council: { ...settings.council, roles: [] } });
  return stableHash(made) === stableHash(settings) ? [] : settings.council.roles;
}

/** Who would answer in a seat, and how. How long moot waits for them makes no difference to what they say. */
function seatingOf(seat: string, settings: Settings): unknown {
  return lineupOf(seat, fixedWorkOf(seat)?.work ?? 'open_ended', settings).map((model) => {
    const { timeout, attempts, keep_alive, ...options } = optionsOf(seat, model, settings);
    return [model, options];
  });
}

/** The settings that shape what a debate says, by name. Two ways to write the same seating come out alike. */
export function setupOf(settings: Settings): Record<string, unknown> {
  const { models, routing, decision, council, review, grounding } = settings;
  const members = ownMembers(settings);
  const seats = [
    ...SEATS,
    ...OPTIONAL_SEATS.filter((seat) => settings.seats[seat]?.model),
    ...[...decision.roles, ...members].map(({ id }) => id),
  ];
  const routed = Object.entries(models).map(([id, { tier, good_at, price }]) => [id, { tier, good_at, price }]);
  return {
    ...Object.fromEntries(['default', ...seats].map((seat) => [`seats.${seat}`, seatingOf(seat, settings)])),
    models: Object.fromEntries(routed),
    routing,
    'decision.roles': decision.roles,
    'council.roles': members,
    'council.peer_ranking': council.peer_ranking,
    'council.ranker_prompt': council.ranker_prompt,
    'council.chairman_prompt': council.chairman_prompt,
    'review.gap': review.gap,
    'grounding.unverified': grounding.unverified,
    'grounding.passage_tokens': grounding.passage_tokens,
  };
}
