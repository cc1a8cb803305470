import { PROTOCOLS, protocolOf } from '.';
import type { Settings, Work } from '../../domain/config/settings';
import type { Protocol } from '../../domain/debate/brief';
import type { Classification } from '../../domain/models/routing';
import { providerOf } from '../../domain/models/seats';
import { settingsSchema } from './schemas';

/** The seats that belong to no one protocol. */
export const SHARED_SEATS = ['router', 'grounder'];

const FIXED_WORK: Record<string, Work> = Object.assign(
  { router: 'structured', grounder: 'structured' },
  ...PROTOCOLS.map(({ work }) => work),
);

export function fixedWorkOf(seat: string): Classification | undefined {
  const work = FIXED_WORK[seat];
  return work && { work, reason: `this seat's work is ${work}` };
}

/** A protocol's own seats under these settings, or with none under the defaults. */
export function requiredSeatsOf(protocol: Protocol, settings: Settings = settingsSchema.parse({})): string[] {
  const { seats } = protocolOf(protocol);
  return typeof seats === 'function' ? seats(settings) : [...seats];
}

/** The seats that a debate can do without. */
export function optionalSeatsOf(protocol: Protocol): string[] {
  return [...(protocolOf(protocol).optionalSeats ?? []), 'router'];
}

/** Every seat that a debate fills. An optional one is filled only when the config gives it a model. */
export function seatsOf(protocol: Protocol, settings: Settings, hasSources: boolean): string[] {
  return [
    ...requiredSeatsOf(protocol, settings),
    ...(hasSources && protocolOf(protocol).cites ? ['grounder'] : []),
    ...optionalSeatsOf(protocol).filter((seat) => settings.seats[seat]?.model),
  ];
}

/** The seats that should sit apart from this one, itself included, and what they should not share. */
export function groupOf(
  seat: string,
  protocol: Protocol,
): { seats: readonly string[]; identity(model: string): string } | undefined {
  const { apart } = protocolOf(protocol);
  if (!apart?.seats.includes(seat)) return undefined;
  return { seats: apart.seats, identity: apart.by === 'provider' ? providerOf : (model) => model };
}

/** Deals the models round the seats. Each seat falls back on the others. */
export function spreadModels(settings: Settings, protocol: Protocol, models: string[]): Settings {
  const seats = { ...settings.seats, default: { ...settings.seats.default, model: models } };
  const dealt = seatsOf(protocol, settings, true).map((seat, index) => {
    const first = index % models.length;
    return [seat, { ...settings.seats[seat], model: [...models.slice(first), ...models.slice(0, first)] }] as const;
  });
  return { ...settings, seats: { ...seats, ...Object.fromEntries(dealt) } };
}

export function resolveSettings(protocol: Protocol, settings: Settings): Settings {
  return protocolOf(protocol).resolveSettings?.(settings) ?? settings;
}
