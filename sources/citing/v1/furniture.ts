import { type MarkedText, sectionsOf } from '../../snapshot';

const EDGE_LINES = 4;

interface Line {
  start: number;
  text: string;
  /** The line itself, and the line with each number in turn counted from the page's own. */
  forms: string[];
}

/** The text with its running heads, feet and page numbers blanked out, at the same offsets. */
export function withoutFurniture(marked: MarkedText): string {
  const pages = sectionsOf(marked)
    .filter(({ label }) => /^p\. \d+$/.test(label))
    .map(({ label, start, end }) => edgeLines(marked.text.slice(start, end), start, Number(label.slice(3))));
  const seen = new Map<string, number>();
  for (const lines of pages) {
    for (const form of new Set(lines.flatMap(({ forms }) => forms))) seen.set(form, (seen.get(form) ?? 0) + 1);
  }

  // Left and right pages may differ, and so may chapters.
  const often = Math.max(2, Math.min(5, pages.length / 3));
  let [text, done] = ['', 0];
  for (const line of pages.flat().filter(({ forms }) => forms.some((form) => (seen.get(form) ?? 0) >= often))) {
    text += marked.text.slice(done, line.start) + ' '.repeat(line.text.length);
    done = line.start + line.text.length;
  }
  return text + marked.text.slice(done);
}

function edgeLines(page: string, offset: number, number: number): Line[] {
  return [...page.matchAll(/.+/g)]
    .filter(([text], index, all) => text.length <= 200 && (index < EDGE_LINES || index >= all.length - EDGE_LINES))
    .map(({ 0: text, index }) => {
      const counted = [...text.matchAll(/\d+/g)].map(
        ({ 0: digits, index: at }) =>
          `${text.slice(0, at)}{${Number(digits) - number}}${text.slice(at + digits.length)}`,
      );
      return { start: offset + index, text, forms: [text, ...counted] };
    });
}
