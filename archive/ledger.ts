import { ConflictError } from '../domain/errors';
import { GENESIS, writeLink, type Entry } from './chain';
import type { Reader, Writer } from './scope';
import type { Tables } from './store/tables';

export interface Attribution {
  by: string;
  reason: string;
}

export type LedgerBody =
  /** Each names the entry of the debate's trail that was its last at the time. */
  | { type: 'opened' | 'sealed'; length: number; head: string }
  | ({ type: 'purged'; length: number; head: string; run_ids: string[]; asks?: string[] } & Attribution)
  /** With `client`, on all of a client's debates; otherwise on the entry's debate. */
  | ({ type: 'held' | 'released'; client?: string } & Attribution)
  | { type: 'key_rotated'; by: string };

/** The ledger is one chain across all debates, so that a whole debate cannot go missing unseen. */
export type LedgerEvent = LedgerBody & { at: string };

export const ledgerLabel = (n: number): string => `ledger entry ${n}`;

export async function writeLedger(writer: Writer, debate: string | null, body: LedgerBody): Promise<void> {
  const { db, vault, signer } = writer;
  await writer.lock('archive');
  const last = await db.selectFrom('ledger').selectAll().orderBy('n', 'desc').limit(1).executeTakeFirst();
  // A missing signing key never stops a debate. It does stop a person's command, which can be run again with the key.
  if (last && !signer && 'by' in body && parseLedgerRow(writer, last).signature) {
    throw new ConflictError('this archive is signed, so this change must be too: set archive.signing_key in moot.yaml');
  }
  const n = last ? last.n + 1 : 0;
  const event: LedgerEvent = { ...body, at: new Date().toISOString() };
  const { json, hash } = writeLink({ debate, n, prev: last?.hash ?? GENESIS, event }, vault, signer);
  await db
    .insertInto('ledger')
    .values({ n, debate_id: debate, type: body.type, hash, body: vault.hide(json, ledgerLabel(n)) })
    .execute();
}

export function parseLedgerRow({ vault }: Reader, row: Tables['ledger']): Entry<LedgerEvent> {
  return vault.parse(row.body, ledgerLabel(row.n));
}

export async function ledgerOf(reader: Reader, debate: string): Promise<Entry<LedgerEvent>[]> {
  const rows = await reader.db.selectFrom('ledger').selectAll().where('debate_id', '=', debate).orderBy('n').execute();
  return rows.map((row) => parseLedgerRow(reader, row));
}
