import { InputError } from '../../domain/errors';
import type { UnreadPart } from '../../domain/evidence/source';
import { PageLayout } from '../layout/page';
import type { Piece, Rule } from '../layout/piece';
import type { Picture } from '../ocr/picture';
import type { OcrReader, Recognized } from '../ocr/reader';
import type { ReadDocument } from '../read';
import { Writer } from './writer';

/** At some seconds each. */
const MAX_OCR_PAGES = 500;

/** What can be said of a page. The record has it as an unread part or as a `notice`. The first are the gravest. */
const REMARKS = {
  unreadable: { warning: 'has no text that can be read on', part: '', reason: 'no text could be read, by OCR either' },
  overLimit: {
    warning: `passes the limit of ${MAX_OCR_PAGES} pages of OCR a file, and was not read on`,
    part: '',
    reason: 'over the limit on OCR',
  },
  hidden: {
    warning: 'has hidden text, which was left out, on',
    part: 'hidden text on ',
    reason: 'a reader of the page cannot see it',
  },
  partial: { warning: 'has lines that OCR could not read on', part: 'lines on ', reason: 'OCR could not read them' },
  picture: {
    warning: 'has pictures with no text that can be read on',
    part: 'pictures on ',
    reason: 'OCR found no text in them',
  },
  struck: { warning: 'has struck-out text, which is marked so, on', notice: 'struck-out text marked' },
  comment: { warning: 'has comments, which are marked so, on', notice: 'comments marked' },
  ocr: { warning: 'was read by OCR, which can misread a figure, on', notice: 'text read by OCR' },
  unsure: {
    warning: 'has figures with no clear column headings, which were left unlabelled, on',
    notice: 'figures left without labels',
  },
};
type Remark = keyof typeof REMARKS;

/** Builds the snapshot of a document that has pages, and says by page what was not read or needs care. */
export class PagedWriter {
  private readonly writer: Writer;
  private readonly layout = new PageLayout();
  private readonly remarks = new Map<Remark, number[]>();
  private ocr?: OcrReader;
  private pages = 0;
  private recognized = 0;

  constructor(private readonly name: string) {
    this.writer = new Writer(name);
  }

  nextPage(): void {
    this.pages++;
  }

  remark(remark: Remark): void {
    const pages = this.remarks.get(remark) ?? [];
    if (pages.at(-1) !== this.pages) pages.push(this.pages);
    this.remarks.set(remark, pages);
  }

  write(pieces: Piece[], { rules = [] as Rule[], notes = [] as string[], isOcr = false }): void {
    if (pieces.length + notes.length === 0) return;
    const location = `p. ${this.pages}${isOcr ? ', OCR' : ''}`;
    const { text, unsure } = this.layout.page(location, pieces, rules);
    if (unsure) this.remark('unsure');
    if (isOcr) this.remark('ocr');
    if (pieces.some(({ struck }) => struck)) this.remark('struck');
    this.writer.mark(location);
    for (const paragraph of [text, ...notes]) this.writer.paragraph(paragraph);
  }

  /** Reads a picture by OCR, writes what it says, and gives its words. */
  async recognize(picture: Picture, role: 'scan' | 'inset' | 'backdrop'): Promise<Recognized['pieces']> {
    if (++this.recognized > MAX_OCR_PAGES) {
      if (role !== 'backdrop') this.remark('overLimit');
      return [];
    }
    this.ocr ??= new (await import('../ocr/reader')).OcrReader();
    const { pieces, partial } = await this.ocr.read(picture);
    this.write(pieces, { isOcr: true });
    if (pieces.length === 0 && role !== 'backdrop') this.remark(role === 'scan' ? 'unreadable' : 'picture');
    else if (partial && role !== 'backdrop') this.remark('partial');
    return pieces;
  }

  result(): ReadDocument {
    const { name, pages } = this;
    const { text, marks } = this.writer.result();
    const problems = [...(this.ocr?.problems ?? [])];
    if (!/[\p{L}\p{N}]/u.test(text)) {
      const cause = this.remarks.has('hidden') ? 'only hidden text' : 'no text that can be read, by OCR either';
      throw new InputError(`${name} has ${cause}: ${problems[0] ?? 'give a clearer copy'}.`);
    }
    const warnings = problems.map((problem) => `${name}: ${problem}.`);
    const unread: UnreadPart[] = [];
    const notices: string[] = [];
    for (const [remark, said] of Object.entries(REMARKS)) {
      const numbers = this.remarks.get(remark as Remark);
      if (!numbers) continue;
      const where = `${numbers.length === 1 ? 'page' : 'pages'} ${ranges(numbers)}`;
      warnings.push(`${name} ${said.warning} ${where}.`);
      if ('reason' in said) unread.push({ part: said.part + where, reason: said.reason });
      else notices.push(`${said.notice} on ${where}`);
    }
    return { text, marks, tables: this.layout.tables(), pages, warnings, unread, notice: notices.join('; ') };
  }
}

/** As in "2-4, 7". */
function ranges(numbers: number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  const all = firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}-${lasts[index]}`));
  return all.length > 20 ? `${all.slice(0, 20).join(', ')} and more` : all.join(', ');
}
