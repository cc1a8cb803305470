import { join } from 'node:path';
import { readJson, writeJson } from './json';

/** How each model did in `moot doctor --grounder`, by its ID. */
export type GrounderMarks = Record<string, { passed: boolean; right: number; total: number }>;

const fileIn = (home: string): string => join(home, 'grounders.json');

export function grounderMarks(home: string): GrounderMarks {
  return readJson<GrounderMarks>(fileIn(home)) ?? {};
}

export function noteGrounder(home: string, model: string, mark: GrounderMarks[string]): void {
  writeJson(fileIn(home), { ...grounderMarks(home), [model]: mark });
}
