import { estimateTokens } from '../../domain/models/call';
import { oneLine } from '../../domain/text/printable';
import { PAGE_LABEL } from '../sentences/lines';
import type { Document } from './document';
import { inert } from '../../domain/text/inert';

const MAX_HEADINGS = 200;
const MAX_HEADING = 80;
const MAX_NAME = 120;

/** The list of documents, in as much detail as fits: with headings, without, by name alone, or only the first names. */
export function outlineOf(documents: Document[], maxTokens: number): string {
  const fits = (text: string): boolean => estimateTokens(text) <= maxTokens;
  const entries = documents.map(entryOf);
  if (fits(entries.join('\n'))) {
    const headings = documents.map(headingsOf);
    const withHeadings = (count: number): string =>
      entries.flatMap((entry, index) => [entry, ...spread(headings[index] ?? [], count)]).join('\n');
    return withHeadings(largest(MAX_HEADINGS, (count) => fits(withHeadings(count))));
  }

  const names = documents.map(nameOf);
  const first = (count: number): string => {
    const rest = names.length - count;
    const more =
      rest > 0 ? [`(${rest} ${count > 0 ? 'more ' : ''}documents not listed: search finds them by name)`] : [];
    return [...names.slice(0, count), ...more].join('\n');
  };
  const shortest = fits(first(names.length)) ? names.length : largest(names.length, (count) => fits(first(count)));
  return fits(first(shortest)) ? first(shortest) : '';
}

function nameOf({ label, ref }: Document): string {
  return `${label} ${inert(oneLine(ref.name, MAX_NAME))}`;
}

function entryOf(document: Document): string {
  const { ref, sentences } = document;
  const facts = [
    ref.added && 'NEW since the last debate or round: weigh what it changes',
    ref.date,
    `${ref.pages} ${ref.pages === 1 ? 'page' : 'pages'}`,
    sentences.length > 0 && `${document.id(0)} to ${document.id(sentences.length - 1)}`,
    ...(ref.unread ?? []).map(({ part }) => `not read: ${inert(part)}`),
  ];
  return `${nameOf(document)} (${facts.filter(Boolean).join(', ')})`;
}

/** Marked headings and sheets. A PDF marks none, so there it is the titles above prose, each the first time. */
function headingsOf(document: Document): string[] {
  const { sentences } = document;
  const found = new Map<string, number>();
  for (let index = 0; index < sentences.length; index++) {
    const location = sentences.location(index);
    let words = '';
    if (PAGE_LABEL.test(location)) {
      if (sentences.kind(index) === 'title' && sentences.kind(index + 1) === 'prose') words = sentences.text(index);
    } else if (sentences.mark(index) !== sentences.mark(index - 1)) {
      words = location.replace(/(?:^|, )(?:rows|lines) \d+-\d+$/, '');
    }
    if (words && !found.has(words)) found.set(words, index);
  }
  return [...found].map(([words, index]) => `  ${document.id(index)} ${inert(oneLine(words, MAX_HEADING))}`);
}

/** At most `count` of the items, taken evenly from first to last. */
function spread(items: string[], count: number): string[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)] ?? '');
}

/** The largest number up to `max` that passes, or 0. */
export function largest(max: number, passes: (count: number) => boolean): number {
  let [low, high] = [0, max];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
