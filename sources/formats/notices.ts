import type { UnreadPart } from '../../domain/evidence/source';
import { count } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';

/** What a document can hold besides its text in force: the noun, and what is done with it. */
const KINDS = {
  struck: ['struck-out passage', 'left out'],
  hidden: ['hidden passage', 'left out'],
  deleted: ['tracked deletion', 'marked'],
  inserted: ['tracked insertion', 'marked'],
  comment: ['comment', 'marked'],
  note: ['speaker note', 'marked'],
  hiddenRow: ['hidden row', 'marked, and left out of queries'],
  hiddenColumn: ['hidden column', 'marked'],
  hiddenSheet: ['hidden sheet', 'marked'],
  hiddenSlide: ['hidden slide', 'marked'],
  unsure: ['row', 'left without labels, since the header is unclear'],
  ragged: ['row', 'with more cells than the header, left without labels and out of queries'],
  calculated: ['formula', 'with no saved value, calculated by moot'],
  manual: ['formula', 'set to manual calculation, so the saved values may be out of date'],
} as const;
export type NoticeKind = keyof typeof KINDS;

const MAX_PLACES = 20;

/** Collects what the reader of one document has to tell the user. */
export class Notices {
  private readonly found = new Map<NoticeKind, { count: number; first: string }>();
  private readonly missed = new Map<string, Set<string>>();

  constructor(private readonly name: string) {}

  /** `first` helps the user to find it: its words, or where it is. */
  add(kind: NoticeKind, first = '', amount = 1): void {
    const entry = this.found.get(kind) ?? { count: 0, first: oneLine(first.slice(0, 500), 60).replace(/\.$/, '') };
    this.found.set(kind, { ...entry, count: entry.count + amount });
  }

  /** Records a part that is not in the text. */
  unread(part: string, reason: string): void {
    const parts = this.missed.get(reason) ?? new Set();
    if (parts.size < MAX_PLACES) this.missed.set(reason, parts.add(oneLine(part, 100)));
  }

  /** The `notice` goes into the record, so it quotes nothing that was hidden. */
  result(): { warnings: string[]; notice: string; unread: UnreadPart[] } {
    const found = [...this.found].map(([kind, { count: amount, first }]) => {
      const [noun, treatment] = KINDS[kind];
      return { summary: `${count(amount, noun)} ${treatment}`, first };
    });
    const unread = [...this.missed].map(([reason, parts]) => ({ part: [...parts].join(', '), reason }));
    const warnings = [
      ...found.map(({ summary, first }) => `${this.name}: ${summary}${first && ` (first: ${first})`}.`),
      ...unread.map(({ part, reason }) => `${this.name}, ${part}: ${reason}.`),
    ];
    return { warnings, notice: found.map(({ summary }) => summary).join('; '), unread };
  }
}
