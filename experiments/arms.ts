import { InputError } from '../domain/errors';
import { stableHash } from '../domain/text/hash';
import { lineupOf } from '../domain/models/routing';
import { resolveSettings } from '../workflows/protocols/seats';
import { seatsOf } from '../workflows/protocols/seats';
import { MAX_PASSAGE_TOKENS, WAITING_OPTIONS, type Settings } from '../domain/config/settings';
import type { Arm, Evaluator, Scenario } from '../domain/study/study';
import { ANSWERING } from '../prompts/answering';
import { BASELINE } from '../prompts/baseline';
import { WORDINGS } from '../workflows/protocols/catalog';
import { EVALUATOR } from '../prompts/evaluation';
import { modelsOf } from '../domain/models/seats';
import { ONE_CALL, SOLO } from '../prompts/solo';
import { outlineOf, type Found } from '../loader/protocols';
import type { Wording } from '../prompts/task';
import { SECTIONS, type ArmEntry, type Definition, type EvaluatorEntry } from './definition';

/** These settings change no answer, so editing one does not invalidate finished trials. */
const UNVERSIONED_SETTINGS = [...WAITING_OPTIONS, 'price', 'caveat'];
const DEBATE_WORDINGS = WORDINGS.filter(
  (wording) => ![ANSWERING, BASELINE, SOLO, ONE_CALL, EVALUATOR].includes(wording),
);

function versionOf(method: { settings: Settings }, models: string[], wordings: Wording[]): string {
  const { review, budget, prompts, protocol_settings, ...settings } = method.settings;
  // A trial waits for no review, and one that its budget stopped is carried on under a higher one.
  const { max_tokens, max_cost, ...shaping } = budget;
  const rules = { gap: review.gap, budget: budget.on_exceed === 'downgrade' ? budget : shaping };
  const described = models.map((model) => ({ ...settings.models[model] }));
  const wording = wordings.map(({ name, text }) => prompts[name] ?? text);
  const essence = [{ ...method, settings: { ...settings, ...rules, models: described } }, wording];
  const kept = (key: string, value: unknown): unknown => (UNVERSIONED_SETTINGS.includes(key) ? undefined : value);
  return stableHash(JSON.parse(JSON.stringify(essence, kept)));
}

/** The config's settings under the arm's. A budget stops a trial, since a downgrade would change what is measured. */
function settingsOf(config: Settings, { model, seats, defaults, ...entry }: ArmEntry): Settings {
  const kept = model ? {} : config.seats;
  // Under the default seat, the experiment's options win over those that the config gives a model.
  const fallback = { ...kept.default, ...defaults, ...(model && { model }), ...seats?.default };
  return {
    ...config,
    ...Object.fromEntries(SECTIONS.flatMap((name) => (entry[name] === undefined ? [] : [[name, entry[name]]]))),
    seats: { ...kept, ...seats, default: fallback },
    budget: entry.budget ?? { ...config.budget, on_exceed: 'stop' },
  };
}

function alone(settings: Settings, seat: string): Settings {
  const council = { ...settings.council, roles: [{ id: seat }] };
  return { ...settings, seats: { default: { ...settings.seats.default } }, council };
}

/** One model in every seat but the grounder's, which stays the panel's so that both face the same citation check. */
function soloBeside(panel: Settings, entry: ArmEntry): Settings {
  const own = settingsOf(panel, { ...entry, model: entry.model ?? modelsOf('synthesizer', panel) });
  const grounder = { ...panel.seats.default, ...panel.seats.grounder, model: modelsOf('grounder', panel) };
  const { embedder } = panel.seats;
  return { ...own, seats: { ...own.seats, grounder, ...(embedder && { embedder }) } };
}

const areRooms = (scenarios: Scenario[]): boolean => scenarios.some(({ key }) => key);

/**
 * With no reader and no lookups, one call is shown the sources whole, or as many passages as its window holds.
 * A seated grounder stays, so that its citations face the same check as a panel's.
 */
function oneCallOn(settings: Settings): Settings {
  const { seats, council } = alone(settings, 'baseline');
  const { grounder } = settings.seats;
  return {
    ...settings,
    seats: { ...seats, ...(grounder && { grounder }) },
    council,
    reading: { ...settings.reading, mode: 'search', lookups: 0 },
    grounding: { ...settings.grounding, passage_tokens: MAX_PASSAGE_TOKENS, fit_window: true },
  };
}

function modelsIn(settings: Settings, seats: string[], where: string): string[] {
  const lineups = seats.map((seat) => lineupOf(seat, 'open_ended', settings));
  const empty = seats.find((_, index) => lineups[index]?.length === 0);
  if (empty !== undefined) throw new InputError(`${where}: the seat ${empty} has no model. Give the arm a model.`);
  return [...new Set(lineups.flat())];
}

function problemWith(
  name: string,
  entry: ArmEntry,
  arms: Record<string, ArmEntry>,
  scenarios: Scenario[],
  found: Found | undefined,
): string | false {
  const { protocol, baseline, of } = entry;
  if (name === 'evaluator') return 'this name is reserved: choose another';
  if (!protocol === !baseline) return 'give either a protocol or a baseline';
  const sided = protocol === 'duel' || protocol === 'adversarial';
  if (entry.max_rounds && !sided) return 'max_rounds is for duel and adversarial';
  const wide = scenarios.find(({ brief, answer }) => answer !== null && brief.options.length > 2);
  if (sided && wide)
    return `${protocol} decides between two options, and the scenario ${wide.id} has more. Use decision or council`;
  if (baseline && (entry.seats || entry.decision || entry.council)) return 'a baseline has no seats: give it a model';
  if (areRooms(scenarios) && !(found ? found.definition.cites : baseline === 'solo' || baseline === 'single'))
    return `${protocol ?? baseline} cites no sources, so it can find nothing in a data room. Use ${protocol ? 'decision' : 'baseline: single or solo'}`;
  const own = baseline === 'solo' && SECTIONS.find((name) => entry[name] !== undefined);
  if (own) return `solo takes ${own} from the arm that it matches: set it there`;
  if (protocol || baseline === 'single')
    return of !== undefined && '"of" is for the baselines vote, solo and first_round';

  const other = of !== undefined && Object.hasOwn(arms, of) ? arms[of]?.protocol : undefined;
  if (!other) return `"of" must name the arm, one with a protocol, that this baseline matches`;
  if (baseline !== 'first_round') return false;
  if (entry.model || entry.defaults) return `first_round makes no call of its own, so it takes no model or defaults`;
  return (
    other !== 'decision' && other !== 'council' && `only decision and council open with a vote, and ${of} is ${other}`
  );
}

/** `protocols` has the protocol of each arm that names one. */
export function armsOf(
  { arms = {}, defaults, file }: Definition,
  config: Settings,
  scenarios: Scenario[],
  protocols: Map<string, Found>,
): Arm[] {
  if (Object.keys(arms).length === 0) throw new InputError(`${file}: list what is compared under arms.`);
  const hasSources = scenarios.some(({ brief }) => brief.sources.length > 0);
  const withDefaults = (entry: ArmEntry = {}): ArmEntry => ({ ...entry, defaults: { ...defaults, ...entry.defaults } });

  return Object.entries(arms).map(([name, entry]): Arm => {
    const where = `${file}: arms.${name}`;
    const found = protocols.get(name);
    const problem = problemWith(name, entry, arms, scenarios, found);
    if (problem) throw new InputError(`${where}: ${problem}.`);
    const { protocol, baseline, of = '', max_rounds, control = baseline !== undefined } = entry;
    if (baseline === 'first_round') return { name, control, kind: baseline, of, models: [], version: '' };

    if (baseline === 'solo') {
      const settings = soloBeside(settingsOf(config, withDefaults(arms[of])), withDefaults(entry));
      const method = { kind: baseline, of, settings };
      const models = modelsIn(settings, hasSources ? ['solo', 'grounder'] : ['solo'], where);
      return { name, control, ...method, models, version: versionOf(method, models, [...DEBATE_WORDINGS, SOLO]) };
    }

    const own = settingsOf(config, withDefaults(entry));
    if (protocol && found) {
      const settings = resolveSettings(found.definition, own);
      const outline = outlineOf(found, (scenarios[0] as Scenario).brief, settings);
      const method = { kind: 'debate', protocol, max_rounds, settings } as const;
      const models = modelsIn(settings, seatsOf(found.definition, settings, hasSources), where);
      const coded = { ...method, hash: outline?.hash, own: outline && settings.protocol_settings?.[protocol] };
      const version = versionOf(
        coded,
        models,
        outline ? [...DEBATE_WORDINGS, ...(found.definition.wordings ?? [])] : DEBATE_WORDINGS,
      );
      return { name, control, ...method, ...(outline && { outline }), models, version };
    }
    const settings = areRooms(scenarios) ? oneCallOn(own) : alone(own, 'baseline');
    const method = baseline === 'vote' ? { kind: baseline, of, settings } : { kind: 'single' as const, settings };
    const models = modelsIn(settings, areRooms(scenarios) ? ['baseline', 'grounder'] : ['baseline'], where);
    const wordings = areRooms(scenarios) ? [...DEBATE_WORDINGS, ONE_CALL] : [BASELINE];
    return { name, control, ...method, models, version: versionOf(method, models, wordings) };
  });
}

export function evaluatorOf({ model, defaults, reads = 'result' }: EvaluatorEntry, config: Settings): Evaluator {
  const settings = alone(settingsOf(config, { model, defaults: { temperature: 0.1, ...defaults } }), 'evaluator');
  const method = { reads, settings };
  return { ...method, models: model, version: versionOf(method, model, [EVALUATOR]) };
}
