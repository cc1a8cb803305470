import type { Settings } from '../../../domain/config/settings';

export const BUILT_IN_ROLES = ['risk_officer', 'optimist', 'operator', 'customer_voice', 'challenger'] as const;
export type BuiltInRole = (typeof BUILT_IN_ROLES)[number];

export const JUDGES = ['judge_a', 'judge_b'] as const;

/** A quick debate has three roles. The user's own come first, and then these. */
const QUICK_ROLES: string[] = ['risk_officer', 'optimist', 'challenger'];

export function judgesOf({ depth }: Settings): string[] {
  return JUDGES.slice(0, depth === 'quick' ? 1 : 2);
}

/** The built-in roles that were not replaced, then the user's own. */
export function panelOf({ decision, depth }: Settings): string[] {
  const stays = (id: string): boolean => !decision.roles.some((role) => role.replaces === id || role.id === id);
  const own = decision.roles.map((role) => role.id);
  const panel = [...BUILT_IN_ROLES.filter(stays), ...own];
  if (depth !== 'quick') return panel;
  const chosen = [...own, ...QUICK_ROLES.filter(stays)].slice(0, QUICK_ROLES.length);
  return panel.filter((id) => chosen.includes(id));
}
