import { HOW_TO_MAKE_A_KEY } from '../../archive/crypto/keyring';
import { attribute } from '../../client/audit/custody';
import { InputError } from '../../domain/errors';
import { printResult } from '../output';
import { withStores } from '../stores';

export async function rotateKey(options: { config?: string; json?: boolean; by?: string }): Promise<void> {
  const { by } = attribute({ by: options.by, reason: 'rotation' }, 'the rotation');
  await withStores(options, async ({ archive }, { env }) => {
    // A variable, since other users can read a process's arguments.
    const next = env.MOOT_NEW_ENCRYPTION_KEY;
    if (!next)
      throw new InputError(`Set MOOT_NEW_ENCRYPTION_KEY to the new key: ${HOW_TO_MAKE_A_KEY}, and store it first.`);
    await archive.custody.rotateKey(next, by);
  });
  const text =
    'The archive now opens only with the new key. Set MOOT_ENCRYPTION_KEY to it for every client and worker.';
  printResult(options, { rotated: true }, () => text);
}
