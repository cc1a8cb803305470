const STOP_WORDS = new Set(
  (
    'the and for are but with that this these those from have has had was were been being will would should could can ' +
    'may might must its our their they them you your his her who which what when where than then there here into onto ' +
    'about also very more most such any all each because while since both does did'
  ).split(' '),
);
const STEM_LENGTH = 5;

/** Words cut to a common stem. Scripts that do not space their words count pairs of characters. */
export function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    words.flatMap((word) => {
      if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(word)) {
        return [...word].map((_, index) => word.slice(index, index + 2));
      }
      if (/\d/.test(word)) return [word];
      return word.length < 3 || STOP_WORDS.has(word)
        ? []
        : [word.replace(/(ing|ed|es|e|s)$/, '').slice(0, STEM_LENGTH)];
    }),
  );
}

function shared(a: Set<string>, b: Set<string>): number {
  return [...a].filter((stem) => b.has(stem)).length;
}

export function cosine(a: Set<string>, b: Set<string>): number {
  return shared(a, b) / Math.sqrt(a.size * b.size) || 0;
}

/** The cosine of two texts' stems: 1 for the same words, 0 for none in common. */
export function similarity(first: string, second: string): number {
  const [a, b] = [stemsOf(first), stemsOf(second)];
  return a.size === 0 || b.size === 0 ? Number(first === second) : cosine(a, b);
}

/** The share of `part`'s stems that `whole` has. */
export function coverage(part: string, whole: string): number {
  const stems = stemsOf(part);
  return stems.size === 0 ? 0 : shared(stems, stemsOf(whole)) / stems.size;
}
