import { MAX_CELLS, MAX_FILE_BYTES, tooLong, tooManyCells } from '../../limits';
import type { ReadDocument } from '../../read';
import { child, findAll, isTrue, textOf, treeHandlers, type XmlNode } from '../markup';
import { type Row, rowOf } from '../tables/row';
import { type Sheet, writeSheet } from '../tables/sheet';
import { Writer } from '../writer';
import { formatCell } from './cell-format';
import { calculate, type Place } from './formulas';
import { plainParagraphs } from './graphics';
import { OfficeFile, pathOf, type Relation } from './package';
import { areaOf, type Cell, readCells, type Runs, type StoredSheet, stringOf } from './xlsx-cells';
import { type CellStyle, cellStyles } from './xlsx-styles';

interface Book {
  writer: Writer;
  styles: CellStyle[];
  from1904: boolean;
  /** Of all the cells so far. Many cells can share one long string. */
  characters: number;
}

/** Every sheet's rows, with the values that the workbook shows, then its text boxes and comments. */
export async function readXlsx(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const file = await OfficeFile.open(bytes, name);
  const main = await file.mainPart();
  const [root, relations] = [await file.tree(main), await file.relations(main)];
  const paths = new Map<string | undefined, string>(
    relations.filter(({ kind }) => kind === 'worksheet').map(({ id, path }) => [id, path]),
  );
  await file.precheck(
    [...paths.values()],
    MAX_CELLS,
    tooManyCells(name),
    (xml) => xml.match(/<(?:\w+:)?(?:v|is)>/g)?.length ?? 0,
  );

  const strings: (string | Runs)[] = [];
  const shared = pathOf(relations, 'sharedStrings');
  if (shared)
    await file.read(
      shared,
      treeHandlers(
        name,
        (tag) => tag === 'si',
        (node) => strings.push(stringOf(node)),
      ),
    );
  const sheets: (StoredSheet & { title: string; hidden: boolean; path: string })[] = [];
  for (const { id, name: title = '', state = 'visible' } of findAll(root, 'sheet').map((node) => node.attributes)) {
    const path = paths.get(id);
    paths.delete(id);
    if (path) sheets.push({ ...(await readCells(file, path, strings)), title, hidden: state !== 'visible', path });
  }

  const writer = new Writer(name);
  fillInFormulas(sheets, child(root, 'calcPr'), writer);
  const styles = cellStyles(await file.tree(pathOf(relations, 'styles')));
  const book = { writer, styles, from1904: isTrue(child(root, 'workbookPr')?.attributes.date1904), characters: 0 };
  const people = findAll(await file.tree(pathOf(relations, 'person')), 'person');
  for (const sheet of sheets) {
    const links = await file.relations(sheet.path);
    for (const { path } of links.filter(({ kind }) => kind === 'table')) {
      const { ref = '', headerRowCount } = (await file.tree(path))?.attributes ?? {};
      if (headerRowCount !== '0') sheet.headerRows.add(areaOf(ref).top);
    }
    const comments = await commentsOf(file, links, people);
    writeSheet(writer, { ...sheet, rows: shownRows(sheet, book), comments }, sheets.length === 1);
    const drawing = await file.tree(pathOf(links, 'drawing'));
    for (const text of findAll(drawing, 'sp').flatMap(plainParagraphs)) writer.paragraph(text);
    if (findAll(drawing, 'pic').length > 0) writer.notices.unread(`sheet ${sheet.title}`, 'its pictures are not read');
  }
  return writer.result();
}

/** Programs that write workbooks leave a formula's value out, or put 0 there and ask for it to be calculated. */
function fillInFormulas(
  sheets: (StoredSheet & { title: string })[],
  settings: XmlNode | undefined,
  { notices }: Writer,
): void {
  const formulas: [Cell, Place][] = [];
  for (const { title, rows } of sheets)
    for (const [row, { cells }] of rows)
      for (const [column, cell] of cells)
        if (cell.formula !== undefined) formulas.push([cell, { sheet: title, row, col: column + 1 }]);
  const { fullCalcOnLoad, calcMode } = settings?.attributes ?? {};
  if (calcMode === 'manual' && formulas.length > 0) notices.add('manual', '', formulas.length);
  const isStale = isTrue(fullCalcOnLoad) || formulas.every(([{ value }]) => !value);
  const pending = formulas.filter(([{ value }]) => value === undefined || (isStale && !value));
  if (pending.length === 0) return;

  const saved = pending.map(([{ value }]) => value);
  for (const [cell] of pending) cell.value = undefined;
  calculate(new Map(sheets.map(({ title, rows }) => [title.toLowerCase(), rows])), pending);
  for (const [index, [{ value }, { sheet, row }]] of pending.entries()) {
    if (value === undefined)
      notices.unread(`sheet ${sheet}`, 'formulas with no saved value were left out: open the file and save it again');
    else if (value !== saved[index]) notices.add('calculated', `sheet ${sheet}, row ${row}`);
  }
}

function shownRows(sheet: StoredSheet, book: Book): Row[] {
  const line = book.writer.line();
  const rows: Row[] = [];
  for (const [number, { cells, hidden }] of sheet.rows) {
    const texts: [number, string][] = [];
    const values = new Map<number, number>();
    for (const [column, { value = '', style, runs }] of cells) {
      const { pattern, isAmount = true, look: own = {} } = book.styles[style] ?? {};
      const look = sheet.hasOtherFills && own.color ? { ...own, background: undefined } : own;
      if (runs) for (const run of runs) line.add(run.text, { ...look, ...run.look });
      else if (typeof value === 'number') line.add(formatCell(value, pattern, book.from1904), look);
      else line.add(typeof value === 'boolean' ? String(value).toUpperCase() : value, look);
      const text = line.take();
      texts.push([column, text]);
      if (text && isAmount && typeof value === 'number') values.set(column, value);
      if ((book.characters += text.length) > MAX_FILE_BYTES) throw tooLong(book.writer.name);
    }
    rows.push({ ...rowOf(texts, number), values, hidden, isHeader: sheet.headerRows.has(number) });
    sheet.rows.delete(number);
  }
  return rows;
}

/** Excel also stores each threaded comment as a plain one, for its older versions. */
async function commentsOf(file: OfficeFile, links: Relation[], people: XmlNode[]): Promise<Sheet['comments']> {
  const threads = findAll(await file.tree(pathOf(links, 'threadedComment')), 'threadedComment');
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const plain = await file.tree(pathOf(links, 'comments'));
  const authors = findAll(plain, 'author').map(textOf);
  const notes = findAll(plain, 'comment').filter(({ attributes }) => !threaded.has(attributes.ref));
  return [...threads, ...notes].map((node) => {
    const { ref = '', authorId, personId } = node.attributes;
    const author =
      authors[Number(authorId)] ?? people.find(({ attributes }) => attributes.id === personId)?.attributes.displayName;
    return { row: areaOf(ref).top, column: areaOf(ref).left, text: textOf(child(node, 'text')), author };
  });
}
