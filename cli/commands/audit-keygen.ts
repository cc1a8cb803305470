import { resolve } from 'node:path';
import { generateSigningKeys } from '../../archive/crypto/signing';
import { statOf, writeTextFile } from '../../config/text-file';
import { InputError } from '../../domain/errors';
import { printResult } from '../output';

export function keygen(options: { output: string; json?: boolean }): void {
  const paths = { private_key: resolve(options.output), public_key: `${resolve(options.output)}.pub` };
  const taken = Object.values(paths).find(statOf);
  if (taken)
    throw new InputError(`${taken} exists already, and a key is never overwritten. Choose another name with -o.`);
  const { privateKey, publicKey } = generateSigningKeys();
  writeTextFile(paths.private_key, privateKey, { mode: 0o600 });
  writeTextFile(paths.public_key, publicKey, {});
  printResult(options, paths, () =>
    [
      `Wrote ${paths.private_key}. Keep it out of version control, and name it in moot.yaml:`,
      `  archive: { signing_key: ${JSON.stringify(paths.private_key)} }`,
      `Give ${paths.public_key} to whoever verifies, for \`moot audit verify --public-key\`.`,
    ].join('\n'),
  );
}
