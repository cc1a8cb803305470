import { builtIn, PROTOCOLS } from '.';
import type { Depth, Settings, Work } from '../../domain/config/settings';
import { grantsOf, type ToolGrant, type ToolServer } from '../../domain/config/tools';
import { InputError } from '../../domain/errors';
import type { Brief } from '../../domain/debate/brief';
import type { Classification } from '../../domain/models/routing';
import { EMBEDDER, embeddersOf, providerOf, STAFF } from '../../domain/models/seats';
import { parseInput } from '../../domain/text/problems';
import { TOOLS } from '../../prompts/lookups';
import type { Rules } from './definition';
import { settingsSchema } from './schemas';

/** The seats that belong to no one protocol. */
export const SHARED_SEATS = ['router', 'grounder'];

const FIXED_WORK: Record<string, Work> = Object.assign(
  { router: 'structured', grounder: 'structured', reader: 'fact_heavy', analyst: 'fact_heavy', framer: 'open_ended' },
  ...PROTOCOLS.map(({ work }) => work),
);

export function fixedWorkOf(seat: string, protocol?: Rules): Classification | undefined {
  const work = protocol?.work?.[seat] ?? FIXED_WORK[seat];
  return work && { work, reason: `this seat's work is ${work}` };
}

/** A protocol's own settings. The config is read before any protocol's file is, so those are checked only here. */
export function sectionOf({ name, settings: schema }: Rules, settings: Settings): unknown {
  if (builtIn(name)) return settings[name as keyof Settings];
  const given = Object.entries(settings.protocol_settings ?? {}).find(([owner]) => owner === name)?.[1];
  return schema && parseInput(schema, given ?? {}, `protocol_settings.${name}`);
}

/** A protocol's own seats under these settings, or with none under the defaults. */
export function requiredSeatsOf(protocol: Rules, settings: Settings = settingsSchema.parse({})): string[] {
  const { seats } = protocol;
  return typeof seats === 'function' ? seats(settings, sectionOf(protocol, settings)) : [...seats];
}

/** The seats that a debate can do without. */
export function optionalSeatsOf(protocol: Rules): string[] {
  return [...(protocol.optionalSeats ?? []), 'router'];
}

/** Every seat that a debate fills. An optional one is filled only when the config gives it a model. */
export function seatsOf(protocol: Rules, settings: Settings, hasSources: boolean): string[] {
  return [
    ...requiredSeatsOf(protocol, settings),
    ...(hasSources && protocol.cites ? ['grounder'] : []),
    ...optionalSeatsOf(protocol).filter((seat) => settings.seats[seat]?.model),
  ];
}

/** The staff for whom this debate may have work. */
export function staffOf(protocol: Rules, { sources, options }: Brief, settings: Settings): string[] {
  const { cites, frame } = protocol;
  const reads = sources.length > 0 && settings.reading.mode === 'auto';
  const embeds = sources.length > 0 && embeddersOf(settings).length > 0;
  const staff = { reader: reads, analyst: reads && cites, framer: frame && options.length === 0, [EMBEDDER]: embeds };
  return Object.entries(staff).flatMap(([seat, wanted]) => (wanted ? seat : []));
}

/** The tools that some seat of this debate may call. */
export function toolsFor(protocol: Rules, settings: Settings, servers: ToolServer[] = []): ToolGrant[] {
  if (settings.reading.lookups === 0 || servers.length === 0) return [];
  const seated = [...seatsOf(protocol, settings, true), ...STAFF];
  return grantsOf(servers, Object.keys(TOOLS)).filter(
    ({ seats }) => !seats || seats.some((seat) => seated.includes(seat)),
  );
}

/** The seats that should sit apart from this one, itself included, and what they should not share. */
export function groupOf(
  seat: string,
  protocol: Rules,
): { seats: readonly string[]; identity(model: string): string } | undefined {
  const { apart } = protocol;
  if (!apart?.seats.includes(seat)) return undefined;
  return { seats: apart.seats, identity: apart.by === 'provider' ? providerOf : (model) => model };
}

/** Deals the models round the seats. Each seat falls back on the others. */
export function spreadModels(settings: Settings, protocol: Rules, models: string[]): Settings {
  const staff = STAFF.flatMap((seat) =>
    settings.seats[seat]?.model ? [[seat, { ...settings.seats[seat], model: models }]] : [],
  );
  const seats = {
    ...settings.seats,
    ...Object.fromEntries(staff),
    default: { ...settings.seats.default, model: models },
  };
  const dealt = seatsOf(protocol, settings, true).map((seat, index) => {
    const first = index % models.length;
    return [seat, { ...settings.seats[seat], model: [...models.slice(first), ...models.slice(0, first)] }] as const;
  });
  return { ...settings, seats: { ...seats, ...Object.fromEntries(dealt) } };
}

export function resolveSettings(protocol: Rules, settings: Settings): Settings {
  return protocol.resolveSettings?.(settings) ?? settings;
}

/** The settings under a depth that was asked for. */
export function atDepth(protocol: Rules, settings: Settings, depth: Depth | undefined): Settings {
  if (protocol.depths) return { ...settings, depth: depth ?? settings.depth };
  if (depth && depth !== 'standard')
    throw new InputError(`The protocol ${protocol.name} has no depths. Leave out --depth, or use -p decision.`);
  return { ...settings, depth: 'standard' };
}
