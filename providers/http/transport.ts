import { type Dispatcher, request } from 'undici';
import type { Provider } from '../../domain/models/provider';
import { classify } from '../errors/classify';
import { credentialHeaders, shownUrl } from '../keys/credentials';
import { Failure } from '../errors/failure';
import type { Network } from './network';
import type { Headers } from '../pacing/rate-headers';

/** Streams spend a few hundred bytes on each token. */
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 3;
const MAX_TIMER_MS = 2 ** 31 - 1;
const NEVER_CONNECTED = /REFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT|SIGNATURE/;

/** What an adapter uses to reach its provider. */
export interface Transport {
  /** For the SDKs. It sends only this provider's credentials, and throws on any status but 2xx. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Resets the idle timeout. */
  progress(): void;
}

export interface Connection {
  network: Network;
  provider: Provider;
  signal?: AbortSignal;
  /** Hears the headers of each response, good or bad. */
  onHeaders?(headers: Headers): void;
}

function networkFailure(error: unknown, url: URL): Failure {
  if (error instanceof Failure) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new Failure('network', `The connection to ${shownUrl(url)} failed: ${message || code}`, {
    free: NEVER_CONNECTED.test(code),
    ...(/CERT|SIGNATURE/.test(code) && { mend: "Set NODE_EXTRA_CA_CERTS to your certificate authority's PEM file." }),
  });
}

async function errorText(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      if ((bytes += chunk.length) > MAX_ERROR_BYTES) break;
    }
  } catch {
    // The status says enough.
  }
  return Buffer.concat(chunks).toString();
}

async function send(to: Connection, url: URL, init: RequestInit, hops = 0): Promise<Dispatcher.ResponseData> {
  const response = await request(url, {
    method: init.method ?? 'GET',
    body: init.body as string | undefined,
    headers: {
      'content-type': 'application/json',
      accept: 'application/json',
      'user-agent': 'moot',
      ...credentialHeaders(to.provider, to.network.env),
    },
    dispatcher: to.network.routeTo(url),
    signal: to.signal,
  });
  const { statusCode: status, headers, body } = response;
  body.on('error', () => undefined); // Whoever reads the body sees the error; an unread one must not end the process.
  to.onHeaders?.(headers);
  if (status < 300) {
    if (!String(headers['content-type']).includes('text/html')) return response;
    throw new Failure('bad_response', `${shownUrl(url)} sent a web page, not a reply.`, { status });
  }

  const text = await errorText(body);
  const location = String(headers.location ?? '');
  if (status >= 400 || !location || !URL.canParse(location, url.href)) throw classify(text, status, headers);
  const next = new URL(location, url);
  if (status >= 307 && next.origin === url.origin && hops < MAX_REDIRECTS) return send(to, next, init, hops + 1);
  throw new Failure('bad_request', `${shownUrl(url)} redirects to ${shownUrl(next)}, which is not followed.`, {
    status,
    free: true,
    mend: `If you trust that address, put it in providers.${to.provider.name}.base_url.`,
  });
}

/**
 * Runs `work` until it ends or falls silent, and then closes its requests. It throws a Failure, or the reason of the
 * connection's signal. The SDKs wrap, swallow or print what `fetch` throws, so the first cause is kept here.
 */
export async function withTransport<T>(
  to: Connection,
  silenceMs: number,
  work: (transport: Transport) => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  const signal = AbortSignal.any(to.signal ? [to.signal, ended.signal] : [ended.signal]);
  const fail = (failure: Failure): Failure => (ended.abort(failure), failure);
  const timer = setTimeout(
    () => fail(new Failure('timeout', `${shownUrl(to.provider.base_url)} was silent for ${silenceMs / 1000} s.`)),
    Math.min(silenceMs, MAX_TIMER_MS),
  );

  async function fetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
    const url = new URL(String(input));
    const broke = (error: unknown): never => {
      throw fail(networkFailure(error, url));
    };
    const { headers, body } = await send({ ...to, signal }, url, init).catch(broke);
    const chunks: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
    let bytes = 0;
    const limited = new ReadableStream<Uint8Array>({
      async pull(stream) {
        const { done, value } = await chunks.next().catch(broke);
        if (done) return stream.close();
        if ((bytes += value.length) > MAX_BYTES) broke(new Failure('bad_response', 'The response passed 64 MB.'));
        stream.enqueue(value);
      },
    });
    return new Response(limited, { headers: { 'content-type': String(headers['content-type'] ?? '') } });
  }

  // undici does not give up on a socket that is still connecting.
  const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', reject, { once: true }));
  try {
    signal.throwIfAborted();
    return await Promise.race([aborted, work({ fetch, progress: () => void timer.refresh() })]);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    // Not the error's own message: a JSON parser's quotes the reply.
    throw new Failure('bad_response', `${shownUrl(to.provider.base_url)} sent a broken or unfinished response.`);
  } finally {
    clearTimeout(timer);
    ended.abort(null);
  }
}

/** For a lookup whose failure is for the caller to weigh. */
export async function lookUp<T>(to: Connection, work: (transport: Transport) => Promise<T>): Promise<T | Failure> {
  try {
    return await withTransport(to, 4000, work);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
