import { AUTO, splitModelId, type CallOptions, type Settings } from '../config/settings';
import { isObject } from '../text/json';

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
  return named ?? seat.replaceAll('_', ' ').replace(/(^| )\p{Ll}/gu, (initial) => initial.toUpperCase());
}

/** The seat's own list, else the default one. With neither, the router chooses among the described models. */
export function modelsOf(seat: string, { seats, models }: Settings): string[] {
  return seats[seat]?.model ?? seats.default?.model ?? (Object.keys(models).length > 0 ? [AUTO] : []);
}

export function hasModels(settings: Settings): boolean {
  return Object.keys(settings.models).length > 0 || Object.values(settings.seats).some((seat) => seat.model);
}

export type SeatOptions = CallOptions & Required<Pick<CallOptions, keyof typeof DEFAULT_OPTIONS>>;

export function optionsOf(seat: string, modelId: string, { defaults, models, seats }: Settings): SeatOptions {
  const { tier, good_at, price, caveat, ...forModel } = models[modelId] ?? {};
  const { model, ...forSeat } = { ...seats.default, ...seats[seat] };
  return { ...DEFAULT_OPTIONS, ...defaults, ...forModel, ...forSeat };
}
