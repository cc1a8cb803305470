import { createWriteStream, renameSync, rmSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, errors, fetch, RetryAgent, type Response } from 'undici';
import { readJson, writeJson } from '../disk/json';
import { messageOf, MootError } from '../domain/errors';
import { proxiesOf } from '../domain/models/network';

const CONNECT_TIMEOUT_MS = 4000;
const SILENCE_MS = 60_000;
/** A transfer that breaks off is resumed. A host that is unreachable, or answers with an error, is not asked again. */
const RESUME = {
  maxRetries: 3,
  minTimeout: 100,
  statusCodes: [],
  errorCodes: ['ECONNRESET', 'UND_ERR_SOCKET', 'UND_ERR_BODY_TIMEOUT', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'],
};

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
  const agent = new EnvHttpProxyAgent({
    ...proxies,
    noProxy: `${proxies.noProxy},localhost,127.0.0.1`.replace(/^\*,.*/, '*'),
    connectTimeout: CONNECT_TIMEOUT_MS,
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    pipelining: 0,
  });
  const response = await fetch(url, { dispatcher: new RetryAgent(agent, RESUME), headers, signal }).catch(
    (error: Error) => {
      throw new MootError(`cannot reach ${new URL(url).host}: ${messageOf(error.cause ?? error)}`);
    },
  );
  if (response.ok) return response;
  await response.body?.cancel();
  throw new DownloadError(response.status, url);
}

interface Download extends Request {
  onProgress?: (done: number, total: number) => void;
}

/** `file` appears only when it is whole. A broken transfer carries on where it stopped, in this run or the next. */
export async function download(url: string, file: string, request: Download): Promise<void> {
  try {
    await resume(url, file, request);
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    // The file has changed since its first part was fetched, or the server cannot send the rest of it.
    const mustRestart =
      cause instanceof errors.RequestRetryError || (cause instanceof DownloadError && cause.status === 416);
    if (!mustRestart) throw cause;
    rmSync(`${file}.part`, { force: true });
    await resume(url, file, request);
  }
}

/** undici resumes a transfer and checks its length. What an earlier run left on disk is taken up here. */
async function resume(url: string, file: string, request: Download): Promise<void> {
  const [part, etagFile] = [`${file}.part`, `${file}.etag`];
  const start = statSync(part, { throwIfNoEntry: false })?.size ?? 0;
  const headers = { ...request.headers, 'accept-encoding': 'identity', ...(start > 0 && { range: `bytes=${start}-` }) };
  const response = await get(url, { ...request, headers });
  const resumed = start > 0 && response.status === 206;
  const etag = response.headers.get('etag') ?? '';
  if (resumed && readJson(etagFile) !== etag) {
    await response.body?.cancel();
    throw new DownloadError(416, url);
  }
  writeJson(etagFile, etag);

  let done = resumed ? start : 0;
  const length = Number(response.headers.get('content-length'));
  const total = done + length;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      done += chunk.length;
      if (length) request.onProgress?.(done, total);
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(part, { flags: resumed ? 'a' : 'w' }));
  rmSync(etagFile);
  renameSync(part, file);
}
