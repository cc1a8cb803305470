import type { Brief, Protocol } from '../debate/brief';
import { AUTO, splitModelId, type CallOptions, type Settings } from '../config/settings';

export const BUILT_IN_ROLES = ['risk_officer', 'optimist', 'operator', 'customer_voice', 'challenger'] as const;
export type BuiltInRole = (typeof BUILT_IN_ROLES)[number];

export const JUDGES = ['judge_a', 'judge_b'] as const;
export const SIDES = ['proposer', 'opponent'] as const;
export type Side = (typeof SIDES)[number];

const DEFAULT_OPTIONS = { max_tokens: 1500, timeout: '120s', attempts: 3 };
/** With fewer, a member would have only one other answer to rank. */
export const MIN_COUNCIL_SIZE = 3;

export const providerOf = (model: string): string => splitModelId(model).provider;

/** The most rounds of a duel or an adversarial debate. */
export function roundsOf(protocol: Protocol, { max_rounds }: Brief): number {
  return max_rounds ?? (protocol === 'duel' ? 2 : 3);
}

/** The seats that should sit apart from this one, itself included, and what they should not share. */
export function groupOf(
  seat: string,
  protocol: Protocol,
): { seats: readonly string[]; identity(model: string): string } | undefined {
  const group =
    protocol === 'adversarial'
      ? { seats: [...SIDES, 'judge'], identity: (model: string) => model }
      : { seats: protocol === 'decision' ? JUDGES : [], identity: providerOf };
  return (group.seats as string[]).includes(seat) ? group : undefined;
}

/** The roles of a `decision` debate: the built-in ones that were not replaced, then the user's own. */
export function panelOf({ decision }: Settings): string[] {
  const stays = (id: string): boolean => !decision.roles.some((role) => role.replaces === id || role.id === id);
  return [...BUILT_IN_ROLES.filter(stays), ...decision.roles.map((role) => role.id)];
}

/** The seats that a debate cannot start without, then those that it uses only when the config fills them. */
export function seatsOf(protocol: Protocol, settings: Settings, hasSources: boolean): string[] {
  const optional = (seat: string): string[] => (settings.seats[seat]?.model ? [seat] : []);
  const helpers = [...(hasSources && protocol !== 'council' ? ['grounder'] : []), ...optional('router')];
  switch (protocol) {
    case 'decision':
      return [...panelOf(settings), ...JUDGES, 'synthesizer', ...helpers];
    case 'council':
      return [...settings.council.roles.map((role) => role.id), 'chairman', ...optional('ranker'), ...helpers];
    case 'adversarial':
    case 'duel':
      return [...SIDES, 'judge', ...helpers];
  }
}

export function seatName(seat: string, settings: Settings): string {
  const named = [...settings.decision.roles, ...settings.council.roles].find((role) => role.id === seat)?.name;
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

/** With no roles of its own, a council is the default models, one member each. */
export function withCouncil(settings: Settings): Settings {
  const models = (settings.seats.default?.model ?? []).flatMap((id) =>
    id === AUTO ? Object.keys(settings.models) : id,
  );
  if (settings.council.roles.length > 0 || models.length === 0) return settings;
  const members = models.length > 1 ? models : Array.from({ length: MIN_COUNCIL_SIZE }, () => models).flat();
  const seats = Object.fromEntries(members.map((model, index) => [`member_${index + 1}`, { model: [model] }]));
  const roles = Object.keys(seats).map((id) => ({ id }));
  return { ...settings, seats: { ...settings.seats, ...seats }, council: { ...settings.council, roles } };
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
