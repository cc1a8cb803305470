import { createWriteStream, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { messageOf, MootError } from '../domain/errors';
import { proxiesOf } from '../domain/models/network';

const CONNECT_TIMEOUT_MS = 4000;
const SILENCE_MS = 60_000;
const ATTEMPTS = 4;

interface Request {
  env: NodeJS.ProcessEnv;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export class DownloadError extends MootError {
  constructor(
    readonly status: number,
    url: string,
  ) {
    super(`${new URL(url).host} answered HTTP ${status}`);
  }
}

/** A GET through the user's proxy, which gives up on an unreachable host within seconds. */
export async function get(url: string, { env, headers, signal }: Request): Promise<Response> {
  const proxies = proxiesOf(env, (variable) => {
    throw new MootError(`${variable} is not an http:// or https:// URL: correct or unset it`);
  });
  const dispatcher = new EnvHttpProxyAgent({
    ...proxies,
    noProxy: `${proxies.noProxy},localhost,127.0.0.1`.replace(/^\*,.*/, '*'),
    connectTimeout: CONNECT_TIMEOUT_MS,
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    pipelining: 0,
  });
  const response = await fetch(url, { dispatcher, headers, signal }).catch((error: Error) => {
    throw new MootError(`cannot reach ${new URL(url).host}: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new DownloadError(response.status, url);
}

interface Download extends Request {
  onProgress?: (done: number, total: number) => void;
}

/** `file` appears only when it is whole. A broken transfer carries on where it stopped, in this run or the next. */
export async function download(url: string, file: string, request: Download): Promise<void> {
  const part = `${file}.part`;
  for (let attempt = 1; ; attempt++) {
    const before = sizeOf(part);
    try {
      await fetchRest(url, part, request);
      rmSync(`${part}.etag`, { force: true });
      return renameSync(part, file);
    } catch (error) {
      const partIsUseless = error instanceof DownloadError && error.status === 416;
      if (partIsUseless) rmSync(part, { force: true });
      const diskIsFull = (error as NodeJS.ErrnoException).code === 'ENOSPC';
      if (attempt === ATTEMPTS || diskIsFull || (sizeOf(part) === before && !partIsUseless)) throw error;
    }
  }
}

async function fetchRest(url: string, part: string, request: Download): Promise<void> {
  const have = sizeOf(part);
  const headers = { ...request.headers, 'accept-encoding': 'identity', ...(have > 0 && { range: `bytes=${have}-` }) };
  const response = await get(url, { ...request, headers });
  const resumed = response.status === 206;
  const version = response.headers.get('etag') ?? '';
  if (!resumed) writeFileSync(`${part}.etag`, version);
  else if (!existsSync(`${part}.etag`) || readFileSync(`${part}.etag`, 'utf8') !== version) {
    if (have === 0) throw new DownloadError(response.status, url);
    // The file has changed since its first part was fetched.
    await response.body?.cancel();
    rmSync(part);
    return fetchRest(url, part, request);
  }
  let done = resumed ? have : 0;
  const length = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
  const total = length === null ? undefined : done + Number(length);

  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      done += chunk.length;
      if (total) request.onProgress?.(done, total);
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(part, { flags: resumed ? 'a' : 'w' }));
  if (total !== undefined && sizeOf(part) !== total) throw new MootError(`got ${sizeOf(part)} of ${total} bytes`);
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
