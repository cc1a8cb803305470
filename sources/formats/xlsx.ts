import { MAX_CHARACTERS, MAX_ROWS, tooLong } from '../limits';
import type { ReadDocument } from '../read';
import { BUILT_IN_FORMATS, formatCell, isAmount } from './cell-format';
import type { Attributes } from './markup';
import { OfficeFile } from './office';
import { type Row, rowOf } from './table';
import { Writer } from './writer';

interface Workbook {
  name: string;
  strings: string[];
  /** Number formats, by a cell's style. */
  formats: (string | undefined)[];
  from1904: boolean;
}

interface Cell {
  column: number;
  type?: string;
  style: number;
  value: string;
  hasFormula: boolean;
}

const isPhonetic = (tag: string): boolean => tag === 'rPh';

/** Every sheet's rows, with the values that the workbook shows. Formulas are not run. */
export async function readXlsx(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const file = await OfficeFile.open(bytes, name);
  const main = await file.mainPart();
  const relations = await file.relations(main);
  const partOf = (wanted: string): string | undefined => relations.find(({ kind }) => kind === wanted)?.path;
  const strings = await sharedStrings(file, partOf('sharedStrings'));
  const workbook = { name, strings, formats: await numberFormats(file, partOf('styles')), from1904: false };

  const sheets: Attributes[] = [];
  await file.read(main, {
    open(tag, attributes) {
      if (tag === 'sheet') sheets.push(attributes);
      if (tag === 'workbookPr') workbook.from1904 ||= /^(1|true)$/.test(attributes.date1904 ?? '');
    },
  });

  const writer = new Writer(name);
  const incomplete: string[] = [];
  const paths = new Map(relations.filter(({ kind }) => kind === 'worksheet').map(({ id, path }) => [id, path]));
  for (const { id = '', name: title = '', state = 'visible' } of sheets) {
    const path = paths.get(id);
    if (!path) continue;
    paths.delete(id);
    const { rows, uncomputed } = await readSheet(file, path, workbook);
    const label = `sheet ${title}${state === 'visible' ? '' : ' (hidden)'}`;
    writer.sheet(label, rows, { sheet: sheets.length > 1 ? title : '' });
    if (uncomputed) incomplete.push(label);
  }
  const warnings = incomplete.map(
    (label) => `${name}, ${label}: formulas with no saved value were left out. Save it again.`,
  );
  const unread =
    incomplete.length > 0
      ? [{ part: `cells of ${incomplete.join(', ')}`, reason: 'formulas with no saved value' }]
      : [];
  return { ...writer.result(), warnings, unread };
}

async function sharedStrings(file: OfficeFile, part?: string): Promise<string[]> {
  const strings: string[] = [];
  if (!part) return strings;
  await file.read(part, {
    skip: isPhonetic,
    open: (tag) => tag === 'si' && strings.push(''),
    text: (text, parent) => parent === 't' && strings.push((strings.pop() ?? '') + text),
  });
  return strings;
}

async function numberFormats(file: OfficeFile, part?: string): Promise<Workbook['formats']> {
  const patterns = new Map(BUILT_IN_FORMATS);
  const ids: string[] = [];
  if (!part) return [];
  await file.read(part, {
    skip: (tag) => tag === 'cellStyleXfs' || tag === 'dxfs',
    open(tag, { numFmtId = '', formatCode = '' }) {
      if (tag === 'numFmt' && formatCode.length <= 255) patterns.set(numFmtId, formatCode);
      if (tag === 'xf') ids.push(numFmtId);
    },
  });
  return ids.map((id) => patterns.get(id));
}

async function readSheet(
  file: OfficeFile,
  path: string,
  book: Workbook,
): Promise<{ rows: Row[]; uncomputed: boolean }> {
  const rows: Row[] = [];
  let cells: [number, string][] = [];
  let values = new Map<number, number>();
  let cell: Cell = { column: -1, style: 0, value: '', hasFormula: false };
  let [number, characters, uncomputed] = [0, 0, false];
  await file.read(path, {
    skip: (tag) => isPhonetic(tag) || tag === 'extLst',
    open(tag, { r, t, s }) {
      if (tag === 'f') cell.hasFormula = true;
      if (tag === 'row') [number, cells, values, cell.column] = [Number(r) || number + 1, [], new Map(), -1];
      if (tag !== 'c') return;
      cell = {
        column: r ? columnOf(r) : cell.column + 1,
        type: t,
        style: Number(s ?? 0),
        value: '',
        hasFormula: false,
      };
    },
    text(text, parent) {
      if (parent === 'v' || parent === 't') cell.value += text;
    },
    close(tag) {
      if (tag === 'row' && cells.length > 0) rows.push({ ...rowOf(cells.splice(0), number), values });
      if (tag !== 'c') return;
      uncomputed ||= cell.hasFormula && !cell.value && cell.type !== 'str';
      if (!cell.value) return;
      const text = textOf(cell, book);
      cells.push([cell.column, text]);
      if ((cell.type ?? 'n') === 'n' && isAmount(cell.value, book.formats[cell.style]))
        values.set(cell.column, Number(cell.value));
      characters += text.length + ' | '.length;
      if (characters > MAX_CHARACTERS || rows.length > MAX_ROWS) throw tooLong(book.name);
    },
  });
  return { rows, uncomputed };
}

function textOf({ type = 'n', style, value }: Cell, { strings, formats, from1904 }: Workbook): string {
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type === 'n' && Number.isFinite(Number(value))) return formatCell(Number(value), formats[style], from1904);
  const text = type === 's' ? (strings[Number(value)] ?? '') : value;
  return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** From `AB12` to 27. */
function columnOf(reference: string): number {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A';
  return [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
