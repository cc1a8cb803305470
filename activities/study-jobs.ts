import type { Archive } from '../archive/archive';
import type { DebateInput } from '../workflows/protocols/schemas';
import type { Settings } from '../domain/config/settings';
import type { Step } from '../domain/study/order';
import { resultOf } from '../domain/study/result';
import type { Study } from '../domain/study/study';
import { briefOf, debateIdOf, evaluationIdOf, matchOf } from '../domain/study/trial';
import { asTrial } from '../domain/study/trials';

/** A child workflow to run. */
export type Job = { id: string; input: DebateInput } & (
  | { type: 'debate' }
  /** With no budget, one sample. */
  | { type: 'baseline'; budget?: number }
  | { type: 'solo'; budget: number }
  | { type: 'oneCall' }
  | { type: 'evaluation'; work: string }
);

/** Undefined when the step is done, or what it builds on has failed. */
export async function jobOf(
  archive: Archive,
  study: Study,
  step: Step,
  retryFailed: boolean,
): Promise<Job | undefined> {
  const id = step.evaluate ? evaluationIdOf(study, step) : debateIdOf(study, step);
  const head = await archive.head(id);
  const resume = head?.status === 'cancelled' || (head?.status === 'failed' && retryFailed);
  if (head && (head.purged || !resume)) return undefined;

  const { arm, scenario } = step;
  const trial_proof = await archive.authenticate('trial', id);
  const shared = { review: 'flag', ...asTrial('experiment'), trial_proof, resume } as const;
  // One model on its own is kept as a council of one.
  const alone = (settings: Settings): DebateInput => ({
    ...shared,
    protocol: 'council',
    brief: scenario.brief,
    settings,
  });

  if (step.evaluate) {
    const result = resultOf(study, step, await archive.record(debateIdOf(study, step)));
    if (!result || !study.evaluator) return undefined;
    const spoken = result.transcript.map(({ seat, round, text }) => `${seat}, round ${round}:\n${text}`);
    const work = study.evaluator.reads === 'result' ? result.text : spoken.join('\n\n');
    return { id, type: 'evaluation', input: alone(study.evaluator.settings), work };
  }
  if (!('settings' in arm)) return undefined;
  const settings = reseeded(arm.settings, (seed) => (arm.kind === 'vote' ? undefined : seed + step.repeat));
  if (arm.kind === 'debate') {
    // A protocol's file may be edited while the study runs, and the arm would then measure two things.
    const rules = { protocol: arm.protocol, protocol_hash: arm.outline?.hash };
    return { id, type: 'debate', input: { ...shared, ...rules, brief: briefOf(study, step), settings } };
  }

  const match = matchOf(study, step);
  // A trial that writes a decision memo is kept as a decision.
  const memo: DebateInput = { ...alone(settings), protocol: 'decision' };
  if (!match)
    return scenario.key ? { id, type: 'oneCall', input: memo } : { id, type: 'baseline', input: alone(settings) };
  const { status, usage } = (await archive.record(debateIdOf(study, match))) ?? {};
  if (status !== 'completed' || typeof usage?.input_tokens !== 'number') return undefined;
  const budget = usage.input_tokens + (usage.output_tokens ?? 0);
  return arm.kind === 'solo'
    ? { id, type: 'solo', input: memo, budget }
    : { id, type: 'baseline', input: alone(settings), budget };
}

/** Under one seed, every repeat and every sample of a vote would be the same. */
function reseeded(settings: Settings, change: (seed: number) => number | undefined): Settings {
  const reseed = (key: string, value: unknown): unknown =>
    key === 'seed' && typeof value === 'number' ? change(value) : value;
  return JSON.parse(JSON.stringify(settings, reseed)) as Settings;
}
