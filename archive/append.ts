import { ConflictError, InputError } from '../domain/errors';
import type { AskEvent, DebateEvent } from '../domain/debate/events';
import { parseInput } from '../domain/text/problems';
import { isOpen, outcomeSchema, type Outcome } from '../domain/debate/record';
import { entryLabel, snapshotsOf, writeLink, type TrailEvent } from './chain';
import { advance, findDebate, isStorable, newRow, requireDebate, type RowState } from './debate-row';
import { writeLedger, type LedgerBody } from './ledger';
import { readAskEvents, readEntry } from './reading';
import { inBatches, type Writer } from './scope';
import { claimSnapshots } from './snapshots';
import type { DebateRow, Tables } from './store/tables';
import { indexWords } from './terms';

export async function appendEvents(writer: Writer, id: string, events: DebateEvent[]): Promise<void> {
  if (!isStorable(id)) throw new InputError(`${JSON.stringify(id)} cannot be a debate's ID`);
  await writer.lock(`debate ${id}`);
  const stored = await findDebate(writer, id);
  if (stored?.purged) throw new ConflictError(`debate ${id} was purged, and its ID cannot be used again`);
  if (stored && events[0]?.type === 'started') await requireSameRun(writer, id, events[0].run_id);

  const fresh: DebateEvent[] = [];
  for (const event of events) {
    const due = (stored?.next_seq ?? 0) + fresh.length;
    if (event.seq < due) continue;
    if (event.seq !== due) throw new ConflictError(`debate ${id} needs event ${due} next, not event ${event.seq}`);
    if ((event.type === 'started') !== (due === 0)) {
      throw new ConflictError(`debate ${id} must have one "started" event, and have it first`);
    }
    fresh.push(event);
  }
  const [first] = fresh;
  const row = first?.type === 'started' ? newRow(writer.vault, id, first) : stored;
  if (first && row) await extend(writer, row, fresh);
}

/** A new workflow run that reuses an ID is a different debate. Its events must not be skipped as duplicates. */
async function requireSameRun(writer: Writer, id: string, runId: string): Promise<void> {
  const event = (await readEntry(writer, id, 0))?.event;
  if (event?.type === 'started' && event.run_id !== runId) {
    throw new ConflictError(`the archive already has another debate with the ID ${id}: choose a new ID`);
  }
}

export async function appendOutcome(writer: Writer, id: string, given: Outcome): Promise<void> {
  const outcome = parseInput(outcomeSchema, given, 'the outcome');
  if (isStorable(id)) await writer.lock(`debate ${id}`);
  const row = await requireDebate(writer, id);
  if (isOpen(row.status)) throw new ConflictError(`debate ${id} has not ended, so it has no outcome yet`);
  await requireSigner(writer, row, 'its outcome');
  await extend(writer, row, [{ type: 'outcome', at: new Date().toISOString(), outcome }]);
}

export type AskBatch = Pick<AskEvent, 'ask' | 'run_id' | 'events'>;

export async function appendAskEvents(writer: Writer, id: string, batch: AskBatch): Promise<void> {
  if (isStorable(id)) await writer.lock(`debate ${id}`);
  const row = await requireDebate(writer, id);
  const last = (await readAskEvents(writer, id)).findLast(({ run_id }) => run_id === batch.run_id)?.events.at(-1);
  const events = batch.events.filter(({ seq }) => seq > (last?.seq ?? -1));
  if (events.length === 0) return;
  // Only a new ask is refused: one that is under way has calls to account for.
  if (!last) await requireSigner(writer, row, 'an ask');
  await extend(writer, row, [{ type: 'ask', at: new Date().toISOString(), ...batch, events }]);
}

async function requireSigner(writer: Writer, { id, length }: DebateRow, what: string): Promise<void> {
  if (!writer.signer && (await readEntry(writer, id, length - 1))?.signature)
    throw new ConflictError(`debate ${id} is signed, so ${what} must be too: set archive.signing_key in moot.yaml`);
}

async function extend(writer: Writer, row: DebateRow, events: TrailEvent[]): Promise<void> {
  const { db, vault, signer } = writer;
  const { id } = row;
  const rows: Tables['entries'][] = [];
  const marks: LedgerBody[] = [];
  let { length, head } = row;
  let progress: RowState = row;

  const add = (event: TrailEvent, missing: string[] = []): void => {
    const entry = { debate: id, n: length, prev: head, event, ...(missing.length > 0 && { missing }) };
    const { json, hash } = writeLink(entry, vault, event.type === 'seal' ? signer : undefined);
    const seq = 'seq' in event ? event.seq : null;
    rows.push({ debate_id: id, n: length, seq, hash, body: vault.hide(json, entryLabel(id, length)) });
    [length, head, progress] = [length + 1, hash, advance(progress, event)];
    if (event.type === 'started') marks.push({ type: 'opened', length, head });
    if (event.type === 'seal') marks.push({ type: 'sealed', length, head });
  };
  for (const event of events) {
    add(event, await claimSnapshots(writer, id, snapshotsOf(event)));
    if (!isOpen(progress.status)) add({ type: 'seal', at: new Date().toISOString() });
  }

  for (const batch of inBatches(rows, 100)) await db.insertInto('entries').values(batch).execute();
  const changes = { ...progress, length, head };
  await (
    row.length === 0
      ? db.insertInto('debates').values({ ...row, ...changes })
      : db.updateTable('debates').set(changes).where('id', '=', id)
  ).execute();
  await indexWords(writer, id, events);
  for (const mark of marks) await writeLedger(writer, id, mark);
}
