import { InputError } from '../domain/errors';
import type { DebateRecord, DebateSummary, Status } from '../domain/debate/record';
import { spellingsOf } from './clients/names';
import { isStorable, summaryLabel } from './debate-row';
import { readRecord } from './reading';
import type { Reader } from './scope';
import { wordsOf } from './terms';

export interface ListFilter {
  client?: string | string[];
  status?: Status | Status[];
  /** Bounds on the start time, both included. */
  since?: string | Date;
  until?: string | Date;
  /** An ID or its start, or words that must all be in the brief, the result or the outcome. */
  text?: string;
  /** Only debates whose latest outcome made them goldens. */
  golden?: boolean;
  /** Without a limit, every match is listed. */
  limit?: number;
  offset?: number;
}

const MAX_SEARCH_WORDS = 50;
/** A shorter start of an ID is more likely a word. */
const MIN_ID_PREFIX = 4;
const MAX_RECALLED_FROM = 5000;
/** Sharing only these does not make two decisions related. */
const STOP_WORDS = new Set(
  wordsOf(`a about an and any are as at be but by can could do does for from has have how i if in into is it its not now
    of on or our s should so than that the their there this to us was we what when whether which who why will with would`),
);

function instant(value: string | Date, name: string): string {
  const date = new Date(value);
  if (!(date.getUTCFullYear() >= 0 && date.getUTCFullYear() <= 9999)) {
    throw new InputError(`${name} must be a date such as 2026-03-31`);
  }
  return date.toISOString();
}

function count(value: number, name: string): number {
  if (!Number.isSafeInteger(value) || value < 0) throw new InputError(`${name} must be a whole number, 0 or more`);
  return value;
}

export async function listDebates(reader: Reader, filter: ListFilter): Promise<DebateSummary[]> {
  const { db, vault } = reader;
  const clients = filter.client === undefined ? undefined : await spellingsOf(reader, [filter.client].flat());
  const statuses = filter.status === undefined ? undefined : [filter.status].flat();
  const words = filter.text?.trim() ? wordsOf(filter.text) : undefined;
  if ([clients, statuses, words].some((wanted) => wanted?.length === 0)) return [];
  if (words && words.length > MAX_SEARCH_WORDS) throw new InputError(`search for ${MAX_SEARCH_WORDS} words at most`);

  let query = db.selectFrom('debates').where('purged', '=', 0);
  const tags = clients?.flatMap((client) => vault.tags('client', client));
  if (tags) query = query.where('client', 'in', tags);
  if (statuses) query = query.where('status', 'in', statuses);
  if (filter.since !== undefined) query = query.where('started_at', '>=', instant(filter.since, 'since'));
  if (filter.until !== undefined) query = query.where('started_at', '<=', instant(filter.until, 'until'));
  if (filter.golden) query = query.where('golden', '=', 1);
  if (words) {
    const id = filter.text?.trim() ?? '';
    const last = id.length >= MIN_ID_PREFIX ? `${id}\u{10ffff}` : id;
    query = query.where(({ exists, selectFrom, or, between }) =>
      or([
        ...(isStorable(id) ? [between('id', id, last)] : []),
        exists(
          selectFrom('terms')
            .select('debate_id')
            .whereRef('debate_id', '=', 'debates.id')
            .where((eb) =>
              eb.and(
                words.map((word) => eb.or(vault.tags('word', word).map((tag) => eb('terms', 'like', `% ${tag} %`)))),
              ),
            ),
        ),
      ]),
    );
  }
  const rows = await query
    .select(['id', 'protocol', 'status', 'started_at', 'ended_at', 'summary'])
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .limit(count(filter.limit ?? Number.MAX_SAFE_INTEGER, 'limit'))
    .offset(count(filter.offset ?? 0, 'offset'))
    .execute();
  return rows.map(({ summary, ...row }) => ({
    ...row,
    ...vault.parse<Pick<DebateSummary, 'client' | 'question'>>(summary, summaryLabel(row.id)),
  }));
}

export async function findIds({ db }: Reader, prefix: string, limit: number): Promise<string[]> {
  if (!isStorable(prefix)) return [];
  const rows = await db
    .selectFrom('debates')
    .select('id')
    .where('id', '>=', prefix)
    .where('id', '<', `${prefix}\u{10ffff}`)
    .where((eb) => eb('purged', '=', 0).or('id', '=', prefix))
    .orderBy('id')
    .limit(count(limit, 'limit'))
    .execute();
  return rows.map((row) => row.id);
}

/** Ranked by the words shared with `text`, a rare word counting for more than a common one. */
export async function findRelated(
  reader: Reader,
  client: string,
  text: string,
  limit: number,
): Promise<DebateRecord[]> {
  const { db, vault } = reader;
  const spellings = await spellingsOf(reader, [client]);
  const rows = await db
    .selectFrom('debates')
    .innerJoin('terms', 'debate_id', 'id')
    .select(['id', 'terms'])
    .where(
      'client',
      'in',
      spellings.flatMap((name) => vault.tags('client', name)),
    )
    .where('status', '=', 'completed')
    .orderBy('started_at', 'desc')
    .limit(MAX_RECALLED_FROM)
    .execute();
  const ownName = wordsOf(client);
  const words = wordsOf(text).filter((word) => !STOP_WORDS.has(word) && !ownName.includes(word));
  const wanted = new Map(words.flatMap((word) => vault.tags('word', word).map((tag) => [tag, word] as const)));
  const holders = new Map<string, number>();
  const candidates = rows.map(({ id, terms }) => {
    const shared = [...new Set(terms.split(' ').flatMap((tag) => wanted.get(tag) ?? []))];
    for (const word of shared) holders.set(word, (holders.get(word) ?? 0) + 1);
    return { id, shared };
  });
  const weight = (word: string): number => Math.log(1 + rows.length / (holders.get(word) ?? 1));
  const best = candidates
    .map(({ id, shared }) => ({ id, score: shared.reduce((sum, word) => sum + weight(word), 0) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);

  const records: DebateRecord[] = [];
  for (const { id } of best) {
    if (records.length >= count(limit, 'limit')) break;
    const record = await readRecord(reader, id);
    // The listing row is only an index, so the client is checked against the trail.
    if (record && spellings.includes(record.brief.client ?? '') && !record.trial) records.push(record);
  }
  return records;
}
