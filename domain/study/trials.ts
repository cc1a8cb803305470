import type { DebateRecord } from '../debate/record';

type Trial = NonNullable<DebateRecord['trial']>;

/** What the gate and experiments add to a debate's input. */
export function asTrial(trial: Trial): { trial: Trial; started_by: string } {
  return { trial, started_by: `moot ${trial}` };
}

/** Release 0.1.0 stored no `trial`, and marked one by its starter's name alone. */
export function trialByStarter(started_by: string | null): Trial | null {
  return (['gate', 'experiment'] as const).find((trial) => asTrial(trial).started_by === started_by) ?? null;
}
