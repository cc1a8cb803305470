const STOP_WORDS = new Set(
  (
    'a an and are as at be but by can do for from has have how if in is it its of on or our should that the their ' +
    'this to was we were what which will with would au de des du en est et la le les un une der die das und'
  ).split(' '),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The words that a text is searched by: without case, accents, stop words or English endings. */
export function termsOf(text: string): string[] {
  const plain = text
    .replace(/(?<=\p{Ll})[-\u00ad]\n(?=\p{Ll})/gu, '')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  return (plain.match(/[\p{L}\p{M}]{1,40}|\d{1,20}(?:[.,]\d{1,20}){0,6}/gu) ?? []).flatMap((word) => {
    if (UNSPACED.test(word)) return pairsOf(word);
    return STOP_WORDS.has(word) ? [] : stem(word);
  });
}

function stem(word: string): string {
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=...)(?:ing|ed|es|e|(?<!s)s)$/, '');
}

function pairsOf(word: string): string[] {
  return Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => word.slice(at, at + 2));
}
