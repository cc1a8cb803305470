/** Sentences by their IDs, in few bytes: `D3.1-200 D4.7-9`. */
export type Ranges = string;

/** Sentences `first` to `last` of a document, counted from 1 as IDs are. */
export interface Range {
  document: number;
  first: number;
  last: number;
}

export function parseRanges(ranges: Ranges): Range[] {
  return [...ranges.matchAll(/D(\d+)\.(\d+)-(\d+)/g)].map(([, document, first, last]) => ({
    document: Number(document),
    first: Number(first),
    last: Number(last),
  }));
}

/** Neighbours are joined. */
export function formatRanges(ranges: Range[]): Ranges {
  const joined: Range[] = [];
  for (const range of ranges) {
    const before = joined.at(-1);
    if (before?.document === range.document && before.last + 1 === range.first) before.last = range.last;
    else joined.push({ ...range });
  }
  return joined.map(({ document, first, last }) => `D${document}.${first}-${last}`).join(' ');
}

/** Two parts with about as many sentences each. Empty for a single sentence. */
export function halve(ranges: Ranges): Ranges[] {
  const sentences = parseRanges(ranges).flatMap(({ document, first, last }) =>
    Array.from({ length: last - first + 1 }, (_, at) => ({ document, first: first + at, last: first + at })),
  );
  const middle = Math.floor(sentences.length / 2);
  return middle > 0 ? [sentences.slice(0, middle), sentences.slice(middle)].map(formatRanges) : [];
}
