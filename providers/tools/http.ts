import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { fetch, type RequestInit } from 'undici';
import type { ToolServer } from '../../domain/config/tools';
import type { Network } from '../http/network';
import type { Watch } from './session';

const GOODBYE_MS = 1000;

export class HttpTransport extends StreamableHTTPClientTransport {
  constructor({ url = '', api_key_env, api_key_header, variables }: ToolServer, watch: Watch, network: Network) {
    const key = api_key_env && variables[api_key_env]?.trim();
    const headers = key ? { [api_key_header ?? 'authorization']: api_key_header ? key : `Bearer ${key}` } : {};
    super(new URL(url), { requestInit: { headers }, fetch: watched(watch, network) });
  }

  /** Tells the server, so that it can free the session. */
  override async close(): Promise<void> {
    const timer = setTimeout(() => void super.close(), GOODBYE_MS);
    await this.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await super.close();
  }
}

function watched(watch: Watch, network: Network): FetchLike {
  return async (url, init) => {
    // moot has no use for a server's own announcements. A GET that resumes a reply is let through.
    if (init?.method === 'GET' && !new Headers(init.headers).has('last-event-id'))
      return new Response(null, { status: 405 });
    // A redirect would take the key and the arguments to another host.
    const options = {
      ...(init as RequestInit),
      redirect: 'manual',
      dispatcher: network.routeTo(new URL(url)),
    } as const;
    const { body, status, headers } = await fetch(url, options);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => (watch.admits(chunk.length, 0) ? stream.enqueue(chunk) : stream.terminate()),
    });
    const counted = (body as ReadableStream<Uint8Array> | null)?.pipeThrough(counter);
    return new Response(counted, { status, headers: [...headers] });
  };
}
