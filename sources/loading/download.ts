import { type LookupAddress, promises as dns } from 'node:dns';
import { once } from 'node:events';
import { Agent, fetch, type Response } from 'undici';
import { InputError, messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { mayConnect } from './addresses';
import { isAllowed } from './hosts';
import { MAX_FILE_BYTES, tooLarge } from '../limits';
import type { RawDocument } from '../read';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Fetches a document from an allowed host. The time limit covers every redirect and the whole body. */
export async function download(start: URL, allowed: string[], timeoutMs = 60_000): Promise<RawDocument> {
  // The query is left out of messages, since it may hold a token.
  const name = oneLine(`${start.protocol}//${start.host}${start.pathname}`, 200);
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    let url = start;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const dispatcher = agentPinnedTo(await checkedAddresses(url, allowed, signal));
      try {
        const response = await fetch(url, {
          dispatcher,
          signal,
          redirect: 'manual',
          headers: { 'user-agent': 'moot' },
        });
        const location = response.headers.get('location');
        if (!location || !REDIRECTS.includes(response.status)) return await documentOf(response, name);
        url = new URL(location, url);
      } finally {
        await dispatcher.destroy();
      }
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { cause = error } = error as { cause?: unknown };
    const reason = signal.aborted ? `it took over ${timeoutMs / 1000} s` : messageOf(cause) || 'no connection';
    throw new InputError(`${name} cannot be fetched: ${oneLine(reason, 400)}.`);
  }
}

async function checkedAddresses(url: URL, allowed: string[], signal: AbortSignal): Promise<LookupAddress[]> {
  if (!/^https?:$/.test(url.protocol)) throw new Error('only http and https are fetched');
  if (url.username || url.password)
    throw new Error('a password in a URL would be stored, so download the file yourself');
  if (!isAllowed(url, allowed))
    throw new Error(`${url.host} is not in grounding.allowed. Add it there if you trust it`);

  const addresses = await Promise.race([
    dns.lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true }),
    once(signal, 'abort').then(() => Promise.reject(signal.reason)),
  ]);
  const usable = addresses.filter(({ address }) => mayConnect(address, url, allowed));
  if (usable.length > 0) return usable;
  const address = addresses[0]?.address;
  throw new Error(`${url.hostname} is at the private address ${address}. Add that to grounding.allowed if you mean it`);
}

/** A second lookup could give another answer than the one that was checked. */
function agentPinnedTo(addresses: LookupAddress[]): Agent {
  return new Agent({ connect: { autoSelectFamily: true, lookup: (_host, _options, done) => done(null, addresses) } });
}

async function documentOf(response: Response, name: string): Promise<RawDocument> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (Number(response.headers.get('content-length')) > MAX_FILE_BYTES) throw tooLarge(name);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge(name);
    chunks.push(chunk);
  }
  return { bytes: Buffer.concat(chunks), contentType: response.headers.get('content-type') ?? undefined };
}
