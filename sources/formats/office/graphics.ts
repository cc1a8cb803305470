import { child, findAll, textOf, valueAt, type XmlNode } from '../markup';
import { rowOf } from '../tables/row';
import type { Writer } from '../writer';
import { formatCell } from './cell-format';
import type { OfficeFile, Relation } from './package';

const KINDS = ['chart', 'chartEx', 'diagramData'];

/** The charts and SmartArt that a part refers to, by the ID of the link. */
export async function loadGraphics(
  file: OfficeFile,
  relations: Relation[],
): Promise<Map<string | undefined, XmlNode | undefined>> {
  const graphics = new Map<string | undefined, XmlNode | undefined>();
  for (const { id, kind, path } of relations) if (KINDS.includes(kind)) graphics.set(id, await file.tree(path));
  return graphics;
}

/** The paragraphs of a shape or a title, as plain text. */
export function plainParagraphs(node: XmlNode | undefined): string[] {
  return findAll(node, 'p').map((paragraph) => findAll(paragraph, 't').map(textOf).join(''));
}

/** A chart as a table of the data that it was drawn from, or the words of a SmartArt diagram. */
export function writeGraphic(writer: Writer, root: XmlNode | undefined): void {
  if (root?.tag !== 'chartSpace') return plainParagraphs(root).forEach((text) => writer.paragraph(text));
  const wordsIn = (node: XmlNode | undefined): string =>
    [...plainParagraphs(node), ...findAll(node, 'v').map(textOf)].join(' ').trim();
  const title = wordsIn(child(root, 'chart', 'title'));
  const axes = findAll(child(root, 'chart', 'plotArea'), 'title')
    .map(wordsIn)
    .filter(Boolean);
  writer.paragraph(`Chart${title && `: ${title}`}${axes.length > 0 ? ` (axes: ${axes.join('; ')})` : ''}`);

  const from1904 = /^(1|true)$/.test(valueAt(root, 'date1904') ?? '');
  // Waterfalls and other newer charts keep their data apart from their series.
  const shared = new Map(findAll(root, 'data').map((data) => [data.attributes.id, data]));
  const names: [number, string][] = [];
  const rows = new Map<string, { cells: [number, string][]; values: Map<number, number> }>();
  for (const series of [...findAll(root, 'ser'), ...findAll(root, 'series')]) {
    const column = names.length + 1;
    names.push([column, wordsIn(child(series, 'tx')) || `Series ${column}`]);
    const data = shared.get(valueAt(series, 'dataId'));
    const categories = child(series, 'cat') ?? child(series, 'xVal') ?? child(data, 'strDim');
    const levels = findAll(categories, 'lvl').reverse();
    const labels = (levels.length > 0 ? levels : [categories]).map((level) => pointsOf(level, from1904));
    const group: string[] = [];
    for (const [index, { text, value }] of pointsOf(
      child(series, 'val') ?? child(series, 'yVal') ?? child(data, 'numDim'),
      from1904,
    )) {
      // An outer category, such as a year over its quarters, is stored only at its first point.
      labels.forEach((level, at) => {
        const start =
          level.has(index) || at === labels.length - 1 ? index : [...level.keys()].findLast((one) => one < index);
        group[at] = level.get(start ?? -1)?.text ?? '';
      });
      const category = group.join(' ').trim() || `Point ${index + 1}`;
      const key = `${String(index).padStart(9)} ${category}`;
      const row = rows.get(key) ?? { cells: [[0, category]], values: new Map<number, number>() };
      row.cells.push([column, text]);
      if (Number.isFinite(value)) row.values.set(column, value);
      rows.set(key, row);
    }
  }
  if (rows.size === 0) return writer.notices.unread(`the chart ${title}`, 'its data is not saved with it');
  const body = [...rows]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { cells, values }], at) => ({ ...rowOf(cells, at + 2), values }));
  writer.table([{ ...rowOf(names, 1), isHeader: true }, ...body], title);
}

function pointsOf(node: XmlNode | undefined, from1904: boolean): Map<number, { text: string; value: number }> {
  const pattern = textOf(findAll(node, 'formatCode')[0]) || findAll(node, 'lvl')[0]?.attributes.formatCode;
  return new Map(
    findAll(node, 'pt').map((point) => {
      const written = textOf(point).trim();
      const value = written ? Number(written) : NaN;
      const text =
        pattern && Number.isFinite(value)
          ? formatCell(value, point.attributes.formatCode ?? pattern, from1904)
          : written;
      return [Number(point.attributes.idx), { text, value }];
    }),
  );
}
