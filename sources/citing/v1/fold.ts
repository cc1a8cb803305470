const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const AMOUNT = String.raw`\p{Sc}?\.?\d`;

/** What counts in a quote. All else (spaces, hyphens, quote marks, emphasis, other punctuation) is layout. */
const TOKEN = new RegExp(
  [
    String.raw`(?<markup>\[\^\d{1,4}\]|\]\((?:https?:|[#./])[^\s()]{0,500}\))`,
    String.raw`(?<number>(?:(?<![^\s(\p{Sc}=<>-])\.)?\p{Nd}{1,100}(?:[.,:/]\p{Nd}{1,100}){0,100})`,
    String.raw`[${UNSPACED}]`,
    String.raw`(?:(?![${UNSPACED}ʼ])[\p{L}\p{M}]){1,200}`,
    String.raw`(?<minus>(?<![^\s(\[=:|*_"“‘'\p{Sc}])[-‐‑‒–](?=${AMOUNT})|−|(?<=\d[.,]\d\d)-(?![\p{L}\d\p{Sc}]|\s+[\d\p{Sc}]))`,
    // Accounts write a loss in brackets or, just above, with the minus after it.
    String.raw`\((?=${AMOUNT}[\d.,]{0,20}(?:%|[kKmM]|bn)?\))`,
    String.raw`[<>](?==? ?-?${AMOUNT})(?<!^>(?= ))`,
    String.raw`[%‰≤≥≠±≈\p{Sc}\p{No}]|(?<=\S)\+|!(?==)`,
  ].join('|'),
  'gmu',
);

/** A text reduced to what counts, with the way back to its own offsets. */
export interface Folded {
  text: string;
  key: string;
  /** Where each token starts in `key`, and then the length of `key`. */
  offsets: number[];
  /** Where each token starts and ends in `text`. */
  starts: number[];
  ends: number[];
}

export interface Stretch {
  start: number;
  end: number;
}

export function fold(text: string): Folded {
  const folded: Folded = { text, key: '', offsets: [0], starts: [], ends: [] };
  const keys: string[] = [];
  let length = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    const key = keyOf(token, groups);
    if (!key) continue;
    keys.push(key);
    folded.offsets.push((length += key.length));
    folded.starts.push(index);
    folded.ends.push(index + token.length);
  }
  return { ...folded, key: keys.join('') };
}

function keyOf(token: string, { markup, number, minus }: Record<string, string | undefined>): string {
  if (markup) return '';
  if (minus) return '-';
  // The braces keep 1 and 5 from running together as 15.
  if (number) return `{${number.normalize('NFKC')}}`;
  if (/^\p{ASCII}+$/u.test(token)) return token.toLowerCase();
  if (/\p{No}/u.test(token)) return token;
  const bare = token.normalize('NFKD').replace(/[\u02c6\u02c7]|[\u0300-\u036f]/g, '');
  return bare.toUpperCase().toLowerCase().replaceAll('ς', 'σ').replaceAll('œ', 'oe').replaceAll('æ', 'ae');
}

/** Each stretch that folds to `key` in whole tokens, and starts within the given part of the text. */
export function* occurrences(folded: Folded, key: string, from = 0, to = Infinity): Generator<Stretch> {
  const { offsets, starts, ends } = folded;
  const base = offsets[firstAtLeast(starts, from)] ?? 0;
  const part = folded.key.slice(base, (offsets[firstAtLeast(starts, to)] ?? 0) + key.length);
  for (let at = part.indexOf(key); at >= 0; at = part.indexOf(key, at + 1)) {
    const [first, next] = [firstAtLeast(offsets, base + at), firstAtLeast(offsets, base + at + key.length)];
    if (offsets[first] !== base + at || offsets[next] !== base + at + key.length) continue;
    yield { start: starts[first] ?? 0, end: ends[next - 1] ?? 0 };
  }
}

function firstAtLeast(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
