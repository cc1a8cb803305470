import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { statOf } from '../../config/text-file';
import { writeJson } from '../../disk/json';
import { InputError, messageOf } from '../../domain/errors';
import { parseInput } from '../../domain/text/problems';
import { measuresSchema } from './regression';

const passSchema = z.object({
  fingerprint: z.string(),
  at: z.iso.datetime(),
  signed_off_by: z.string().nullable(),
  /** The parts that differ from the pass before. */
  changed: z.array(z.string()),
  /** The goldens were not compared with the previous baseline. */
  rebaselined: z.boolean(),
});
export type Pass = z.infer<typeof passSchema>;

/** Hashes, names and numbers only, so that it is safe to commit. */
const ledgerSchema = z.object({
  version: z.literal(1),
  /** Oldest first. The last one is the baseline. */
  passes: z.array(passSchema).min(1),
  parts: z.record(z.string(), z.string()),
  goldens: z.array(z.object({ name: z.string(), hash: z.string(), measures: measuresSchema })),
});
export type Ledger = z.infer<typeof ledgerSchema>;

const JUDGING = [
  ...['rubric', 'evidence_rules', 'citing', 'grounding'].map((name) => `prompts.${name}`),
  ...['memo', 'memo_receipts', 'mend'].map((name) => `prompts.${name}`),
  ...['judge', 'assessment', 'ruling', 'ranker', 'chairman'].map((name) => `prompts.${name}`),
  ...['judge_a', 'judge_b', 'judge', 'grounder', 'synthesizer', 'ranker', 'chairman'].map((seat) => `seats.${seat}`),
  ...['council.peer_ranking', 'council.ranker_prompt', 'council.chairman_prompt'],
  ...['depth', 'review.gap', 'grounding.unverified'],
];

export const affectsJudging = (part: string): boolean => JUDGING.includes(part);

export const ledgerPath = (dir: string): string => join(dir, 'passed.json');

export function changedParts(before: Ledger['parts'], now: Ledger['parts']): string[] {
  return Object.keys({ ...before, ...now }).filter((part) => before[part] !== now[part]);
}

export function readLedger(dir: string): Ledger | undefined {
  const path = ledgerPath(dir);
  if (statOf(dir)?.isFile()) throw new InputError(`${dir} is a file: give the gate's folder.`);
  if (!statOf(path)) return undefined;
  try {
    return parseInput(ledgerSchema, JSON.parse(readFileSync(path, 'utf8')), 'not what the gate writes');
  } catch (error) {
    throw new InputError(
      `${path}: ${messageOf(error)}. Restore it from version control, or move it away to start anew.`,
    );
  }
}

export function writeLedger(dir: string, ledger: Ledger): void {
  const path = ledgerPath(dir);
  try {
    writeJson(path, ledger, { shared: true });
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
