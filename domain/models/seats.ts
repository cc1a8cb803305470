import { AUTO, splitModelId, type CallOptions, type Settings } from '../config/settings';
import { isObject } from '../text/json';
import { spaced } from '../text/spaced';

const DEFAULT_OPTIONS = { max_tokens: 1500, timeout: '120s', attempts: 3 };

export const providerOf = (model: string): string => splitModelId(model).provider;

/** The user's own roles in a protocol's section of the settings. */
export function rolesIn(section: unknown): { id: string; name?: string }[] {
  return isObject(section) && Array.isArray(section.roles) ? section.roles : [];
}

export function seatName(seat: string, settings: Settings): string {
  const named = Object.values(settings)
    .flatMap(rolesIn)
    .find((role) => role.id === seat)?.name;
  return named ?? spaced(seat).replace(/(^| )\p{Ll}/gu, (initial) => initial.toUpperCase());
}

/** These serve a debate only when it has work for them, and no config has to seat them. */
export const STAFF = ['reader', 'analyst', 'framer'];
export const EMBEDDER = 'embedder';
/** Answers questions about a debate that has ended. */
export const ANSWERER = 'answerer';
/** Whoever writes a debate's result. */
export const WRITERS = ['synthesizer', 'judge', 'chairman'];

/** The seat's own list, else the default one. With neither, the router chooses among the described models. */
export function modelsOf(seat: string, { seats, models }: Settings): string[] {
  const own = seats[seat]?.model ?? seats.default?.model ?? (Object.keys(models).length > 0 ? [AUTO] : undefined);
  // A config that names every seat of its protocol lends the staff the models of whoever writes the result.
  const lenders = STAFF.includes(seat) ? WRITERS : [];
  return own ?? lenders.map((lender) => seats[lender]?.model).find(Boolean) ?? [];
}

/** Only a seat's own list will do, and not if it is a role's that happens to have this name. */
export function embeddersOf(settings: Settings): string[] {
  const isRole = Object.values(settings)
    .flatMap(rolesIn)
    .some(({ id }) => id === EMBEDDER);
  return isRole ? [] : (settings.seats[EMBEDDER]?.model ?? []).filter((model) => model !== AUTO);
}

export function hasModels(settings: Settings): boolean {
  return Object.keys(settings.models).length > 0 || Object.values(settings.seats).some((seat) => seat.model);
}

export type SeatOptions = CallOptions & Required<Pick<CallOptions, keyof typeof DEFAULT_OPTIONS>>;

/** `unset` goes in place of moot's own defaults. */
export function optionsOf(
  seat: string,
  modelId: string,
  { defaults, models, seats }: Settings,
  unset: CallOptions = {},
): SeatOptions {
  const { tier, good_at, price, caveat, ...forModel } = models[modelId] ?? {};
  const { model, ...forSeat } = { ...seats.default, ...seats[seat] };
  return { ...DEFAULT_OPTIONS, ...unset, ...defaults, ...forModel, ...forSeat };
}
