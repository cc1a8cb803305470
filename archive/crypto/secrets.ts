import { createHmac, randomBytes } from 'node:crypto';
import type { Access, Reader } from '../scope';

export type Purpose = 'attestation' | 'codec' | 'trial' | 'ask' | 'chat' | 'session';

const labelOf = (purpose: Purpose): string => `secret ${purpose}`;

async function readSecret({ db, vault }: Reader, purpose: Purpose): Promise<string | undefined> {
  const row = await db.selectFrom('secrets').select('body').where('name', '=', purpose).executeTakeFirst();
  return row && vault.parse<string>(row.body, labelOf(purpose));
}

/** An HMAC under a key that is made on first use, and that only those who can open the archive have. */
export async function authenticate(access: Access, purpose: Purpose, message: string): Promise<string> {
  const key =
    (await access.read((reader) => readSecret(reader, purpose))) ??
    (await access.write(async (writer) => {
      const body = writer.vault.hide(JSON.stringify(randomBytes(32).toString('hex')), labelOf(purpose));
      await writer.db
        .insertInto('secrets')
        .values({ name: purpose, body })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return (await readSecret(writer, purpose)) as string;
    }));
  return createHmac('sha256', key).update(message).digest('base64url');
}
