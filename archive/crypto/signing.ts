import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../domain/errors';

export interface Signature {
  /** The Ed25519 public key: 32 bytes in base64url. */
  key: string;
  value: string;
}

export type Signer = (message: string) => Signature;

const nameOf = (publicKey: KeyObject): string => publicKey.export({ format: 'jwk' }).x ?? '';

function readKey(path: string, what: string, create: (pem: Buffer) => KeyObject): KeyObject {
  let pem: Buffer;
  try {
    pem = readFileSync(path);
  } catch (error) {
    throw new InputError(`cannot read ${what} ${path}: ${messageOf(error)}`);
  }
  try {
    const key = create(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {
    // OpenSSL's message names neither the file nor the problem.
  }
  throw new InputError(`${path} cannot be ${what}: expected an Ed25519 key in PEM, as \`moot audit keygen\` writes`);
}

export function loadSigner(path: string): Signer {
  const privateKey = readKey(path, 'the private key in archive.signing_key', createPrivateKey);
  const key = nameOf(createPublicKey(privateKey));
  return (message) => ({ key, value: sign(null, Buffer.from(message), privateKey).toString('base64url') });
}

/** The key as signatures name it. */
export function loadPublicKey(path: string): string {
  return nameOf(readKey(path, 'the public key', createPublicKey));
}

export function isSignatureOf(message: string, signature: Signature): boolean {
  try {
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: signature.key } });
    const value = Buffer.from(signature.value, 'base64url');
    // Base64 decoding skips invalid characters, so the key and the signature must also be in canonical form.
    const exact = nameOf(key) === signature.key && value.toString('base64url') === signature.value;
    return exact && verify(null, Buffer.from(message), key, value);
  } catch {
    return false;
  }
}

export function generateSigningKeys(): { privateKey: string; publicKey: string } {
  return generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
}
