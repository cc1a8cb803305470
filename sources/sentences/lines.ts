import { type MarkedText, sectionsOf } from '../snapshot';

/** Whole lines that no sentence runs out of: a paragraph, a list item, a heading, a table row or a line of code. */
export interface Block {
  start: number;
  end: number;
  kind: 'prose' | 'heading' | 'row' | 'code';
}

interface Line extends Block {
  text: string;
  afterBlank: boolean;
  /** The label of the mark that begins with this line. */
  mark?: string;
}

export const PAGE_LABEL = /^p\. \d+(?:, OCR)?$/;
export const LINES_LABEL = /^lines \d+-\d+$/;
const CLAUSE_LABEL = /^(?:after )?§ \S+$/;
export const BULLET = /^(?:[-–*+]\s|[•●○◦▪■‣・\p{Co}]|\[\^\d+\])/u;

const RULE = /^[\s|:+=_*─━-]{3,}$/;
const FENCE = /^(?:```|~~~)[\w`~+-]{0,30}$/;
const CELLS = / \| |^\||[^\s.)•*-]\t+\S/;
/** As in raw CSV. A typo looks the same, so it takes two such lines together. */
const DELIMITED = /[^\s\d][,;](?:[\w$€£(-]|"\S)|\d[,;](?:[A-Za-z$€£(,;-]|"\S)|^[\d.-]+[,;][\d.,;-]+$/;
const CODE = /[{}]$|\);$|^(?:def|import|return|class|const|let|var|fn|func) |^[\w.]+ ?= ?\S|^"?[a-z_][\w-]*"?:(?: |$)/;
const NUMBERED =
  /^(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})\)\s|(?:\d{1,3}|[a-hA-H]|[ivxIVX]{1,5})\.\s(?!\p{L}\.)|\d{1,3}(?:\.\d{1,3}){1,5}\.?\s+[\p{Lu}"“]|§ ?\d|第.{1,5}[条條章]|[一二三四五六七八九十]{1,3}、)/u;
const FIELD = /^[*\p{L}\d][^:.,]{0,30}(?::\**\s|：)/u;
const ENDED = /[.!?:;。！？；][”’"')」]?$/;
/** Endings that no heading or sentence has. */
const DANGLING =
  /(?:[,，、&]|\p{L}-|\s(?:an?|the|of|to|in|on|at|by|for|from|with|than|that|is|are|was|not|and|or|clause|[Ss]ection|de[rsnm]?|die|das|und|von|l[ae]|les|du|et))$/u;

/** In columns. Text is seldom wrapped narrower than the first, and a line over the second was never wrapped. */
const [MIN_WRAP, MAX_WRAP] = [45, 220];
/** A wrapped line fills this much of its paragraph's width, even in a proportional font. */
const FULL = 0.7;

export function* blocksOf(snapshot: MarkedText): Generator<Block> {
  const paged = PAGE_LABEL.test(snapshot.marks[0]?.label ?? '');
  let open: { first: Line; before?: Line; last: Line } | undefined;
  for (const line of withDelimitedRows(linesOf(snapshot, paged))) {
    if (open && wraps(open, line, paged)) {
      open = { first: open.first, before: open.last, last: line };
      continue;
    }
    if (open) yield { start: open.first.start, end: open.last.end, kind: open.last.kind };
    open = { first: line, last: line };
  }
  if (open) yield { start: open.first.start, end: open.last.end, kind: open.last.kind };
}

/** The lines that say something. Rules and code fences are only layout. */
function* linesOf(snapshot: MarkedText, paged: boolean): Generator<Line> {
  const allCode = isCode(snapshot);
  let [fenced, afterBlank] = [false, false];
  for (const section of sectionsOf(snapshot)) {
    let mark: string | undefined = section.label;
    for (const { 0: whole, index } of snapshot.text.slice(section.start, section.end).matchAll(/[^\n]+\n?|\n/g)) {
      const text = whole.trim();
      if (FENCE.test(text)) fenced = !fenced;
      if (!text || RULE.test(text) || FENCE.test(text)) {
        afterBlank = true;
        continue;
      }
      const start = section.start + index + whole.length - whole.trimStart().length;
      let kind: Block['kind'] = 'prose';
      if (fenced) kind = 'code';
      else if (mark && isHeadingOf(mark, text)) kind = 'heading';
      else if (CELLS.test(text)) kind = 'row';
      else if (allCode) kind = 'code';
      else if (!paged && /^#{1,6}\s/.test(text)) kind = 'heading';
      yield { start, end: start + text.length, kind, text, afterBlank, mark };
      [mark, afterBlank] = [undefined, false];
    }
  }
}

function* withDelimitedRows(lines: Iterable<Line>): Generator<Line> {
  let held: Line | undefined;
  let heldIsDelimited = false;
  for (const line of lines) {
    const isDelimited = line.kind === 'prose' && DELIMITED.test(line.text);
    if (held && heldIsDelimited && isDelimited && !line.afterBlank) held.kind = line.kind = 'row';
    if (held) yield held;
    [held, heldIsDelimited] = [line, isDelimited];
  }
  if (held) yield held;
}

function isCode({ text, marks }: MarkedText): boolean {
  if (!marks.every(({ label }) => LINES_LABEL.test(label))) return false;
  const lines = text.slice(0, 10_000).match(/\S.*/g) ?? [];
  return lines.filter((line) => CODE.test(line.trimEnd())).length > Math.max(1, lines.length * 0.3);
}

function isHeadingOf(label: string, line: string): boolean {
  const letters = (text: string): string => text.slice(0, 500).replace(/[^\p{L}\p{N}]/gu, '');
  return !PAGE_LABEL.test(label) && !CLAUSE_LABEL.test(label) && letters(line).startsWith(letters(label));
}

/** Whether `next` goes on from the block's last line. In doubt it does: half a sentence can say the opposite. */
function wraps(
  { first, before, last }: { first: Line; before?: Line; last: Line },
  next: Line,
  paged: boolean,
): boolean {
  if (last.kind !== 'prose' || next.kind === 'heading' || next.kind === 'code' || BULLET.test(next.text)) return false;
  const ending = last.text.slice(-20);
  const [ended, dangling, numbered] = [ENDED.test(ending), DANGLING.test(ending), NUMBERED.test(next.text)];
  const runsOn = /^\p{Ll}/u.test(next.text) && !numbered;

  // In a PDF, a row's label can take two lines, and a sentence can cross a page's end or a double-spaced line's.
  if (next.kind === 'row') return paged && runsOn && !ended && next.mark === undefined;
  if (next.mark !== undefined || next.afterBlank) {
    const isLayout = paged ? next.afterBlank : LINES_LABEL.test(next.mark ?? '') && !next.afterBlank;
    const goesOn = runsOn || (dangling && !numbered && next.mark === undefined);
    return isLayout && goesOn && !ended && (dangling || widthOf(last.text) >= MIN_WRAP * FULL);
  }

  const width = widthOf(last.text);
  const nextWord = Math.min(15, next.text.search(/\s|$/));
  const widest = Math.max(MIN_WRAP, widthOf(before?.text ?? ''), widthOf(next.text));
  const isFull = width <= MAX_WRAP && width + nextWord >= FULL * widest;
  if (numbered) {
    if (ended || /\s(?:and|or)$/.test(ending)) return false;
    return dangling || (isFull && numberingOf(first.text) !== numberingOf(next.text));
  }
  if (dangling) return true;
  if (FIELD.test(first.text) && FIELD.test(next.text)) return false;
  return isFull || (runsOn && (paged || /\s/.test(last.text + next.text)));
}

/** The same for items of one list: `(0)` for both `(a)` and `(b)`. */
function numberingOf(line: string): string | undefined {
  return NUMBERED.exec(line)?.[0].replace(/[\p{L}\d]+/gu, '0');
}

function widthOf(line: string): number {
  const text = line.slice(0, MAX_WRAP + 1);
  return text.length + (text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0);
}
