import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { InputError } from '../domain/errors';

/** For a config or a brief, which can be too short to tell one code page from another. */
const WESTERN = ['utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'];
export const WORLDWIDE = [
  ...WESTERN,
  ...['cp1250', 'cp1251', 'koi8-r', 'cp1253', 'cp1254', 'cp1255', 'cp1256'],
  ...['cp932', 'euc_jis_2004', 'gb18030', 'big5hkscs', 'cp949'],
];

interface Decoded {
  text: string;
  /** The detector's choice, unless a BOM settled it or it is Windows-1252. */
  guessed?: string;
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, by callers that cannot await
const detector = (): typeof import('jschardet') => require('jschardet') as typeof import('jschardet');

/** Web servers put these labels on Windows-1252 pages, so they say nothing about the bytes. */
const UNRELIABLE_CHARSET = /utf|ascii|latin-?1$|8859-1$/i;

/**
 * Bytes as text, with every line ending in a line feed. Unless it is UTF-8 or its `charset` is declared, the detector
 * picks the likeliest of `encodings`.
 */
export function decode(bytes: Uint8Array, name: string, encodings: string[], charset = ''): Decoded {
  const declared = iconv.encodingExists(charset) && !UNRELIABLE_CHARSET.test(charset) ? charset : undefined;
  // UTF-8 skips the detector, which takes 100 ms to load and calls any text that starts with "BM" a picture.
  const known = isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : declared;
  const encoding = known ?? detector().chardet.detect(bytes, { includeEncodings: encodings, maxBytes: 5e7 }).encoding;
  const text = encoding ? iconv.decode(bytes, encoding) : '';
  if (!encoding || text.includes('\0')) throw new InputError(`${name} is not a text file: save it as UTF-8 text.`);
  const guessed = known || /^utf-16$|1252/i.test(encoding) ? undefined : encoding;
  return { text: text.replace(/^\ufeff+/, '').replace(/\r\r?\n|\r/g, '\n'), guessed };
}

export const decodeText = (bytes: Uint8Array, name: string): string => decode(bytes, name, WESTERN).text;
