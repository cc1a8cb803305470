import { InputError } from '../../../domain/errors';
import { MAX_DEPTH } from '../../limits';

export type Token =
  | { type: '{' | '}' }
  | { type: 'word'; word: string; value?: number }
  /** One character for each byte, still in the font's code page. */
  | { type: 'bytes'; bytes: string };

/** RTF's groups, control words and text. Escaped and plain bytes come together, since one character can be both. */
export function* rtfTokens(source: string, name: string): Generator<Token> {
  const pattern = /([{}])|\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([\da-f]{2})|\\([^])|([^{}\\]{1,65536})/giy;
  let [bytes, depth] = ['', 0];
  for (let match; (match = pattern.exec(source));) {
    const [, brace, word, value, hex, symbol, text] = match;
    if (hex || text || /[\\{}]/.test(symbol ?? '')) {
      bytes += hex ? String.fromCharCode(parseInt(hex, 16)) : (symbol ?? text?.replace(/[\r\n\0]/g, ''));
      continue;
    }
    if (bytes) yield { type: 'bytes', bytes };
    bytes = '';
    if (word === 'bin') pattern.lastIndex += Math.max(0, Number(value) || 0);
    else if (!brace)
      yield {
        type: 'word',
        word: word ?? symbol?.replace(/[\r\n]/, 'par') ?? '',
        value: value ? Number(value) : undefined,
      };
    else {
      depth += brace === '{' ? 1 : -1;
      if (depth > MAX_DEPTH) throw new InputError(`${name} is nested over ${MAX_DEPTH} groups deep.`);
      yield { type: brace as '{' | '}' };
      if (depth === 0) return;
    }
  }
  throw new InputError(`${name} is cut short: get a whole copy.`);
}
