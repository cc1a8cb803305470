import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** A folder for each release: `histories.json`, and the engine's `temporal.db` and `archive.db`, each compressed. */
const FOLDER = join(__dirname, '../fixtures/histories');

export interface RecordedRun {
  workflowId: string;
  /** Counts from 1. A retried debate has two. */
  run: number;
  /** As `temporal workflow show --output json` prints it. */
  history: { events: Record<string, unknown>[] };
}

export const releases = () => readdirSync(FOLDER);

export const readRecorded = (release: string, name: string) =>
  brotliDecompressSync(readFileSync(join(FOLDER, release, `${name}.br`)));

export const recordedRuns = (release: string): RecordedRun[] =>
  JSON.parse(readRecorded(release, 'histories.json').toString());

/** Brotli, since its wide window finds the prompts that repeat from one debate to the next. */
export function writeRecorded(release: string, name: string, content: Buffer) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 9 };
  const file = join(FOLDER, release, `${name}.br`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, brotliCompressSync(content, { params }));
}
