import type { Settings } from '../../../domain/config/settings';

export const BUILT_IN_ROLES = ['risk_officer', 'optimist', 'operator', 'customer_voice', 'challenger'] as const;
export type BuiltInRole = (typeof BUILT_IN_ROLES)[number];

export const JUDGES = ['judge_a', 'judge_b'] as const;

/** The built-in roles that were not replaced, then the user's own. */
export function panelOf({ decision }: Settings): string[] {
  const stays = (id: string): boolean => !decision.roles.some((role) => role.replaces === id || role.id === id);
  return [...BUILT_IN_ROLES.filter(stays), ...decision.roles.map((role) => role.id)];
}
