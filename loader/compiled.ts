import { readFileSync } from 'node:fs';
import type { Bundle } from '../workflows/protocols/own/evaluate';
import { sha256 } from '../disk/sha256';

export interface Built {
  bundle: Bundle;
  hash: string;
  /** The text of the file and of those that it imports, less packages, for the audit trail. */
  source: string;
}

/** What came of bundling a file. It holds for as long as each of `inputs` has that hash, or is still missing. */
export type Compiled = { inputs: Record<string, string | null> } & (Built | { problem: string });

export function hashOfFile(path: string): string | null {
  try {
    return sha256(readFileSync(path));
  } catch {
    return null;
  }
}
