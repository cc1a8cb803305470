import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { compareWithParent } from '../client/debates/read';
import type { Project } from '../client/project';
import { formatOf, renderFile, renderMarkdown, type Contents } from '../client/render/file';
import type { Archive } from '../archive/archive';
import { InputError, messageOf, MootError } from '../domain/errors';
import type { DebateRecord } from '../domain/debate/record';
import type { PrintFlags } from './flags';
import { printResult, say, toJson } from './output';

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
  archive: Archive,
  project: Project,
  record: DebateRecord,
  flags: PrintFlags & { transcript?: boolean },
): Promise<void> {
  const comparison = flags.transcript ? undefined : await compareWithParent(archive, record);
  await printAndWrite(archive, project, record, { ...flags, comparison });
}

/** `shown` is what `moot show` takes for this debate. */
export async function printAndWrite(
  archive: Pick<Archive, 'head' | 'snapshot'>,
  { config: { print } }: Project,
  record: DebateRecord,
  flags: PrintFlags & Contents,
  shown = record.id,
): Promise<void> {
  const { output, transcript, comparison } = flags;
  const value = comparison ? { ...record, comparison } : record;
  printResult(flags, value, () => renderMarkdown(record, { transcript, comparison }));
  if (output === undefined) return;
  try {
    const content =
      extname(output).toLowerCase() === '.json'
        ? `${toJson(value)}\n`
        : await renderFile(archive, record, formatOf(output), { transcript, comparison, print });
    writeFileSync(output, content);
  } catch (error) {
    const Failure = error instanceof InputError ? InputError : MootError;
    throw new Failure(
      `Could not write ${output}: ${messageOf(error)}\nNothing is lost: \`moot show ${shown} -o FILE\` writes it again.`,
    );
  }
  say(`Wrote ${output}.`);
}
