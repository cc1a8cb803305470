import { createHash } from 'node:crypto';
import { isOpen } from '../domain/debate/record';
import { entryLabel, exportedWith, type Entry } from './chain';
import { requireDebate } from './debate-row';
import { entryRows } from './reading';
import type { Reader } from './scope';
import type { Signature, Signer } from './crypto/signing';
import { readSnapshot } from './snapshots';
import { CorruptValueError } from './crypto/vault';
import { Report } from './verify/report';
import { checkDebate } from './verify/stored';

export const FORMAT = { format: 'moot-audit', version: 1 } as const;

export interface Exported {
  id: string;
  entries: number;
  snapshots: number;
  /** False for a debate that has not ended: the file holds its trail so far. */
  sealed: boolean;
  signed: boolean;
  head: string;
}

/** The last line holds the hash of every byte before it. Its signature covers the line without the signature field. */
export function endLine(lines: number, sha256: string, signature?: Signature): string {
  return JSON.stringify({ end: { lines, sha256 }, signature });
}

/** Writes a header, the entries with each snapshot before its first use, and an end line. */
export async function exportDebate(
  reader: Reader,
  id: string,
  signer: Signer | undefined,
  write: (text: string) => Promise<unknown>,
): Promise<Exported> {
  const { status, length, head } = await requireDebate(reader, id);
  // The file has no ledger, so it could not show what only the ledger reveals.
  const report = new Report({});
  await checkDebate(reader, id, report);
  const [damage] = report.result.problems;
  if (damage)
    throw new CorruptValueError(
      `debate ${id} is damaged (${damage.where}: ${damage.problem}): run \`moot audit verify\``,
    );

  const digest = createHash('sha256');
  let lines = 0;
  const writeLine = (json: string): Promise<unknown> => {
    lines += 1;
    digest.update(json).update('\n');
    return write(`${json}\n`);
  };
  const signed = signer !== undefined;
  await writeLine(JSON.stringify({ ...FORMAT, debate: id, exported_at: new Date().toISOString(), signed }));

  const written = new Set<string>();
  for await (const { n, body, hash } of entryRows(reader, id)) {
    const json = reader.vault.reveal(body, entryLabel(id, n));
    for (const wanted of exportedWith((JSON.parse(json) as Entry).event)) {
      const snapshot = written.has(wanted) ? undefined : await readSnapshot(reader, wanted);
      if (!snapshot) continue;
      written.add(wanted);
      await writeLine(JSON.stringify({ snapshot }));
    }
    await writeLine(`${json.slice(0, -1)},"hash":"${hash}"}`);
  }
  const sum = digest.digest('hex');
  await write(`${endLine(lines, sum, signer?.(endLine(lines, sum)))}\n`);
  return { id, entries: length, snapshots: written.size, sealed: !isOpen(status), signed, head };
}
