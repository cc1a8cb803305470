import { InputError } from '../domain/errors';
import { decodeText } from './decode';
import type { MarkedText } from './snapshot';

export interface RawDocument {
  bytes: Uint8Array;
}

export async function readDocument(
  name: string,
  { bytes }: RawDocument,
): Promise<MarkedText & { pages?: number; warnings?: string[] }> {
  const text = decodeText(bytes, name);
  if (!text.trim()) throw new InputError(`${name} holds no text.`);
  return { text, marks: [] };
}
