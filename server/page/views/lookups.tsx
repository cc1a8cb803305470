import type { VNode } from 'preact';
import type { DebateRecord } from '../../../domain/debate/record';
import { queryOf, type Lookup } from '../../../domain/evidence/case-file';
import { seatName } from '../../../domain/models/seats';
import { count } from '../../../domain/render/words';
import { Scrolling, Table } from '../parts/basics';
import { label } from '../words';

const DEEDS: Record<string, string> = {
  search: 'searched for',
  read: 'read around',
  query_tables: 'queried the tables',
  calculate: 'calculated',
};

/** A query's rows read `region: North | units: 40`. They are a table if all split into the same columns. */
function Rows({ lookup: { rows, result, tool } }: { lookup: Lookup }): VNode | null {
  const split = rows.map((row) => row.split(/ \| (?=[^|:]+: )/).map((cell) => /^(.+?): (.*)$/s.exec(cell)));
  const heads = split.map((cells) => cells.map((cell) => cell?.[1] ?? ''));
  const [head = []] = heads;
  const regular = tool === 'query_tables' && !head.includes('') && heads.every((one) => one.join() === head.join());
  const cells = regular ? split.map((row) => row.map((cell) => cell?.[2])) : rows.map((row) => [row]);
  return (
    <Table
      head={['Row', ...(regular ? head.map(label) : ['Result'])]}
      rows={cells.map((row, index) => [`${result}.${index + 1}`, ...row])}
    />
  );
}

/** Ranges are such as `D3.1-4 D7.2`. */
function documentsIn(ranges: string, { brief }: DebateRecord): string[] {
  const numbers = new Set([...ranges.matchAll(/D(\d+)\./g)].map(([, number]) => Number(number)));
  return brief.sources.filter(({ number }, index) => numbers.has(number ?? index + 1)).map(({ name }) => name);
}

export function Lookups({ record }: { record: DebateRecord }): VNode {
  // Several seats often ask the same.
  const alike = new Map<string, Lookup[]>();
  for (const lookup of record.lookups) {
    const key = JSON.stringify([lookup.tool, lookup.arguments, lookup.rows]);
    alike.set(key, [...(alike.get(key) ?? []), lookup]);
  }
  return (
    <>
      {[...alike.values()].map((lookups) => {
        const [lookup] = lookups as [Lookup];
        const { tool, passages, note, unsourced } = lookup;
        const seats = new Set(lookups.map(({ seat }) => seatName(seat, record.settings)));
        const documents = passages ? documentsIn(passages.ranges, record) : [];
        return (
          <div class="lookup">
            <h3>
              {[...seats].join(', ')} {DEEDS[tool] ?? `used ${label(tool)}`}{' '}
              <small>{lookups.map(({ result }) => result).join(', ')}</small>
            </h3>
            <pre>{queryOf(lookup)}</pre>
            {lookup.rows.length > 0 && (
              <Scrolling name={`The rows of ${lookup.result}`}>
                <Rows lookup={lookup} />
              </Scrolling>
            )}
            {passages && (
              <p class="muted">
                Found passages in {count(documents.length, 'document')}: {documents.join(', ')}
              </p>
            )}
            {(note ?? unsourced) && <p class="notice">{note ?? `These rows are no evidence. ${unsourced}`}</p>}
          </div>
        );
      })}
    </>
  );
}
