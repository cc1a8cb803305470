import { count } from '../domain/render/words';
import type { Session } from '../client/session';
import type { Progress, Study } from '../domain/study/study';
import { followStudy, startStudy } from '../experiments/run';
import { whileDetachable } from './detach';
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
export async function runStudy(session: Session, planned: Study, flags: RunFlags): Promise<Study> {
  for (const warning of planned.warnings) say(`Warning: ${warning}`);
  const { study, attached } = await startStudy(session, planned, flags);
  const size = [
    count(study.arms.length, 'arm'),
    count(study.scenarios.length, 'scenario'),
    count(study.repeats, 'repeat'),
  ];
  const announcement = `${attached ? 'Attached to' : 'Started'} ${study.name}: ${size.join(' × ')}.`;
  if (flags.detach) {
    say(announcement);
    return study;
  }

  const onDetach = (): void =>
    say(`\n${study.name} carries on. Run the same command to attach, or \`moot experiment cancel ${study.name}\`.`);
  let shown: Partial<Progress> = {};
  const show = (progress: Progress): void => {
    const { done, total, stage, failed, last_error } = progress;
    if (last_error && last_error !== shown.last_error) say(`Failed: ${last_error}`);
    if (total > 0 && (done !== shown.done || stage !== shown.stage))
      say(`${done}/${total} ${stage || 'done'}${failed > 0 ? `, ${failed} failed` : ''}${timeLeft(progress)}`);
    shown = progress;
  };
  show(await whileDetachable({ announcement, onDetach }, () => followStudy(session, study.name, show)));
  return study;
}
