import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../disk/package';
import type { LoadedSource } from '../domain/evidence/source';
import { readUploads } from '../sources/loading/load';
import { sha256 } from '../disk/sha256';

const CACHE = join(tmpdir(), 'moot-bench');

interface Row {
  doc_name: string;
  question: string;
  /** Pages count from 0. */
  evidence: { evidence_page_num: number }[];
}

export interface Filing {
  path: string;
  source: LoadedSource;
  /** `pages` are those that FinanceBench's annotators marked, counted from 1. */
  questions: { question: string; pages: number[] }[];
}

/** FinanceBench's filings, from a folder with questions.jsonl and pdfs/. Each is read once for each build of moot. */
export async function* filingsIn(folder: string): AsyncGenerator<Filing> {
  const lines = (await readFile(join(folder, 'questions.jsonl'), 'utf8')).trim().split('\n');
  const rows = lines.map((line) => JSON.parse(line) as Row);
  const build = await readFile(packagePath('dist/build-id'), 'utf8');
  for (const name of new Set(rows.map(({ doc_name }) => doc_name))) {
    const path = join(folder, 'pdfs', `${name}.pdf`);
    const bytes = await readFile(path);
    const source = await cached(build + sha256(bytes), async () => {
      const [read] = await readUploads([{ name: `${name}.pdf`, bytes }], { onWarning: () => undefined });
      return read as LoadedSource;
    });
    const questions = rows
      .filter(({ doc_name }) => doc_name === name)
      .map(({ question, evidence }) => ({ question, pages: evidence.map((one) => one.evidence_page_num + 1) }));
    yield { path, source, questions };
  }
}

/** Kept on disk, so that a run that is stopped can go on. */
export async function cached<Value>(key: string, make: () => Promise<Value>): Promise<Value> {
  const path = join(CACHE, `${sha256(key)}.json`);
  if (existsSync(path)) return JSON.parse(await readFile(path, 'utf8')) as Value;
  const value = await make();
  await mkdir(CACHE, { recursive: true });
  await writeFile(path, JSON.stringify(value));
  return value;
}
