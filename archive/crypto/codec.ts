import type { Payload, PayloadCodec, SerializationContext } from '@temporalio/common';
import { InputError } from '../../domain/errors';
import { decrypt, encrypt } from './cipher';
import type { Keyring } from './keyring';

const ENCODING = 'binary/moot-encrypted';
const LABEL = 'payload';

function isEncrypted(payload: Payload): boolean {
  return Buffer.from(payload.metadata?.encoding ?? []).toString() === ENCODING;
}

/** One line of JSON with the metadata in base64, then the data. */
function pack({ metadata, data }: Payload): Buffer {
  const fields = Object.entries(metadata ?? {}).map(([name, value]) => [name, Buffer.from(value).toString('base64')]);
  return Buffer.concat([Buffer.from(`${JSON.stringify(fields)}\n`), data ?? Buffer.alloc(0)]);
}

function unpack(bytes: Buffer): Payload {
  const end = bytes.indexOf('\n');
  const fields = JSON.parse(bytes.toString('utf8', 0, end)) as [string, string][];
  const metadata = Object.fromEntries(fields.map(([name, value]) => [name, Buffer.from(value, 'base64')]));
  return { metadata, data: bytes.subarray(end + 1) };
}

/** Plain payloads pass through `decode`, so that a service without the key can send a signal. */
export function encryptingCodec(keyring: Keyring): PayloadCodec {
  return {
    async encode(payloads) {
      const { keys } = await keyring.forWriting();
      if (!keys) throw new InputError('set MOOT_ENCRYPTION_KEY to encrypt payloads');
      return payloads.map((payload) => ({
        metadata: { encoding: Buffer.from(ENCODING) },
        data: encrypt(keys.payloads, pack(payload), LABEL),
      }));
    },
    async decode(payloads) {
      if (!payloads.some(isEncrypted)) return payloads;
      const { keys } = await keyring.forReading();
      return payloads.map((payload) => {
        if (!isEncrypted(payload)) return payload;
        const plain = keys && decrypt(keys.payloads, payload.data ?? Buffer.alloc(0), LABEL);
        if (plain) return unpack(plain);
        throw new InputError(
          "this debate's history was encrypted for another archive: " +
            'clients and workers need the same MOOT_DATABASE_URL (or MOOT_HOME) and MOOT_ENCRYPTION_KEY',
        );
      });
    },
  };
}

/** For a process with no key. It changes nothing, and names the cause when it meets an encrypted payload. */
export const keylessCodec: PayloadCodec = {
  encode: async (payloads) => payloads,
  async decode(payloads) {
    if (payloads.some(isEncrypted)) throw new InputError("this debate's history is encrypted: set MOOT_ENCRYPTION_KEY");
    return payloads;
  },
};

/**
 * A worker's codec. A signal stays in the history, so one encrypted with another archive's key would stall its debate
 * on every replay. Where `holds` shows that this worker has the debate and its key, such a payload reads as no value.
 */
export function skippingForeignPayloads(
  codec: PayloadCodec,
  holds: (debate: string) => Promise<boolean>,
): PayloadCodec {
  async function decodeOne(payload: Payload, context?: SerializationContext): Promise<Payload[]> {
    try {
      return await codec.decode([payload]);
    } catch (error) {
      if (!(error instanceof InputError) || context?.type !== 'workflow' || !(await holds(context.workflowId)))
        throw error;
      return [{ metadata: { encoding: Buffer.from('binary/null') } }];
    }
  }
  return {
    encode: (payloads) => codec.encode(payloads),
    decode: (payloads, context) =>
      codec
        .decode(payloads)
        .catch(async () => (await Promise.all(payloads.map((one) => decodeOne(one, context)))).flat()),
  };
}
