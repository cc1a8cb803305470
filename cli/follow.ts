import type { Archive } from '../archive/archive';
import { followDebate } from '../client/debates/follow';
import type { OnLaunch, Started } from '../client/debates/launch';
import type { Project } from '../client/project';
import type { Stores } from '../client/stores';
import { workflowUrl } from '../client/temporal/web-ui';
import type { DebateRecord, Status } from '../domain/debate/record';
import { detachable, type OnInterrupt } from './detach';
import type { PrintFlags, SeatingFlags } from './flags';
import { EXIT, printResult, say } from './output';
import { ProgressDisplay } from './progress';
import { printRecord } from './result';

const EXIT_CODES: Record<Status, number> = {
  running: EXIT.done,
  completed: EXIT.done,
  waiting_for_review: EXIT.waitingForReview,
  rejected: EXIT.failed,
  cancelled: EXIT.failed,
  failed: EXIT.failed,
};

const howToReturn = (id: string): string => `\`moot watch ${id}\` follows it, and \`moot cancel ${id}\` ends it.`;

/**
 * Shows progress until the debate ends or waits, prints the result and sets the exit code. Ctrl-C only detaches.
 * `announcement` is said once Ctrl-C is listened for, since whoever reads it may press that at once.
 */
export async function followAndPrint(
  stores: Stores,
  project: Project,
  id: string,
  flags: PrintFlags,
  { from, announcement }: { from?: number; announcement?: string } = {},
): Promise<void> {
  const record = await detachable((onInterrupt) => follow(stores, id, flags, { from, announcement, onInterrupt }));
  await printEnding(stores.archive, project, record, flags);
}

/** What `run`, `retry` and `fork` do. Whenever Ctrl-C comes, either nothing has started or the user gets the ID. */
export async function startAndFollow(
  stores: Stores,
  project: Project,
  flags: SeatingFlags,
  start: (onLaunch: OnLaunch) => Promise<Started>,
  from?: number,
): Promise<void> {
  const record = await detachable(async (onInterrupt) => {
    const { id, attached } = await start((id) =>
      onInterrupt(() => say(`\nDetached while ${id} was starting. If it has started it goes on: ${howToReturn(id)}`)),
    );
    const url = !attached && workflowUrl((await stores.temporal.connect()).target, id);
    const announcement = attached ? `Attached to the debate ${id}.` : `Debate ${id}${url ? `: ${url}` : ''}`;
    if (!flags.detach) return follow(stores, id, flags, { from, announcement, onInterrupt });
    say(announcement);
    printResult(flags, { id, attached }, () => id);
    return undefined;
  });
  if (record) await printEnding(stores.archive, project, record, flags);
}

function follow(
  stores: Stores,
  id: string,
  { verbose }: PrintFlags,
  { from, announcement, onInterrupt }: { from?: number; announcement?: string; onInterrupt: OnInterrupt },
): Promise<DebateRecord> {
  const progress = new ProgressDisplay(verbose);
  onInterrupt(() => {
    progress.stop();
    say(`\nDetached. The debate goes on: ${howToReturn(id)}`);
  });
  if (announcement) say(announcement);
  const { onEvent, onRetry, onWait } = progress;
  return followDebate(stores, say, id, { onEvent, onRetry, onWait, from }).finally(() => progress.stop());
}

async function printEnding(archive: Archive, project: Project, record: DebateRecord, flags: PrintFlags): Promise<void> {
  const { id } = record;
  await printRecord(archive, project, record, flags);
  if (record.status === 'waiting_for_review') say(`Waiting for a person: moot review ${id}`);
  if (record.status === 'failed') say(failureNotice(record));
  process.exitCode = EXIT_CODES[record.status];
}

function failureNotice({ id, error, failure }: DebateRecord): string {
  const retry = `\`moot retry ${id}\` carries on without repeating a finished call`;
  if (!failure?.why) return `moot: ${error}\nOnce that is mended, ${retry}.`;
  return `moot: ${failure.what}\n${failure.why}\n${failure.mend} Then ${retry}. \`moot watch ${id} -v\` shows every fault.`;
}
