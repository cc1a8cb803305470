import type { Archive } from '../../archive/archive';
import type { DebateRecord } from '../../domain/debate/record';
import type { ReadPart } from '../../domain/evidence/case-file';
import type { Spend } from '../../domain/models/budget';
import type { Excerpt } from '../../domain/models/prompt';
import { shortHash } from '../../domain/text/hash';
import { subjectOf } from '../../prompts/briefing';
import { findingsReply } from '../../prompts/reading';
import { searchDossier, wholeDossier } from '../../sources/case-file/dossier';
import type { Library } from '../../sources/library';
import { rulesOf } from '../../workflows/protocols';
import { MAX_PARTS, READER_OVERHEAD, sizeReading, type Sizing } from '../../workflows/planning/sizing';
import { storeDossier, type StoredDossier } from './case-file';
import type { CorpusKey } from './corpora';
import type { Services } from '../dependencies';
import { inheritedBy, readBy } from '../prepare/lineage';

export interface PlanRequest {
  debate: CorpusKey;
  /** The models that each seat may use. */
  lineups: Record<string, string[]>;
  /** Tokens a minute, by model, as the debate's calls have shown them. */
  allowances: Record<string, number>;
}

export interface ReadingPlan extends Pick<Sizing, 'mode' | 'room' | 'lookupTokens' | 'isShort'> {
  /** What the budget has beyond the debate's own cost. Absent without a budget. */
  spare?: Spend;
  /** The tables that a seat can query, for its prompt. */
  tables: string;
  /** Ready, unless there is a reader's work to wait for. */
  dossier?: StoredDossier;
  /** Still to be read. Under a limit, the likeliest come first. */
  parts: Excerpt[];
  /** Set when not every part will be read. */
  limit?: Sizing['limit'];
  /** Read before a retry or a revision. */
  read: ReadPart[];
  inherited: ReadPart[];
  /** Stands for the question that the parts are read against. */
  question: string;
}

/** Decides whether the sources are shown whole, and if not, which parts are still to be read. */
export async function planReading(
  { archive, corpora }: Services,
  { debate, lineups, allowances }: PlanRequest,
): Promise<ReadingPlan> {
  const record = (await archive.record(debate.id)) as DebateRecord;
  for (const [model, tokens_per_minute] of Object.entries(allowances))
    record.models[model] = { ...record.models[model], tokens_per_minute };
  const { library } = await corpora.get(debate);
  await library.prepare();
  const sizing = sizeReading({ ...record, protocol: rulesOf(record) }, { tokens: library.tokens(), lineups });
  const question = shortHash(record.brief.question);
  const plan = await planOf(archive, library, sizing, question);
  if (plan.mode !== 'reader') return plan;

  const [read, inherited] = [readBy(record), await inheritedBy(archive, record)];
  const done = [...read, ...inherited.filter((part) => part.question === question)];
  return { ...plan, isShort: sizing.isShort, read, inherited, ...(await partsToRead(library, record, sizing, done)) };
}

/** The plan that a sizing comes to, but for the parts that a reader is to read. */
export async function planOf(
  archive: Archive,
  library: Library,
  sizing: Sizing,
  question: string,
): Promise<ReadingPlan> {
  const { mode, room, lookupTokens, spare, limit } = sizing;
  const tables = (await library.describeTables()).slice(0, 6 * lookupTokens);
  const plan = { mode, room, lookupTokens, spare, tables, question, parts: [], read: [], inherited: [] };
  if (mode === 'reader') return plan;
  const text = mode === 'whole' ? wholeDossier(library, room) : searchDossier(library, room);
  return { ...plan, limit, dossier: await storeDossier(archive, text) };
}

async function partsToRead(
  library: Library,
  record: DebateRecord,
  { partTokens, readTokens, limit }: Sizing,
  done: ReadPart[],
): Promise<Pick<ReadingPlan, 'parts' | 'limit'>> {
  const spans = library.parts(partTokens, done.map(({ ranges }) => ranges).join(' '));
  const parts = spans.map((part) => library.excerpt(part));
  const own = record.turns.filter(({ kind }) => kind === findingsReply.name);
  const spent = record.calls
    .filter(({ id }) => own.some(({ call }) => call === id))
    .reduce((sum, { ceiling }) => sum + ceiling.input, 0);
  let left = readTokens - spent;
  if (
    parts.length + own.length <= MAX_PARTS &&
    parts.reduce((sum, { tokens }) => sum + tokens + READER_OVERHEAD, 0) <= left
  )
    return { parts };

  await library.prepare({ index: true });
  const likeliest = library.rank(spans, subjectOf(record.brief)).flatMap((index) => parts[index] ?? []);
  const fitting = likeliest.filter(({ tokens }) => (left -= tokens + READER_OVERHEAD) >= 0);
  const most = Math.max(0, MAX_PARTS - own.length);
  return { parts: fitting.slice(0, most), limit: fitting.length > most ? 'parts' : limit };
}
