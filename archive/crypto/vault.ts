import { createHmac, hkdfSync } from 'node:crypto';
import { MootError } from '../../domain/errors';
import { decrypt, encrypt } from './cipher';

const CIPHERTEXT = 'aes1:';
/** Hex digits of a tag. A word's is short, as a debate has hundreds and a rare false match does no harm. */
const TAG_LENGTH = { client: 64, snapshot: 64, word: 12 };
type TagKind = keyof typeof TAG_LENGTH;

/** A stored value is not what was written. */
export class CorruptValueError extends MootError {
  override name = 'CorruptValueError';
}

export function isCiphertext(stored: string): boolean {
  return stored.startsWith(CIPHERTEXT);
}

/** Turns values into what the database holds: ciphertext and keyed tags with a data key, and plain text without. */
export class Vault {
  readonly keys?: { rows: Buffer; tags: Buffer; payloads: Buffer };

  constructor(
    dataKey?: Buffer,
    private readonly overPlain = false,
  ) {
    if (!dataKey) return;
    const derive = (use: string): Buffer => Buffer.from(hkdfSync('sha256', dataKey, '', `moot ${use}`, 32));
    this.keys = { rows: derive('rows'), tags: derive('tags'), payloads: derive('payloads') };
  }

  hide(json: string, label: string): string {
    return this.keys ? CIPHERTEXT + encrypt(this.keys.rows, Buffer.from(json), label).toString('base64') : json;
  }

  reveal(stored: string, label: string): string {
    if (!isCiphertext(stored) && (!this.keys || this.overPlain)) return stored;
    const plain = this.keys && decrypt(this.keys.rows, Buffer.from(stored.slice(CIPHERTEXT.length), 'base64'), label);
    if (!plain) throw new CorruptValueError(`the archive's ${label} has been changed, and cannot be decrypted`);
    return plain.toString();
  }

  parse<T>(stored: string, label: string): T {
    const json = this.reveal(stored, label);
    try {
      return JSON.parse(json) as T;
    } catch {
      throw new CorruptValueError(`the archive's ${label} has been changed, and cannot be read`);
    }
  }

  /** What to store so that `value` can be looked up. */
  tag(kind: TagKind, value: string): string {
    const plain = plainTag(value);
    if (!this.keys) return plain;
    return createHmac('sha256', this.keys.tags).update(`${kind}:${plain}`).digest('hex').slice(0, TAG_LENGTH[kind]);
  }

  /** What to look for: rows from before the key was turned on have plain tags. */
  tags(kind: TagKind, value: string): string[] {
    return this.overPlain ? [this.tag(kind, value), plainTag(value)] : [this.tag(kind, value)];
  }
}

function plainTag(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}
