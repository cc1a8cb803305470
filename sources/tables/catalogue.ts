import type { Cell, LoadedSource, Table } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import { inert } from '../../domain/text/inert';

const MAX_NAME = 100;
const MAX_DESCRIPTION = 12_000;
const MAX_LISTED_COLUMNS = 60;
const VALUES_SHOWN = 3;
/** A column with this few different values is a category, and a query needs their spelling. */
const MAX_CATEGORIES = 8;
/** The keywords that SQLite does not take as a bare name. */
const RESERVED = new Set(
  (
    'add all alter and as autoincrement between case cast check collate commit constraint create current_date ' +
    'current_time current_timestamp default deferrable delete distinct drop else escape except exists foreign from ' +
    'group having in index insert intersect into is isnull join limit not nothing notnull null on or order primary ' +
    'raise references returning select set table then to transaction union unique update using values when where'
  ).split(' '),
);

export interface NamedTable extends Table {
  name: string;
  source: string;
  columnNames: string[];
}

/** Every table of the sources under its SQL name. A name that is taken gets `_2`, `_3` and so on. */
export function nameTables(sources: LoadedSource[]): NamedTable[] {
  const tableName = distinct();
  return sources.flatMap(({ ref, snapshot }) =>
    (snapshot.tables ?? []).map((table) => {
      const file = ref.name.replace(/\.[a-z][a-z\d]{1,7}(?=( \(\d+\))?$)/i, '');
      const columnName = distinct();
      return {
        ...table,
        // SQLite keeps that prefix for itself.
        name: tableName(sqlName(`${file} ${table.sheet}`).replace(/^sqlite(?=_|$)/, '_sqlite') || 'data'),
        source: ref.name,
        columnNames: table.columns.map(({ header }, at) => columnName(sqlName(header) || `column_${at + 1}`)),
      };
    }),
  );
}

function sqlName(words: string): string {
  const parts =
    words
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...parts.join('_')].slice(0, MAX_NAME).join('');
}

function distinct(): (wanted: string) => string {
  const copies = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (copies.has(name)) name = `${wanted}_${copies.set(wanted, (copies.get(wanted) ?? 1) + 1).get(wanted)}`;
    copies.set(name, 1);
    return name;
  };
}

/** As it must be written in a query. */
export function written(name: string): string {
  return /^\d/.test(name) || RESERVED.has(name) ? `"${name}"` : name;
}

export function signatureOf({ name, columnNames }: NamedTable): string {
  return `${written(name)}(${listed(columnNames.map(written), MAX_LISTED_COLUMNS).join(', ')})`;
}

export function listed(items: string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

/** For a prompt. The longest tables come first, and when room runs out the rest are only named, then only counted. */
export function describe(tables: NamedTable[]): string {
  const entries: string[] = [];
  let room = MAX_DESCRIPTION;
  for (const table of tables.toSorted((a, b) => b.rows.length - a.rows.length)) {
    const full = room > MAX_DESCRIPTION / 3 ? inFull(table) : undefined;
    const entry = full && full.length <= room ? full : `${signatureOf(table)}: ${whatItIs(table)}`;
    if (entry.length > room) break;
    entries.push(entry);
    room -= entry.length;
  }
  const rest = tables.length - entries.length;
  if (rest > 0) entries.push(`And ${rest} shorter tables: SELECT name, sql FROM sqlite_schema lists them all.`);
  return entries.join('\n');
}

function whatItIs({ rows, source, title, notes }: NamedTable): string {
  const count = `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`;
  return inert([`${count}, from ${source}${title && ` ("${title}")`}.`, ...notes].join(' '));
}

function inFull(table: NamedTable): string {
  const columns = table.columns.slice(0, MAX_LISTED_COLUMNS).map(({ header, type, note }, at) => {
    const name = table.columnNames[at] ?? '';
    // A header's signs, such as % or €, are lost in its name.
    const about = [type, /[^\p{L}\p{N}\s_()-]/u.test(header) && `headed "${header}"`, note].filter(Boolean).join('; ');
    return `  ${written(name)} ${inert(
      `(${about}): ${valuesOf(
        table.rows.map((row) => row[at] ?? null),
        type,
      )}`,
    )}`;
  });
  const rest = table.columns.length - columns.length;
  const more = rest > 0 ? [`  and ${rest} more columns`] : [];
  return [`${written(table.name)}: ${whatItIs(table)}`, ...columns, ...more].join('\n');
}

function valuesOf(cells: Cell[], type: Table['columns'][number]['type']): string {
  const values = [...new Set(cells)].filter((cell) => cell !== null);
  const shown = (cell: string | number): string =>
    typeof cell === 'number' ? `${Number(cell.toPrecision(15))}` : `'${oneLine(cell, 40).replaceAll("'", "''")}'`;
  if (values.length === 0) return 'empty';
  if (values.length > 1 && (type === 'number' || type === 'date')) {
    const ends = [values.reduce((a, b) => (b < a ? b : a)), values.reduce((a, b) => (b > a ? b : a))];
    return ends.map(shown).join(' to ');
  }
  if (values.length <= MAX_CATEGORIES) return values.map(shown).join(', ');
  return `${values.slice(0, VALUES_SHOWN).map(shown).join(', ')}, … (${values.length} different)`;
}
