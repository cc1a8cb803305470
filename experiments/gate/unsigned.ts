import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readJson, writeJson } from '../../disk/json';
import { measuresSchema } from './regression';
import type { GoldenResult } from './trials';

const MAX_AGE_MS = 24 * 3_600_000;

const runSchema = z.object({ debate: z.string(), error: z.null(), measures: measuresSchema });
const unsignedSchema = z.object({
  key: z.string(),
  at: z.number(),
  results: z.array(z.object({ name: z.string(), hash: z.string(), runs: z.array(runSchema) })),
});

const pathIn = (home: string): string => join(home, 'gate-unsigned.json');

/** Keeps a run that lacked only its sign-off, so that a person signs the figures that they read and pays once. */
export function keepUnsigned(home: string, key: string, results: GoldenResult[]): void {
  writeJson(pathIn(home), { key, at: Date.now(), results });
}

export function findUnsigned(home: string, key: string): GoldenResult[] | undefined {
  // If the file is missing or unreadable, the goldens run again.
  const kept = unsignedSchema.safeParse(readJson(pathIn(home))).data;
  return kept?.key === key && Date.now() - kept.at < MAX_AGE_MS ? kept.results : undefined;
}

export function dropUnsigned(home: string): void {
  rmSync(pathIn(home), { force: true });
}
