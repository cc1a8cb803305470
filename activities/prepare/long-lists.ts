import type { Archive } from '../../archive/archive';
import { InputError } from '../../domain/errors';
import { type DebateRecord } from '../../domain/debate/record';

/** Temporal would retry without end an activity whose result is over 2 MB. */
export const MAX_RECORD_BYTES = 1_500_000;

/** The parts of a record that grow with its calls. */
export const LONG_LISTS = ['turns', 'calls', 'lookup_turns', 'lookups', 'citations', 'findings', 'routing'] as const;
export type LongList = (typeof LONG_LISTS)[number];

export const withoutLists = (record: DebateRecord): DebateRecord => ({
  ...record,
  ...Object.fromEntries(LONG_LISTS.map((list) => [list, []])),
});

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export interface ItemsRequest {
  id: string;
  list: LongList;
  from: number;
}

/** As many items of a retried debate's list, from the nth on, as one result can carry. */
export async function earlierItems(archive: Archive, { id, list, from }: ItemsRequest): Promise<unknown[]> {
  const items: unknown[] = (await archive.record(id))?.[list].slice(from) ?? [];
  if (items.length === 0) throw new InputError(`The worker's archive lacks the ${list} of ${id}.`);
  let bytes = 0;
  return items.filter((item, nth) => (bytes += bytesOf(item)) <= MAX_RECORD_BYTES || nth === 0);
}
