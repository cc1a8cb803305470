import { oneLine } from '../../domain/text/printable';
import type { Sentences } from '../sentences';
import { PAGE_LABEL } from '../sentences/lines';

/** In sentences: how far back a title or a note on scale is looked for. */
const REACH = 60;
const MAX_CAPTION_LINES = 3;
const MAX_HEADER_ROWS = 3;
const MAX_LINE = 200;
/** Short lines such as "Current assets:" stand between the rows of one table. */
const MAX_SUBHEADS = 2;
export const SCALE =
  /\b(?:in|en) (?:\S{1,12} )?(?:thousands|millions|billions|lakhs?|crores?|tausend|tsd|mio|mrd|millionen|milliers|miles|millones)\b|(?<![\d.] ?)[$€£] ?(?:[mb]illions?|m|bn)\b|[$€£'’(]000s?\b|\b[TkK]EUR\b|[单單]位[:：]|単位[:：]/i;
const FIGURE_CELL =
  /(?:^|\| |[:,;\t] ?)[-−(]?\p{Sc}? ?\(?(?!(?:19|20)\d\d(?![\d.,]\d))\d[\d.,]*(?:[kKmMB]|bn)? ?[%)]* ?(?:$|[|,;\t])/u;

/** What stands above a sentence and is needed to read it rightly: its title, or its table's caption and header. */
export class Captions {
  private tableStarts?: Int32Array;

  constructor(private readonly sentences: Sentences) {}

  /** The indexes of those sentences, in order. A marked heading is left out, since it is the sentence's location. */
  above(index: number): number[] {
    const table = (this.tableStarts ??= this.findTables())[index] ?? -1;
    // The note on scale may stand among the header's rows, or just under them.
    const top = table < 0 ? index : Math.min(index, table + MAX_HEADER_ROWS + MAX_SUBHEADS);
    const scale = this.nearest(top, (at) => this.isScaleNote(at) && (at < table || !this.hasFigures(at)));
    const found = table < 0 ? this.titleOf(index) : [...this.captionOf(table), ...this.headerOf(table, index)];
    return [...new Set([...scale, ...found])].sort((a, b) => a - b);
  }

  textAbove(index: number): string {
    return this.above(index)
      .map((at) => oneLine(this.sentences.text(at), MAX_LINE))
      .join(' / ');
  }

  private titleOf(index: number): number[] {
    const { sentences } = this;
    if (sentences.kind(index) !== 'prose') return [];
    return this.nearest(index, (at) => sentences.kind(at) === 'title' && sentences.kind(at + 1) === 'prose');
  }

  private captionOf(table: number): number[] {
    const { sentences } = this;
    const lines: number[] = [];
    for (let at = table - 1; at >= 0 && lines.length < MAX_CAPTION_LINES; at--) {
      const kind = sentences.kind(at);
      if (sentences.mark(at) !== sentences.mark(table) || kind === 'row' || kind === 'heading') break;
      if (kind === 'title' || lines.length === 0 || sentences.text(at).endsWith(':')) lines.push(at);
      if (kind !== 'title') break;
    }
    return lines;
  }

  private headerOf(table: number, index: number): number[] {
    const { sentences } = this;
    const rows: number[] = [];
    for (let at = table; at < index && rows.length < MAX_HEADER_ROWS && !this.hasFigures(at); at++) {
      if (sentences.kind(at) === 'row') rows.push(at);
    }
    // A table of words has no figures to show where its header ends.
    const header = this.hasFigures(index) || sentences.kind(index) !== 'row' ? rows : rows.slice(0, 1);
    // A row that reads "Client: Acme | Fee: 5" carries its own header.
    const own = sentences.text(index);
    return header.filter((at) => !own.includes(`${sentences.text(at).split(' | ').at(-1)}: `));
  }

  private nearest(index: number, matches: (at: number) => boolean): number[] {
    const { sentences } = this;
    for (let at = index - 1; at >= Math.max(0, index - REACH) && sentences.mark(at) === sentences.mark(index); at--) {
      if (matches(at)) return sentences.kind(at) === 'heading' ? [] : [at];
    }
    return [];
  }

  private isScaleNote(index: number): boolean {
    const { sentences } = this;
    return sentences.end(index) - sentences.start(index) <= MAX_LINE && SCALE.test(sentences.text(index));
  }

  private hasFigures(index: number): boolean {
    return this.sentences.kind(index) === 'row' && FIGURE_CELL.test(this.sentences.text(index));
  }

  /** For each sentence in a table, the index of the table's first row. For any other, -1. */
  private findTables(): Int32Array {
    const { sentences } = this;
    const starts = new Int32Array(sentences.length).fill(-1);
    let last = -1;
    for (let index = 0; index < sentences.length; index++) {
      if (sentences.kind(index) !== 'row') continue;
      if (last >= 0 && this.continues(last, index)) starts.fill(starts[last] ?? -1, last, index + 1);
      else starts[index] = index;
      last = index;
    }
    return starts;
  }

  /** Whether a row belongs to the table of the row before it. */
  private continues(last: number, index: number): boolean {
    const { sentences } = this;
    if (index - last - 1 > MAX_SUBHEADS) return false;
    for (let at = last + 1; at < index; at++) {
      if (sentences.kind(at) !== 'title' || (this.isScaleNote(at) && this.hasFigures(last))) return false;
    }
    const isHeader = this.hasFigures(last) && !this.hasFigures(index);
    if (PAGE_LABEL.test(sentences.location(index))) {
      return !isHeader && (sentences.mark(last) === sentences.mark(index) || index === last + 1);
    }
    const sheetOf = (at: number): string => sentences.location(at).replace(/(?:rows|lines) \d+-\d+$/, '');
    const afterBlankLine = sentences.start(index) - sentences.end(index - 1) > 1 && this.hasFigures(last);
    const isUnlabelled = !sentences.text(index).includes(': ');
    return sheetOf(last) === sheetOf(index) && !afterBlankLine && !(isHeader && isUnlabelled);
  }
}
