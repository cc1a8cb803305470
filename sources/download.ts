import { InputError } from '../domain/errors';
import type { RawDocument } from './read';

export async function download(url: URL, allowed: string[]): Promise<RawDocument> {
  throw new InputError(`${url.host} cannot be fetched yet (allowed: ${allowed.join(', ')}).`);
}
