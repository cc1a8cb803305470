import { entryLabel, type Entry } from '../chain';
import { findDebate, summaryOf, summaryLabel } from '../debate-row';
import { ledgerOf, ledgerLabel, type LedgerEvent } from '../ledger';
import { entryRows } from '../reading';
import type { Access, Reader } from '../scope';
import { readSnapshot } from '../snapshots';
import type { DebateRow } from '../store/tables';
import { CorruptValueError, isCiphertext } from '../crypto/vault';
import { LinkCheck } from './links';
import { Report, type Verification, type VerifyOptions } from './report';
import { TrailCheck } from './trail';

const PAGE_SIZE = 200;

/** Checks the ledger, then each debate against it. Debates may run meanwhile. */
export async function verifyArchive(access: Access, options: VerifyOptions): Promise<Verification> {
  const report = new Report(options);
  await checkLedger(access, report);
  for (let after: string | undefined = ''; after !== undefined;) {
    const from: string = after;
    const page = await access.read(({ db }) =>
      db.selectFrom('debates').select('id').where('id', '>', from).orderBy('id').limit(PAGE_SIZE).execute(),
    );
    for (const { id } of page) await access.readInTransaction((reader) => checkDebate(reader, id, report));
    after = page[PAGE_SIZE - 1]?.id;
  }
  return report.finish();
}

async function checkLedger(access: Access, report: Report): Promise<void> {
  const links = new LinkCheck<LedgerEvent>(report, () => true);
  for (let after: number | undefined = -1; after !== undefined;) {
    const from: number = after;
    after = await access.read(async ({ db, vault }) => {
      const joined = db.selectFrom('ledger').leftJoin('debates', 'id', 'debate_id').selectAll('ledger').select('id');
      const page = await joined.where('n', '>', from).orderBy('n').limit(PAGE_SIZE).execute();
      for (const { n, debate_id, type, body, hash, id } of page) {
        const fail = (problem: string): void => report.fail(debate_id, ledgerLabel(n), problem);
        const json = emptyIfCorrupt(() => vault.reveal(body, ledgerLabel(n)));
        const entry = links.add(json, hash, fail);
        report.reach(hash);
        if (entry && (entry.debate !== debate_id || entry.event.type !== type)) fail('its row has been changed');
        if (type === 'opened' && id === null) fail('the debate has been deleted, with no record of a purge');
      }
      return page[PAGE_SIZE - 1]?.n;
    });
  }
}

/** Text that cannot be decrypted is empty, and so fails its comparison. */
function emptyIfCorrupt(reveal: () => string): string {
  try {
    return reveal();
  } catch (error) {
    if (error instanceof CorruptValueError) return '';
    throw error;
  }
}

export async function checkDebate(reader: Reader, id: string, report: Report): Promise<void> {
  const row = await findDebate(reader, id);
  if (!row) return report.fail(id, 'listing', 'the debate has been deleted');
  try {
    const ledger = (await ledgerOf(reader, id)).map(({ event }) => event);
    const purged = ledger.some(({ type }) => type === 'purged');
    if (purged !== row.purged > 0) report.fail(id, 'listing', 'it and the ledger disagree on whether it was purged');
    if (!purged) return await checkTrail(reader, row, ledger, report);
    report.result.purged += 1;
    if (!(await entryRows(reader, id).next()).done) report.fail(id, 'trail', 'the debate was purged, yet has entries');
  } catch (error) {
    if (!(error instanceof CorruptValueError)) throw error;
    report.fail(id, 'ledger', error.message);
  }
}

async function checkTrail(reader: Reader, row: DebateRow, ledger: LedgerEvent[], report: Report): Promise<void> {
  const { id } = row;
  const { vault } = reader;
  const trail = new TrailCheck(id, report, (hash) => readSnapshot(reader, hash));
  const marks: string[] = [];
  for await (const { n, seq, body, hash } of entryRows(reader, id)) {
    if (n === 0 && vault.keys && !isCiphertext(body)) report.result.unencrypted += 1;
    const json = emptyIfCorrupt(() => vault.reveal(body, entryLabel(id, n)));
    const entry = await trail.add(json, hash, `entry ${n}`);
    if (!entry) continue;
    const { event } = entry;
    if (entry.n !== n || seq !== ('seq' in event ? event.seq : null))
      report.fail(id, `entry ${n}`, 'its row has been changed');
    if (event.type === 'started' || event.type === 'seal') marks.push(hash);
    if (!listsItsStart(reader, row, entry)) report.fail(id, 'listing', 'it does not match the start of the trail');
  }
  trail.finish('trail');

  const recorded = ledger.flatMap((event) => (event.type === 'opened' || event.type === 'sealed' ? [event.head] : []));
  if (marks.join() !== recorded.join()) {
    report.fail(
      id,
      'trail',
      'its start and seals are not those in the ledger: one of them was cut off or written again',
    );
  }
  const found = { ...trail.progress, length: trail.links.length, head: trail.links.head };
  if (Object.entries(found).some(([column, value]) => row[column as keyof typeof found] !== value)) {
    report.fail(id, 'listing', 'it does not match the end of the trail');
  }
}

function listsItsStart({ vault }: Reader, row: DebateRow, { event }: Entry): boolean {
  if (event.type !== 'started') return true;
  const { client } = event.brief;
  return (
    row.protocol === event.protocol &&
    row.started_at === event.at &&
    (client === undefined ? row.client === null : vault.tags('client', client).includes(row.client ?? '')) &&
    emptyIfCorrupt(() => vault.reveal(row.summary, summaryLabel(row.id))) === summaryOf(event)
  );
}
