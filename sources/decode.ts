import { isUtf8 } from 'node:buffer';
import { decode, encodingExists } from 'iconv-lite';
import { InputError } from '../domain/errors';

const SAMPLE = 8192;
/** What pages in Windows-1252 often call themselves. */
const READ_AS_1252 = /utf|ascii|latin-?1$|8859-1$/i;

/**
 * Text as people save it, in UTF-8, UTF-16 or Windows-1252, with every line ending in a line feed. A web page's
 * `declared` character set is used only when the bytes are not Unicode.
 */
export function decodeText(bytes: Uint8Array, name: string, declared?: string): string {
  const text = decodeBytes(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), declared);
  if (isBinary(text)) throw new InputError(`${name} is not a text file: save it as UTF-8 text.`);
  return text.replace(/^\ufeff+/, '').replace(/\r\r?\n|\r/g, '\n');
}

function decodeBytes(bytes: Buffer, declared?: string): string {
  const utf16 = utf16Of(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  if (isUtf8(bytes) || (!declared && isDamagedUtf8(bytes))) return bytes.toString('utf8');
  // Node 20's own decoder reads Windows-1252 as Latin-1, which has no euro sign or curly quotes.
  return decode(bytes, declared && encodingExists(declared) && !READ_AS_1252.test(declared) ? declared : 'cp1252');
}

/** One stray byte should not garble every accent in the file. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const sample = bytes.toString('utf8', 0, 1_000_000);
  return count(sample, /[^\p{ASCII}\ufffd]/gu) > count(sample, /\ufffd/g);
}

/** Without a BOM, UTF-16 shows in the zero half of each space, digit and Latin letter. */
function utf16Of(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  if (bytes.length % 2 === 1) return undefined;
  const sample = bytes.subarray(0, SAMPLE);
  const zeros = (parity: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) <= sample.length / 20) return undefined;
  if (odd > even * 4) return 'utf-16le';
  return even > odd * 4 ? 'utf-16be' : undefined;
}

function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  // Escapes are left out of the count: logs hold colour codes.
  // eslint-disable-next-line no-control-regex
  return text.includes('\0') || count(sample, /[\x01-\x08\x0e-\x19\x1c-\x1f]/g) > Math.max(1, sample.length / 50);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
