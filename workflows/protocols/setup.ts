import { PROTOCOLS } from '.';
import { WAITING_OPTIONS, type Settings } from '../../domain/config/settings';
import { lineupOf } from '../../domain/models/routing';
import { EMBEDDER, optionsOf, rolesIn, STAFF } from '../../domain/models/seats';
import type { ProtocolDefinition } from './definition';
import { fixedWorkOf, optionalSeatsOf, requiredSeatsOf } from './seats';

/** Who would answer in a seat, and how. */
function seatingOf(seat: string, settings: Settings): unknown {
  return lineupOf(seat, fixedWorkOf(seat)?.work ?? 'open_ended', settings).map((model) => {
    const options = Object.entries(optionsOf(seat, model, settings));
    return [model, Object.fromEntries(options.filter(([key]) => !WAITING_OPTIONS.includes(key)))];
  });
}

function partsOf(protocol: ProtocolDefinition, settings: Settings): [string, unknown][] {
  const { name, guardedSettings } = protocol;
  const section = guardedSettings?.(settings) ?? settings[name as keyof Settings] ?? {};
  const seats = [
    ...requiredSeatsOf(protocol),
    ...optionalSeatsOf(protocol).filter((seat) => settings.seats[seat]?.model),
    ...rolesIn(section).map(({ id }) => id),
  ];
  return [
    ...seats.map((seat): [string, unknown] => [`seats.${seat}`, seatingOf(seat, settings)]),
    ...Object.entries(section).map(([key, value]): [string, unknown] => [`${name}.${key}`, value]),
  ];
}

/** The settings that shape what a debate says, by name. Two ways to write the same seating come out alike. */
export function setupOf(settings: Settings): Record<string, unknown> {
  const { models, routing, review, grounding, reading, depth, seats } = settings;
  const shared = ['default', 'grounder', ...[...STAFF, EMBEDDER].filter((seat) => seats[seat]?.model)];
  const routed = Object.entries(models).map(([id, { tier, good_at, price }]) => [id, { tier, good_at, price }]);
  return {
    ...Object.fromEntries(shared.map((seat) => [`seats.${seat}`, seatingOf(seat, settings)])),
    ...Object.fromEntries(PROTOCOLS.flatMap((protocol) => partsOf(protocol, settings))),
    models: Object.fromEntries(routed),
    routing,
    reading,
    depth,
    'review.gap': review.gap,
    'grounding.unverified': grounding.unverified,
    'grounding.fit_window': grounding.fit_window,
    'grounding.passage_tokens': grounding.passage_tokens,
  };
}
