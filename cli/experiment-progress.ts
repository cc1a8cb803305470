import { count } from '../domain/render/words';
import type { Stores } from '../client/stores';
import type { Progress, Study } from '../domain/study/study';
import { followStudy, startStudy } from '../experiments/run';
import { detachable } from './detach';
import type { CommonFlags } from './flags';
import { say } from './output';

export interface RunFlags extends CommonFlags {
  retryFailed?: boolean;
  detach?: boolean;
}

function timeLeft({ total, done, ran, busy_ms }: Progress): string {
  if (ran === 0 || done === total) return '';
  const minutes = ((total - done) * busy_ms) / ran / 60_000;
  if (minutes < 1) return ', under a minute left';
  return `, about ${minutes < 90 ? count(Math.round(minutes), 'minute') : `${(minutes / 60).toFixed(1)} hours`} left`;
}

/** Starts the study and, unless detached, shows its progress until it ends. Ctrl-C only detaches. */
export async function runStudy(stores: Stores, home: string, planned: Study, flags: RunFlags): Promise<Study> {
  for (const warning of planned.warnings) say(`Warning: ${warning}`);
  const { name, arms, scenarios, repeats } = planned;
  const size = [count(arms.length, 'arm'), count(scenarios.length, 'scenario'), count(repeats, 'repeat')];
  let shown: Partial<Progress> = {};
  const show = (progress: Progress): void => {
    const { done, total, stage, failed, last_error } = progress;
    if (last_error && last_error !== shown.last_error) say(`Failed: ${last_error}`);
    if (total > 0 && (done !== shown.done || stage !== shown.stage))
      say(`${done}/${total} ${stage || 'done'}${failed > 0 ? `, ${failed} failed` : ''}${timeLeft(progress)}`);
    shown = progress;
  };

  return detachable(async (onInterrupt) => {
    const onDetach = (how: string): void =>
      onInterrupt(() =>
        say(`\n${name} ${how}. Run the same command to attach, or \`moot experiment cancel ${name}\`.`),
      );
    const onLaunch = (): void => onDetach('carries on if it has started');
    const { study, attached } = await startStudy(stores, home, planned, { retryFailed: flags.retryFailed, onLaunch });
    onDetach('carries on');
    say(`${attached ? 'Attached to' : 'Started'} ${name}: ${size.join(' × ')}.`);
    if (!flags.detach) show(await followStudy(stores.temporal, say, name, show));
    return study;
  });
}
