import { MAX_CELLS, MAX_COLUMNS, tooManyCells } from '../../limits';
import { child, findAll, isTrue, textOf, treeHandlers, type XmlNode } from '../markup';
import type { Look } from '../line';
import type { Area } from '../tables/sheet';
import type { FormulaCell } from './formulas';
import type { OfficeFile } from './package';
import { fontLook } from './xlsx-styles';

export type Runs = { text: string; look?: Look }[];

export interface Cell extends FormulaCell {
  style: number;
  /** Where parts of its text have a look of their own. */
  runs?: Runs;
}

/** A worksheet as the file stores it. */
export interface StoredSheet {
  rows: Map<number, { cells: Map<number, Cell>; hidden: boolean }>;
  merges: Area[];
  hiddenColumns: Set<number>;
  /** Rows that have filter buttons. */
  headerRows: Set<number>;
  /** A table style or a conditional format may fill a cell that has no fill of its own. */
  hasOtherFills: boolean;
}

/** A shared or inline string, without the reading aids of Japanese. */
export function stringOf(node: XmlNode | undefined): string | Runs {
  const plain = (parent: XmlNode | undefined): string =>
    textOf(child(parent, 't')).replace(/_x([\dA-F]{4})_/g, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
  const runs = findAll(node, 'r').map((run) => ({
    text: plain(run),
    look: child(run, 'rPr') && fontLook(child(run, 'rPr')),
  }));
  return runs.length > 0 ? [{ text: plain(node) }, ...runs] : plain(node);
}

export async function readCells(file: OfficeFile, path: string, strings: (string | Runs)[]): Promise<StoredSheet> {
  const sheet: StoredSheet = {
    rows: new Map(),
    merges: [],
    hiddenColumns: new Set(),
    headerRows: new Set(),
    hasOtherFills: false,
  };
  let [number, filled] = [0, 0];

  const readRow = ({ attributes, children }: XmlNode): void => {
    number = Number(attributes.r) || number + 1;
    const cells = new Map<number, Cell>();
    let column = -1;
    for (const node of children) {
      if (node.tag !== 'c') continue;
      column = node.attributes.r ? columnOf(node.attributes.r) : column + 1;
      const cell = cellOf(node, strings);
      if (cell) cells.set(column, cell);
    }
    if ((filled += cells.size) > MAX_CELLS) throw tooManyCells(file.name);
    if (cells.size > 0)
      sheet.rows.set(number, { cells, hidden: isTrue(attributes.hidden) || Number(attributes.ht) < 1 });
  };

  const wanted = (tag: string): boolean =>
    /^(row|col|mergeCell|autoFilter|conditionalFormatting|tablePart|extLst)$/.test(tag);
  await file.read(
    path,
    treeHandlers(file.name, wanted, (node) => {
      const { ref = '', min, max, hidden, width } = node.attributes;
      if (node.tag === 'row') readRow(node);
      else if (node.tag === 'mergeCell') sheet.merges.push(areaOf(ref));
      else if (node.tag === 'autoFilter') sheet.headerRows.add(areaOf(ref).top);
      else if (node.tag !== 'col') sheet.hasOtherFills ||= node.tag !== 'extLst';
      else if (isTrue(hidden) || Number(width) < 0.2)
        for (let at = Math.max(1, Number(min)); at <= Math.min(MAX_COLUMNS, Number(max)); at++)
          sheet.hiddenColumns.add(at - 1);
    }),
  );
  return sheet;
}

function cellOf(node: XmlNode, strings: (string | Runs)[]): Cell | undefined {
  const { t: type = 'n', s = 0 } = node.attributes;
  const [style, stored, calculation] = [Number(s), textOf(child(node, 'v')), child(node, 'f')];
  const formula = calculation && textOf(calculation);
  if (type === 'inlineStr' || (type === 's' && stored)) {
    const text = type === 's' ? (strings[Number(stored)] ?? '') : stringOf(child(node, 'is'));
    return typeof text === 'string'
      ? { style, value: text }
      : { style, value: text.map((run) => run.text).join(''), runs: text };
  }
  if (!stored) return calculation && { style, formula, value: type === 'str' && child(node, 'v') ? '' : undefined };
  if (type === 'b') return { style, formula, value: isTrue(stored) };
  if (type === 'd') return { style, formula, value: stored.replace(/T00:00:00.*/, '') };
  return { style, formula, value: type === 'n' && Number.isFinite(Number(stored)) ? Number(stored) : stored };
}

/** From `B2:D5`, or one cell's reference. */
export function areaOf(reference: string): Area {
  const [first = '', last = first] = reference.replaceAll('$', '').split(':');
  const rowOf = (cell: string): number => Number(/\d+/.exec(cell)?.[0]);
  return { top: rowOf(first), left: columnOf(first), bottom: rowOf(last), right: columnOf(last) };
}

/** From `AB12` to 27. */
function columnOf(reference: string): number {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A';
  return [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
