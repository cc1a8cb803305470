export interface Figure {
  what: string;
  value: string;
  goal?: string;
  met?: boolean;
}

export interface Scenario {
  about: string;
  run(): Promise<Figure[]>;
}

type Unit = (amount: number) => string;

export const seconds: Unit = (ms) => `${(ms / 1000).toFixed(2)} s`;
export const millis: Unit = (ms) => `${Math.round(ms)} ms`;
export const times: Unit = (ratio) => `${ratio.toFixed(3)} times`;
export const percent: Unit = (share) => `${(100 * share).toFixed(1)}%`;
export const megabytes: Unit = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;

export function figure(what: string, amount: number, unit: Unit = String): Figure {
  return { what, value: unit(amount) };
}

export function atMost(goal: number, what: string, amount: number, unit: Unit = String): Figure {
  return { ...figure(what, amount, unit), goal: `at most ${unit(goal)}`, met: amount <= goal };
}

export function atLeast(goal: number, what: string, amount: number, unit: Unit = String): Figure {
  return { ...figure(what, amount, unit), goal: `at least ${unit(goal)}`, met: amount >= goal };
}

export const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
export const mean = (amounts: number[]): number => sum(amounts) / amounts.length;
export const median = (amounts: number[]): number => percentile(amounts, 0.5);

/** By nearest rank. */
export function percentile(amounts: number[], share: number): number {
  return [...amounts].sort((a, b) => a - b)[Math.ceil(share * amounts.length) - 1] ?? NaN;
}
