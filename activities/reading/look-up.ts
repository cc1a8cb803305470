import { z } from 'zod';
import { calculate } from '../../domain/evidence/arithmetic';
import type { Lookup } from '../../domain/evidence/case-file';
import type { Span } from '../../domain/evidence/source';
import { estimateTokens, type Tool } from '../../domain/models/call';
import { describeProblems } from '../../domain/text/problems';
import { TOOLS, type ToolName } from '../../prompts/lookups';
import { largest } from '../../sources/library/outline';
import { unsourcedLiteral, unsourcedOperand } from '../../sources/citing/operands';
import type { Corpus, CorpusKey } from './corpora';
import type { Services } from '../dependencies';
import { embedSearch, type Embedded, type Embedder } from './embed';

const MAX_PASSAGES = 10;
const SIGNIFICANT_DIGITS = 12;

export interface LookupRequest {
  debate: CorpusKey;
  tool: ToolName;
  arguments: unknown;
  /** The most that the result may add to a prompt. */
  tokens: number;
  /** Text beside the sources whose numbers a calculation may use: the brief, and the seat's earlier results. */
  known: string;
  embedder?: Embedder;
}

export type LookupResult = Pick<Lookup, 'rows' | 'passages' | 'note' | 'unsourced'> & { embedded?: Embedded[] };

const error = (message: string): LookupResult => ({ rows: [], note: `Error: ${message}` });

/** moot's own tools travel by name. */
export function toolsNamed(names: (string | Tool)[]): Tool[] {
  return names.map((name) => {
    if (typeof name !== 'string') return name;
    const { description, arguments: schema } = TOOLS[name as ToolName];
    const { $schema, ...parameters } = z.toJSONSchema(schema);
    return { name, description, parameters };
  });
}

/** Runs one tool call. A bad one gives an error for the model, and does not fail. */
export async function lookUp(services: Services, request: LookupRequest): Promise<LookupResult> {
  const { tool } = request;
  const parsed = TOOLS[tool].arguments.safeParse(request.arguments);
  if (!parsed.success) {
    const [name] = Object.keys(TOOLS[tool].arguments.shape);
    return error(`${tool} takes a JSON object with the text "${name}". ${describeProblems(parsed.error)}`);
  }
  const [argument = ''] = Object.values(parsed.data);
  const corpus = await services.corpora.get(request.debate);
  await corpus.library.prepare();
  switch (tool) {
    case 'search': {
      const { embedding, embedded } = await embedSearch(services, corpus.library, argument, request.embedder);
      const spans = await corpus.library.search(argument, { limit: MAX_PASSAGES, embedding });
      return {
        ...(spans.length > 0
          ? fitting(corpus, spans, request.tokens)
          : { rows: [], note: 'Nothing matches. Try other words.' }),
        embedded,
      };
    }
    case 'read':
      return readAround(corpus, argument, request.tokens);
    case 'query_tables':
      return queryTables(corpus, argument, request.tokens);
    case 'calculate':
      return workOut(corpus, argument, request.known);
  }
}

/** The first row is always kept. */
export function rowsWithin(all: Iterable<string>, tokens: number): { rows: string[]; cut: boolean } {
  const rows: string[] = [];
  let used = 0;
  for (const row of all) {
    if ((used += estimateTokens(row) + 4) > tokens && rows.length > 0) return { rows, cut: true };
    rows.push(row);
  }
  return { rows, cut: false };
}

function fitting({ library }: Corpus, spans: Span[], tokens: number): LookupResult {
  const count = largest(spans.length, (some) => library.excerpt(spans.slice(0, some)).tokens <= tokens);
  return { rows: [], passages: library.excerpt(spans.slice(0, Math.max(1, count))) };
}

function readAround({ library }: Corpus, id: string, tokens: number): LookupResult {
  const spans = library.around(id, tokens / 2);
  if (spans.length === 0)
    return error('No sentence of the documents has that ID. Give one that you were shown, or search.');
  return { rows: [], passages: library.excerpt(spans) };
}

async function queryTables({ library }: Corpus, sql: string, tokens: number): Promise<LookupResult> {
  const result = await library.query(sql);
  if ('error' in result) return error(result.error);
  const cell = (value: unknown): string =>
    String(
      typeof value === 'number' && !Number.isInteger(value)
        ? Number(value.toPrecision(SIGNIFICANT_DIGITS))
        : (value ?? 'empty'),
    );
  const all = result.rows.map((row) =>
    row.map((value, index) => `${result.columns[index]}: ${cell(value)}`).join(' | '),
  );
  const { rows, cut } = rowsWithin(all, tokens);
  const unsourced = library.isQueried(sql)
    ? unsourcedLiteral(sql, result.rows)
    : "The query reads none of the documents' tables.";
  if (rows.length === 0) return { rows, unsourced, note: 'No rows match.' };
  if (unsourced) return noEvidence(rows, unsourced);
  const isCut = cut || result.truncated;
  return { rows, note: isCut ? `Only the first ${rows.length} rows are shown. Group or filter them.` : undefined };
}

/** The model is told, so that it can ask another way. */
function noEvidence(rows: string[], unsourced: string): LookupResult {
  return { rows, unsourced, note: `This result is no evidence. ${unsourced}` };
}

function workOut({ sources }: Corpus, expression: string, known: string): LookupResult {
  const result = calculate(expression);
  if ('error' in result) return error(result.error);
  const unsourced = unsourcedOperand(result.operands, [known, ...sources.map(({ snapshot }) => snapshot.text)]);
  const rows = [result.value.toSignificantDigits(SIGNIFICANT_DIGITS).toString()];
  return unsourced ? noEvidence(rows, unsourced) : { rows };
}
