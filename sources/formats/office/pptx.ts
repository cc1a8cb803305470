import type { ReadDocument } from '../../read';
import { Grid } from '../tables/grid';
import type { Look } from '../line';
import { child, findAll, isTrue, textOf, valueAt, type XmlNode } from '../markup';
import { numberIn } from '../numbering';
import { hasFigures } from '../tables/row';
import { Writer } from '../writer';
import { loadGraphics, plainParagraphs, writeGraphic } from './graphics';
import { mathText } from './math';
import { OfficeFile, pathOf } from './package';

const NUMBER_STYLES = Object.entries({ alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' });

/** What a slide takes from its layout, master and theme. */
interface Template {
  parts: (XmlNode | undefined)[];
  theme?: XmlNode;
}

interface Slide extends Template {
  writer: Writer;
  label: string;
  size: { x: number; y: number };
  graphics: Map<string | undefined, XmlNode | undefined>;
}

/** Each slide's shapes, tables and charts, then its speaker notes and comments. */
export async function readPptx(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const file = await OfficeFile.open(bytes, name);
  const main = await file.mainPart();
  const [deck, relations] = [await file.tree(main), await file.relations(main)];
  const { cx, cy } = child(deck, 'sldSz')?.attributes ?? {};
  const people = await file.tree(pathOf(relations, 'authors') ?? pathOf(relations, 'commentAuthors'));
  const authors = new Map(people?.children.map(({ attributes }) => [attributes.id, attributes.name]));
  const paths = new Map<string | undefined, string>(relations.map(({ id, path }) => [id, path]));
  const templates = new Map<string | undefined, Template>();
  const shown = new Set<string>();
  const writer = new Writer(name);

  for (const [index, { attributes }] of findAll(child(deck, 'sldIdLst'), 'sldId').entries()) {
    const path = paths.get(attributes.id) ?? '';
    const [root, links] = [await file.tree(path), await file.relations(path)];
    const layout = pathOf(links, 'slideLayout');
    const template = templates.get(layout) ?? (await templateOf(file, layout));
    templates.set(layout, template);
    const label = `slide ${index + 1}`;
    const size = { x: Number(cx) || Infinity, y: Number(cy) || Infinity };
    const slide = {
      writer,
      label,
      size,
      theme: template.theme,
      parts: [root, ...template.parts],
      graphics: await loadGraphics(file, links),
    };
    if (!root) writer.notices.unread(label, 'missing from the file');

    writer.status = /^(0|false)$/.test(root?.attributes.show ?? '') ? 'hidden slide' : undefined;
    if (writer.status) writer.notices.add('hiddenSlide', label);
    writer.mark(writer.status ? `${label} (hidden)` : label);
    const shapes = child(root, 'cSld', 'spTree')?.children ?? [];
    const isTitle = (shape: XmlNode): number => Number(/title/i.test(placeholderOf(shape) ?? ''));
    for (const shape of shapes.toSorted((a, b) => isTitle(b) - isTitle(a)))
      writeShape(slide, shape, { background: plainBackground(slide), hidden: isOffSlide(shape, slide) });

    const fixed = template.parts.flatMap((part) => findAll(part, 'sp')).filter((shape) => !placeholderOf(shape));
    writer.margins(
      'slide template',
      fixed.flatMap(plainParagraphs).filter((text) => !shown.has(text) && shown.add(text)),
    );
    const notes = findAll(await file.tree(pathOf(links, 'notesSlide')), 'sp').filter((shape) =>
      /^(body|obj|)$/.test(placeholderOf(shape) ?? ''),
    );
    const spoken = writer.capture(() => notes.forEach((shape) => writeText(slide, child(shape, 'txBody'), {})));
    if (spoken) writer.notices.add('note', label);
    writer.aside('speaker note', spoken);
    const comments = await file.tree(pathOf(links, 'comments'));
    for (const comment of [...findAll(comments, 'cm'), ...findAll(comments, 'reply')]) {
      const text = textOf(child(comment, 'text')) || plainParagraphs(child(comment, 'txBody')).join('\n\n');
      writer.comment(text, authors.get(comment.attributes.authorId));
    }
    writer.paragraph('');
  }
  return writer.result();
}

async function templateOf(file: OfficeFile, layout: string | undefined): Promise<Template> {
  const master = layout && pathOf(await file.relations(layout), 'slideMaster');
  const theme = master && pathOf(await file.relations(master), 'theme');
  return { parts: [await file.tree(layout), await file.tree(master)], theme: await file.tree(theme) };
}

function placeholderOf(shape: XmlNode): string | undefined {
  const placeholder = child(shape, 'nvSpPr', 'nvPr', 'ph');
  return placeholder && (placeholder.attributes.type ?? 'obj');
}

function isOffSlide(shape: XmlNode, { size }: Slide): boolean {
  const frame = child(shape, 'spPr', 'xfrm') ?? child(shape, 'grpSpPr', 'xfrm') ?? child(shape, 'xfrm');
  const { x, y, cx, cy } = { ...child(frame, 'off')?.attributes, ...child(frame, 'ext')?.attributes };
  return Number(x) >= size.x || Number(y) >= size.y || Number(x) + Number(cx) < 0 || Number(y) + Number(cy) < 0;
}

/** A fill's colour, if it is a plain one. */
function colorOf(fill: XmlNode | undefined, { parts, theme }: Template): string | undefined {
  const color = child(fill, 'srgbClr') ?? child(fill, 'schemeClr');
  if (!color || color.children.some(({ tag }) => tag)) return undefined;
  const { val = '' } = color.attributes;
  if (color.tag === 'srgbClr') return val;
  const named = child(theme, 'themeElements', 'clrScheme', child(parts.at(-1), 'clrMap')?.attributes[val] ?? val);
  return valueAt(named, 'srgbClr') ?? child(named, 'sysClr')?.attributes.lastClr;
}

const isFilled = (shape: XmlNode): boolean =>
  child(shape, 'spPr')?.children.some(({ tag }) => /(?<!no)Fill$/.test(tag)) ||
  (!!child(shape, 'style') && !child(shape, 'spPr', 'noFill'));

/** The slide's colour, if no picture or filled shape could stand between it and a text. */
function plainBackground(slide: Slide): string | undefined {
  if (slide.parts.some((part) => findAll(part, 'pic').length > 0 || findAll(part, 'sp').some(isFilled)))
    return undefined;
  const background = slide.parts.map((part) => child(part, 'cSld', 'bg')).find(Boolean);
  const isPlain = child(background, 'bgRef')?.attributes.idx === '1001';
  return colorOf(isPlain ? child(background, 'bgRef') : child(background, 'bgPr', 'solidFill'), slide);
}

function writeShape(slide: Slide, shape: XmlNode, outer: Look): void {
  const { writer } = slide;
  const isHidden = shape.children.some((node) => isTrue(child(node, 'cNvPr')?.attributes.hidden));
  const look = { ...outer, hidden: outer.hidden || isHidden };
  if (shape.tag === 'sp') {
    const background = isFilled(shape) ? colorOf(child(shape, 'spPr', 'solidFill'), slide) : look.background;
    if (placeholderOf(shape) !== 'sldNum') writeText(slide, child(shape, 'txBody'), { ...look, background });
  } else if (shape.tag === 'tbl') writeTable(slide, shape, look);
  else if (shape.tag === 'chart' || shape.tag === 'relIds') {
    if (look.hidden) writer.notices.add('hidden', `a chart on ${slide.label}`);
    else writeGraphic(writer, slide.graphics.get(shape.attributes.dm ?? shape.attributes.id));
  } else if (shape.tag === 'pic' || shape.tag === 'oleObj')
    writer.notices.unread(slide.label, 'its pictures and embedded objects are not read');
  else if (shape.tag !== 'Fallback') for (const node of shape.children) writeShape(slide, node, look);
}

function writeText(slide: Slide, body: XmlNode | undefined, outer: Look): void {
  const counts: number[] = [];
  for (const paragraph of findAll(body, 'p')) {
    const line = slide.writer.line();
    for (const run of paragraph.children) {
      if (run.tag === 'br') line.add('\n');
      else if (run.tag === 'm') line.add(mathText(findAll(run, 'oMath')[0]), outer);
      else line.add(textOf(child(run, 't')), lookOf(slide, child(run, 'rPr'), outer));
    }
    const text = line.take();
    const depth = Math.min(8, Number(child(paragraph, 'pPr')?.attributes.lvl) || 0);
    const { type, startAt = '1' } = child(paragraph, 'pPr', 'buAutoNum')?.attributes ?? {};
    if (!text.trim()) continue;
    counts.length = depth + 1;
    counts[depth] = type ? (counts[depth] || Number(startAt) - 1) + 1 : 0;
    const number = numberIn(NUMBER_STYLES.find(([prefix]) => type?.startsWith(prefix))?.[1] ?? '1', counts[depth]);
    const label = type?.endsWith('Both') ? `(${number})` : type?.endsWith('ParenR') ? `${number})` : `${number}.`;
    slide.writer.paragraph(type ? `${label} ${text}` : text);
  }
}

function lookOf(slide: Slide, properties: XmlNode | undefined, outer: Look): Look {
  const { strike = 'noStrike', baseline = '0', sz } = properties?.attributes ?? {};
  const isClear =
    (child(properties, 'noFill') && !child(properties, 'ln')) ||
    findAll(child(properties, 'solidFill'), 'alpha')[0]?.attributes.val === '0';
  return {
    hidden: outer.hidden || isClear,
    struck: strike !== 'noStrike',
    position: parseFloat(baseline) > 0 ? 'raised' : parseFloat(baseline) < 0 ? 'lowered' : undefined,
    points: Number(sz) / 100 || undefined,
    font: child(properties, 'latin')?.attributes.typeface,
    symbolFont: child(properties, 'sym')?.attributes.typeface,
    color: colorOf(child(properties, 'solidFill'), slide),
    background: child(properties, 'highlight') ? undefined : outer.background,
  };
}

function writeTable(slide: Slide, table: XmlNode, { hidden }: Look): void {
  const grid = new Grid(slide.writer.name);
  for (const row of findAll(table, 'tr')) {
    for (const cell of findAll(row, 'tc')) {
      const { gridSpan, rowSpan, hMerge, vMerge } = cell.attributes;
      if (isTrue(hMerge) || isTrue(vMerge)) continue;
      const text = slide.writer.capture(() => writeText(slide, child(cell, 'txBody'), { hidden }));
      grid.cell(text, { columns: Number(gridSpan), rows: Number(rowSpan) });
    }
    grid.endRow();
  }
  // Every new table has its first row styled as a header, so that alone does not make figures one.
  const [first] = grid.rows;
  if (first && first.cells.size > 1 && !hasFigures(first))
    first.isHeader = isTrue(child(table, 'tblPr')?.attributes.firstRow);
  slide.writer.table(grid.rows);
}
