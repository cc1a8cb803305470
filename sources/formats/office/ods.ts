import { MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, tooLong, tooManyCells } from '../../limits';
import type { ReadDocument } from '../../read';
import { WHITE } from '../line';
import { type Attributes, child, findAll, textOf, treeHandlers, type XmlNode } from '../markup';
import { rowOf } from '../tables/row';
import { type Sheet, writeSheet } from '../tables/sheet';
import { openOdf } from './odt';

const isHidden = ({ visibility = 'visible' }: Attributes): boolean => visibility !== 'visible';
const repeats = (attributes: Attributes, of: string): number => Math.max(1, Number(attributes[`number-${of}`]) || 1);

/** Every sheet's rows, as the file says that they are shown. */
export async function readOds(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const { file, text } = await openOdf(bytes, name);
  await file.precheck(
    ['content.xml'],
    MAX_CELLS,
    tooManyCells(name),
    (xml) => xml.match(/ office:value-type=/g)?.length ?? 0,
  );
  const { writer, styles } = text;
  const sheets: Sheet[] = [];
  let columnStyles: (string | undefined)[] = [];
  let [number, filled, characters] = [1, 0, 0];

  const readColumn = (sheet: Sheet, { attributes }: XmlNode): void => {
    for (let left = repeats(attributes, 'columns-repeated'); left > 0 && columnStyles.length < MAX_COLUMNS; left--) {
      if (isHidden(attributes)) sheet.hiddenColumns.add(columnStyles.length);
      columnStyles.push(attributes['default-cell-style-name']);
    }
  };

  const readRow = (sheet: Sheet, row: XmlNode): void => {
    const texts: [number, string][] = [];
    const values = new Map<number, number>();
    const copies = repeats(row.attributes, 'rows-repeated');
    let column = 0;
    for (const cell of row.children.filter(({ tag }) => tag.endsWith('table-cell'))) {
      const { attributes } = cell;
      const { 'value-type': type = '', value, 'date-value': date, formula } = attributes;
      const look = styles.look(attributes['style-name'] ?? columnStyles[column], { background: WHITE });
      const hasText = child(cell, 'p') !== undefined;
      let shown =
        cell.tag !== 'table-cell'
          ? ''
          : hasText
            ? text.of(cell, look)
            : (value ?? date ?? attributes['string-value'] ?? '');
      if (shown && date) shown = date.replace(/T00:00:00.*/, '').replace(/T(\d\d:\d\d).*/, ' $1');
      // A format may show a loss by colour alone.
      if (Number(value) < 0 && /[1-9]/.test(shown) && !/[-−–(▲△]/.test(shown)) shown = `-${shown}`;
      if (formula && !hasText && !type)
        writer.notices.unread(
          `sheet ${sheet.title}`,
          'formulas with no saved value were left out: open the file and save it again',
        );
      for (const note of findAll(cell, 'annotation'))
        sheet.comments.push({ row: number, column, text: text.of(note, {}), author: textOf(child(note, 'creator')) });
      const [across, down] = [repeats(attributes, 'columns-spanned'), repeats(attributes, 'rows-spanned')];
      if (across * down > 1)
        sheet.merges.push({ top: number, left: column, bottom: number + down - 1, right: column + across - 1 });

      const times = repeats(attributes, 'columns-repeated');
      if (shown && (filled += times * copies) > MAX_CELLS) throw tooManyCells(name);
      if ((characters += shown.length * times * copies) > MAX_FILE_BYTES) throw tooLong(name);
      for (let at = column; shown && at < column + times; at++) {
        texts.push([at, shown]);
        if (/^(float|currency|percentage)$/.test(type) && value && !/^0\d/.test(shown)) values.set(at, Number(value));
      }
      column += times;
    }
    for (let copy = 0; texts.length > 0 && copy < copies; copy++)
      sheet.rows.push({ ...rowOf(texts, number + copy), values, hidden: isHidden(row.attributes) });
    number += copies;
  };

  const trees = treeHandlers(
    name,
    (tag) => /^(automatic-styles|table-row|table-column|shapes|tracked-changes|dde-links)$/.test(tag),
    (node) => {
      const sheet = sheets.at(-1);
      if (node.tag === 'automatic-styles') styles.add(node);
      else if (node.tag === 'tracked-changes') {
        if (node.children.some(({ tag }) => tag))
          writer.notices.unread('tracked changes', 'the cells are read with every change made');
      } else if (sheet && node.tag === 'table-row') readRow(sheet, node);
      else if (sheet && node.tag === 'table-column') readColumn(sheet, node);
      else if (node.tag === 'shapes') text.of(node, {});
    },
  );
  await file.read('content.xml', {
    ...trees,
    open(tag, attributes) {
      if (tag === 'table' && attributes.name !== undefined) {
        const hidden = styles.look(attributes['style-name'], {}).hidden ?? false;
        sheets.push({ title: attributes.name, hidden, rows: [], merges: [], hiddenColumns: new Set(), comments: [] });
        [number, columnStyles] = [1, []];
      }
      trees.open?.(tag, attributes);
    },
  });
  for (const sheet of sheets) writeSheet(writer, sheet, sheets.length === 1);
  return writer.result();
}
