import { fork } from 'node:child_process';
import PQueue from 'p-queue';
import { packagePath } from '../../disk/package';
import { MootError } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { listed, type NamedTable, signatureOf, written } from './catalogue';

const MAX_SQL = 10_000;
export const QUERY_LIMITS = { seconds: 10, rows: 200, characters: 20_000, cellCharacters: 1000, megabytes: 256 };
const PROGRAM = packagePath('dist/sources/tables/query-process.js');
const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|(--.*|\/\*[^]*?(?:\*\/|$))/g;

export type QueryResult = { columns: string[]; rows: unknown[][]; truncated: boolean } | { error: string };

/** Each query may hold a copy of large tables. */
const queue = new PQueue({ concurrency: 2 });

/** One SELECT, in a process of its own, since nothing else can stop SQLite in mid-query. */
export async function runQuery(tables: NamedTable[], text: string, limits = QUERY_LIMITS): Promise<QueryResult> {
  if (tables.length === 0) return { error: 'The sources have no tables.' };
  if (text.length > MAX_SQL) return { error: `The query is over ${MAX_SQL} characters: shorten it.` };
  const sql = text
    .normalize()
    .trim()
    .replace(/^```(?:sql(?:ite)?)?|```$/gi, '');
  const bare = sql.replace(QUOTED_OR_COMMENT, (_, comment?: string) => (comment ? ' ' : "''"));
  if (!/^\s*(select|with)\b/i.test(bare)) return { error: `Only a SELECT can be run. ${hint(tables)}` };
  if (/;\s*[^\s;]|\0/.test(bare)) return { error: 'Send one SELECT at a time.' };

  const words = new Set(sql.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu));
  const used = tables.filter(({ name }) => words.has(name));
  const copies = (words.has('sqlite_schema') || words.has('sqlite_master') ? tables : used).map((table) => ({
    name: table.name,
    columns: table.columns.map(({ type }, at) => ({ name: table.columnNames[at], type })),
    rows: used.includes(table) ? table.rows : [],
  }));
  const result = await queue.add(() => inProcess({ sql, tables: copies, limits }));
  return 'error' in result ? { error: mended(result.error, tables, used, limits) } : result;
}

function inProcess(job: object): Promise<QueryResult> {
  return new Promise((resolve, reject) => {
    // No environment, so no keys.
    const child = fork(PROGRAM, {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    let result: QueryResult | undefined;
    child.on('message', (message: QueryResult) => (result = message));
    child.on('error', reject);
    child.on('close', (code, signal) => {
      if (result) resolve(result);
      else
        reject(new MootError(`The process that runs queries ended with no answer (${signal ?? `exit code ${code}`}).`));
    });
    child.send(job);
  });
}

function mended(cause: string, all: NamedTable[], used: NamedTable[], limits: typeof QUERY_LIMITS): string {
  const smaller = 'Join on a key, filter with WHERE, and give a recursive query a LIMIT.';
  if (cause === 'timeout') return `The query was stopped after ${limits.seconds} s. ${smaller}`;
  if (/out of memory|too big/.test(cause)) return `The query needs over ${limits.megabytes} MB. ${smaller}`;
  const said = oneLine(cause, 200);
  if (/no such function/.test(cause)) {
    return `${said}. Use SQLite's functions, such as sum, avg, median, round, substr, coalesce and strftime('%Y', day).`;
  }
  if (/no such table/.test(cause) || used.length === 0) return `${said}. ${hint(all)}`;
  const quoting = `Put text in 'single quotes', and write names as here: ${listed(used.map(signatureOf), 5).join('; ')}`;
  return `${said}. ${quoting}`;
}

function hint(tables: NamedTable[]): string {
  const names = tables.length > 3 ? tables.map(({ name }) => written(name)) : tables.map(signatureOf);
  return `The tables are: ${listed(names, 50).join(', ')}`;
}
