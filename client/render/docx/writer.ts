import {
  FootnoteReferenceRun,
  Paragraph,
  Table,
  TableCell,
  TableRow,
  TextRun,
  type ILevelsOptions,
  type IParagraphOptions,
  type IRunOptions,
  type ParagraphChild,
} from 'docx';
import type * as mdast from 'mdast';
import { descendants, plainText } from '../../../domain/render/tree';
import { columnShares, isRightToLeft, RIGHT_TO_LEFT_RUN, runText } from '../layout';
import { COLORS, INDENT, listLevels, MAX_LEVEL } from './styles';

/** Where a block stands: in which style, and inside how many lists and quotes. */
interface Place {
  style?: string;
  depth: number;
}

const MARKS = { strong: { bold: true }, emphasis: { italics: true }, delete: { strike: true } };
/** In characters. Word cuts off a row that is taller than a page and may not be split. */
const MAX_UNSPLIT_ROW = 500;
const LINE = { style: 'single', size: 4, color: COLORS.line } as const;
const NO_LINE = { style: 'none' } as const;

/** Word refuses a file that holds a character which XML forbids. */
export const xmlText = (text: string): string => text.replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');

/** Turns a laid-out tree into Word's paragraphs and tables, in reading order. */
export class Writer {
  /** The definitions of the lists that were written. Each numbered list counts for itself. */
  readonly lists: { reference: string; levels: ILevelsOptions[] }[] = [{ reference: 'bullets', levels: listLevels() }];
  private readonly mentioned = new Set<string>();
  private breaksPage = false;

  constructor(private readonly width: number) {}

  blocks(nodes: mdast.Nodes[], place: Place = { depth: 0 }): (Paragraph | Table)[] {
    return nodes.flatMap((node) => this.block(node, place));
  }

  /** The library puts the footnote's number before the first paragraph. */
  footnote({ children }: mdast.FootnoteDefinition): Paragraph[] {
    const lines = descendants(children).filter((node) => node.type === 'paragraph');
    return lines.map(
      (line) => new Paragraph({ style: 'FootnoteText', children: [new TextRun(' '), ...this.runs(line.children)] }),
    );
  }

  private block(node: mdast.Nodes, place: Place): (Paragraph | Table)[] {
    const indent = place.depth > 0 ? { left: INDENT * Math.min(place.depth, MAX_LEVEL + 1) } : undefined;
    switch (node.type) {
      case 'heading':
        return [this.line(node, { heading: `Heading${node.depth}` })];
      case 'paragraph':
        return [this.line(node, { style: place.style, indent })];
      case 'blockquote':
        return this.blocks(node.children, { style: node.data?.callout ? 'Callout' : 'Quote', depth: place.depth + 1 });
      case 'list':
        return this.list(node, place);
      case 'table':
        // Word joins two tables that have no paragraph between them.
        return [
          ...(this.breaksPage ? [this.paragraph({})] : []),
          this.table(node),
          new Paragraph({ style: 'TableText' }),
        ];
      case 'code': {
        const lines = xmlText(node.value).replaceAll('\t', '    ').split('\n');
        const children = lines.map((text, index) => new TextRun({ text, break: index > 0 ? 1 : 0 }));
        return [this.paragraph({ style: 'Code', indent, children })];
      }
      case 'thematicBreak':
        return [this.paragraph({ border: { bottom: LINE } })];
      case 'pageBreak':
        // As a property of the next paragraph it cannot leave an empty page behind a full one.
        this.breaksPage = true;
        return [];
      default:
        return [this.paragraph({ text: xmlText(plainText(node)) })];
    }
  }

  private paragraph(options: IParagraphOptions): Paragraph {
    const pageBreakBefore = this.breaksPage || undefined;
    this.breaksPage = false;
    return new Paragraph({ ...options, pageBreakBefore });
  }

  private line(node: mdast.Paragraph | mdast.Heading | mdast.TableCell, options: IParagraphOptions): Paragraph {
    return this.paragraph({
      ...options,
      bidirectional: isRightToLeft(node) || undefined,
      children: this.runs(node.children),
    });
  }

  private list({ ordered, start, children }: mdast.List, { style, depth }: Place): (Paragraph | Table)[] {
    const reference = ordered ? `numbers-${this.lists.length}` : 'bullets';
    if (ordered) this.lists.push({ reference, levels: listLevels(start ?? 1) });
    const options = { style, numbering: { reference, level: Math.min(depth, MAX_LEVEL) } };
    return children.flatMap(({ children: parts }) => {
      const first = parts[0]?.type === 'paragraph' ? parts[0] : undefined;
      return [
        first ? this.line(first, options) : this.paragraph(options),
        ...this.blocks(parts.slice(first ? 1 : 0), { style, depth: depth + 1 }),
      ];
    });
  }

  private table(node: mdast.Table): Table {
    const columnWidths = columnShares(node).map((share) => Math.round(share * this.width));
    const rows = node.children.map((row, index) => {
      const head = index === 0;
      const cells = row.children.map(
        (cell, column) =>
          new TableCell({
            width: { size: columnWidths[column] as number, type: 'dxa' },
            shading: head ? { type: 'clear', fill: COLORS.shade } : undefined,
            children: [
              this.line(cell, {
                style: head ? 'TableHead' : 'TableText',
                alignment: node.align?.[column] ?? undefined,
              }),
            ],
          }),
      );
      const cantSplit = plainText(row).length < MAX_UNSPLIT_ROW;
      return new TableRow({ tableHeader: head || undefined, cantSplit, children: cells });
    });
    return new Table({
      rows,
      columnWidths,
      width: { size: this.width, type: 'dxa' },
      layout: 'fixed',
      margins: { top: 60, bottom: 60, left: 90, right: 90 },
      borders: {
        top: LINE,
        bottom: LINE,
        insideHorizontal: LINE,
        left: NO_LINE,
        right: NO_LINE,
        insideVertical: NO_LINE,
      },
    });
  }

  private runs(nodes: mdast.PhrasingContent[], marks: IRunOptions = {}): ParagraphChild[] {
    return nodes.flatMap((node, index): ParagraphChild[] => {
      switch (node.type) {
        case 'strong':
        case 'emphasis':
        case 'delete':
          return this.runs(node.children, { ...marks, ...MARKS[node.type] });
        case 'inlineCode':
          return [new TextRun({ ...marks, text: xmlText(node.value), font: 'Consolas', size: 18 })];
        case 'break':
          return [new TextRun({ break: 1 })];
        case 'footnoteReference':
          return this.mark(node.identifier, nodes[index - 1]?.type === node.type);
        default:
          return xmlText(runText(node, nodes[index + 1]))
            .split(RIGHT_TO_LEFT_RUN)
            .flatMap((text, at) =>
              text ? new TextRun({ ...marks, text, rightToLeft: at % 2 === 1 || undefined }) : [],
            );
      }
    });
  }

  /** A footnote has one anchor in Word, so a later mention is only its number. */
  private mark(number: string, followsAnother: boolean): ParagraphChild[] {
    const raised = (text: string): TextRun => new TextRun({ text, style: 'FootnoteReference' });
    const mark = this.mentioned.has(number) ? raised(number) : new FootnoteReferenceRun(Number(number));
    this.mentioned.add(number);
    return followsAnother ? [raised(','), mark] : [mark];
  }
}
