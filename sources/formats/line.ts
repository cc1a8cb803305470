import { codePoint } from 'dingbat-to-unicode';
import type { Notices } from './notices';

/** How a run of text is shown. Colours are six hex digits, and undefined when they are not known. */
export interface Look {
  struck?: boolean;
  hidden?: boolean;
  change?: 'deleted' | 'inserted';
  position?: 'raised' | 'lowered';
  font?: string;
  /** The font of just those characters that are in the private use area. */
  symbolFont?: string;
  points?: number;
  color?: string;
  background?: string;
}

export const WHITE = 'ffffff';
const MIN_POINTS = 2;
/** Of 255, in each of red, green and blue. */
const MIN_CONTRAST = 12;
const SYMBOL_FONT = /^(symbol|webdings|wingdings( [23])?)$/i;
const ORDINAL = /^(st|nd|rd|th|er|re|e|ème|o)\b/i;

/** Why a run is not text in force, if it is not. */
function whyLeftOut({ struck, hidden, points, color, background }: Look): 'struck' | 'hidden' | undefined {
  const channel = (hex: string, at: number): number => parseInt(hex.slice(at, at + 2), 16);
  const blendsIn =
    color &&
    background &&
    [0, 2, 4].every((at) => Math.abs(channel(color, at) - channel(background, at)) < MIN_CONTRAST);
  if (hidden || blendsIn || (points ?? Infinity) <= MIN_POINTS) return 'hidden';
  return struck ? 'struck' : undefined;
}

/** A symbol font has its own meaning for each code: in Symbol, "£" is drawn as "≤". */
function fromSymbolFont(text: string, { font = '', symbolFont = font }: Look): string {
  const translate = (code: string): string => codePoint(symbolFont, code.charCodeAt(0) & 0xff)?.string ?? '\ufffd';
  return text.replace(SYMBOL_FONT.test(font) ? /[!-\xff\uf020-\uf0ff]/g : /[\uf020-\uf0ff]/g, translate);
}

/** Joins the runs of one paragraph or cell into the text that a person would read. */
export class Line {
  private pieces: { text: string; change?: Look['change'] }[] = [];
  private leftOut?: { why: 'struck' | 'hidden'; text: string };
  private previous: Look = {};
  private lastCharacter = '';

  constructor(private readonly notices: Notices) {}

  add(run: string, look: Look = {}): void {
    if (!run) return;
    const why = whyLeftOut(look);
    if (why && (this.leftOut || /\S/.test(run))) {
      if (this.leftOut?.why !== why) this.reportLeftOut();
      (this.leftOut ??= { why, text: '' }).text += run;
      return;
    }
    let text = fromSymbolFont(run, look);
    if ((this.leftOut || /^ \S/.test(text)) && this.lastCharacter === ' ' && !this.previous.change)
      text = text.replace(/^ /, '');
    // What was left out kept two words or figures apart.
    else if (/\s/.test(this.leftOut?.text ?? '') && /^[\p{L}\p{N}]{2}/u.test(this.lastCharacter + text))
      text = ` ${text}`;
    this.reportLeftOut();
    if (look.position !== this.previous.position) text = this.separator(text, look) + text;
    if (look.change && look.change !== this.previous.change) this.notices.add(look.change, run);
    this.pieces.push({ text, change: look.change });
    this.previous = look;
    this.lastCharacter = text.at(-1) ?? this.lastCharacter;
  }

  /** The text so far. The line then starts again. */
  take(): string {
    this.reportLeftOut();
    const { pieces } = this;
    [this.pieces, this.previous, this.lastCharacter] = [[], {}, ''];
    return pieces.some(({ change }) => change) ? withChangesMarked(pieces) : pieces.map(({ text }) => text).join('');
  }

  /** $10 and a raised 2 must not read as $102, nor 12 and a raised m as 12m. */
  private separator(text: string, { position }: Look): string {
    const afterDigit = /\d/.test(this.lastCharacter);
    if (position === 'raised')
      return /^[-−]?\d/.test(text) || (afterDigit && /^\p{L}/u.test(text) && !ORDINAL.test(text)) ? '^' : '';
    if (!afterDigit || !/^\d/.test(text)) return '';
    return position === 'lowered' ? '_' : ' ';
  }

  private reportLeftOut(): void {
    if (this.leftOut) this.notices.add(this.leftOut.why, this.leftOut.text);
    this.leftOut = undefined;
  }
}

/** Marks whole words, so that one changed digit reads `[deleted: $12] [inserted: $15]`, and each sentence apart. */
function withChangesMarked(pieces: Line['pieces']): string {
  const words = [{ before: '', after: '', space: '' }];
  for (const { text, change } of pieces) {
    for (const [, letters = '', space = ''] of text.matchAll(/([^\s。、，]*[。、，]?)(\s*)/g)) {
      const word = words.at(-1) ?? { before: '', after: '', space: '' };
      if (change !== 'inserted') word.before += letters;
      if (change !== 'deleted') word.after += letters;
      word.space = space;
      if (space || /[。、，]$/.test(letters)) words.push({ before: '', after: '', space: '' });
    }
  }
  let [result, deleted, inserted] = ['', '', ''];
  const flush = (): void => {
    if (deleted.trim()) result += `[deleted: ${deleted.trim()}] `;
    if (inserted.trim()) result += `[inserted: ${inserted.trim()}] `;
    [deleted, inserted] = ['', ''];
  };
  for (const { before, after, space } of words) {
    if (before === after) {
      flush();
      if (before) result += before + space;
      continue;
    }
    // A full stop is not changed by the word that is added before it.
    const isChanged = (word: string, other: string): boolean => /[^.,;:]/.test(word) || !other.endsWith(word);
    if (isChanged(before, after)) deleted += before + space;
    if (isChanged(after, before)) inserted += after + space;
    if (/[.!?。]["”’)]?$/.test(after || before) || deleted.length + inserted.length > 400) flush();
  }
  flush();
  return result;
}
