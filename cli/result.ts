import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { followDebate } from '../client/debates/follow';
import { renderComparison } from '../client/render/comparison';
import { renderResult } from '../client/render/result';
import type { Session } from '../client/session';
import type { Started } from '../client/debates/launch';
import { workflowUrl } from '../client/temporal/web-ui';
import { compareDebates } from '../domain/debate/comparison';
import { InputError, messageOf, MootError } from '../domain/errors';
import type { DebateRecord, Status } from '../domain/debate/record';
import { whileDetachable } from './detach';
import type { PrintFlags, SeatingFlags } from './flags';
import { EXIT, printResult, say, toJson } from './output';
import { ProgressDisplay } from './progress';

const EXIT_CODES: Record<Status, number> = {
  running: EXIT.done,
  completed: EXIT.done,
  waiting_for_review: EXIT.waitingForReview,
  rejected: EXIT.failed,
  cancelled: EXIT.failed,
  failed: EXIT.failed,
};

/** Before the debate, so that nobody pays for a memo that has nowhere to go. */
export function checkOutput({ output }: PrintFlags): void {
  if (output === undefined) return;
  try {
    if (existsSync(output) && statSync(output).isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(output) ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${output} (${messageOf(error)}). Give -o a file in a folder that exists.`);
  }
}

/** A fork's result ends with what changed since its parent. */
export async function printRecord(
  session: Session,
  record: DebateRecord,
  flags: PrintFlags,
  render = renderResult,
): Promise<void> {
  const parent = record.parent && render === renderResult ? await session.archive.record(record.parent) : undefined;
  const comparison = parent && compareDebates(parent, record);
  const value = comparison ? { ...record, comparison } : record;
  const markdown = (): string => render(record) + (comparison ? `\n${renderComparison(comparison)}\n` : '');
  printResult(flags, value, markdown);
  if (flags.output === undefined) return;
  const extension = extname(flags.output).toLowerCase();
  const html =
    /^\.html?$/.test(extension) && (await (await import('../server/memo-file')).renderMemoFile(session, record));
  try {
    writeFileSync(flags.output, html || (extension === '.json' ? `${toJson(value)}\n` : markdown()));
  } catch (error) {
    throw new MootError(
      `Could not write ${flags.output} (${messageOf(error)}). Try \`moot show ${record.id} -o FILE\`.`,
    );
  }
  say(`Wrote ${flags.output}.`);
}

/** Shows progress until the debate ends or waits, prints the result and sets the exit code. Ctrl-C only detaches. */
export async function followAndPrint(
  session: Session,
  id: string,
  flags: PrintFlags,
  { from = 0, announcement }: { from?: number; announcement?: string } = {},
): Promise<DebateRecord> {
  const progress = new ProgressDisplay(flags.verbose);
  const onDetach = (): void => {
    progress.stop();
    say(`\nDetached. The debate goes on: \`moot watch ${id}\` follows it, and \`moot cancel ${id}\` ends it.`);
  };
  const record = await whileDetachable({ announcement, onDetach }, () =>
    followDebate(session, id, { onEvent: progress.onEvent, onRetry: progress.onRetry, from }),
  ).finally(() => progress.stop());

  await printRecord(session, record, flags);
  if (record.status === 'waiting_for_review') say(`Waiting for a person: moot review ${id}`);
  if (record.status === 'failed')
    say(
      `moot: ${record.error}\nOnce that is mended, \`moot retry ${id}\` carries on without repeating a finished call.`,
    );
  process.exitCode = EXIT_CODES[record.status];
  return record;
}

/** What `run`, `retry` and `fork` do once the debate has started. */
export async function afterStart(
  session: Session,
  { id, attached }: Started,
  flags: SeatingFlags,
  from = 0,
): Promise<void> {
  const url = !attached && workflowUrl((await session.link()).target, id);
  const announcement = attached ? `Attached to the debate ${id}.` : `Debate ${id}${url ? `: ${url}` : ''}`;
  if (flags.detach) {
    say(announcement);
    return printResult(flags, { id, attached }, () => id);
  }
  await followAndPrint(session, id, flags, { from, announcement });
}
