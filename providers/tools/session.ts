import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../../disk/package';
import { toMillis } from '../../domain/config/duration';
import type { ToolServer } from '../../domain/config/tools';
import { rootMessage } from '../../domain/failure';
import type { Network } from '../http/network';
import { HttpTransport } from './http';
import { StdioTransport } from './stdio';

/** What a server may send from one call to the next. */
const MAX_BYTES = 5_000_000;
const MAX_LINES = 2000;
const MAX_PAGES = 50;

/** How a transport reports on its server. */
export interface Watch {
  /** False once the server has sent too much, or has failed. */
  admits(bytes: number, lines: number): boolean;
  fail(what: string, stderr?: string): void;
}

/** The server failed, as opposed to refusing one call. The message follows its name: "crm ended (code 1)". */
export class ServerFailure extends Error {
  constructor(
    message: string,
    /** The server has forgotten the session, and did not run the call. */
    readonly expired = false,
  ) {
    super(message);
  }
}

export type Answer = Pick<CallToolResult, 'content' | 'structuredContent' | 'isError'>;

/** One process or HTTP session. It takes one call at a time, so that a failure costs only that call. */
export class Session implements Watch {
  private readonly client = new Client({ name: 'moot', version: VERSION });
  private readonly failed = new AbortController();
  private received = { bytes: 0, lines: 0 };
  private connected?: Promise<void>;
  private closed?: Promise<void>;
  private interrupt?: (failure: ServerFailure) => void;

  constructor(
    private readonly server: ToolServer,
    private readonly network: Network,
  ) {}

  get isUsable(): boolean {
    return !this.failed.signal.aborted;
  }

  list(signal?: AbortSignal): Promise<Tool[]> {
    return this.within(signal, async (options) => {
      const tools: Tool[] = [];
      let cursor: string | undefined;
      for (let page = 0; page === 0 || (cursor && page < MAX_PAGES); page++) {
        const listed = await this.client.request(
          { method: 'tools/list', params: { cursor } },
          ListToolsResultSchema,
          options,
        );
        tools.push(...listed.tools);
        cursor = listed.nextCursor;
      }
      return tools;
    });
  }

  call(name: string, given: Record<string, unknown>, signal?: AbortSignal): Promise<Answer> {
    return this.within(signal, (options) =>
      this.client
        .request({ method: 'tools/call', params: { name, arguments: given } }, CallToolResultSchema, options)
        .catch((error: unknown) => {
          if (!(error instanceof McpError) || !this.isUsable) throw error;
          return { isError: true, content: [{ type: 'text', text: error.message }] };
        }),
    );
  }

  admits(bytes: number, lines: number): boolean {
    if ((this.received.bytes += bytes) > MAX_BYTES) this.fail(`sent over ${MAX_BYTES / 1e6} MB`);
    if ((this.received.lines += lines) > MAX_LINES) this.fail(`sent over ${MAX_LINES} messages or lines`);
    return this.isUsable;
  }

  fail(what: string, stderr = '', expired = false): void {
    // Node and Python print a stack, and the line that names the error is the one that helps.
    const lines = stderr.split('\n').filter((line) => line.trim());
    const said = lines.findLast((line) => /^[\w.]*(?:error|exception)\b/i.test(line)) ?? lines.at(-1);
    this.failed.abort(new ServerFailure(said ? `${what}: ${said}` : what, expired));
    this.interrupt?.(this.failed.signal.reason);
    this.closed ??= this.client.close().catch(() => undefined);
  }

  async close(): Promise<void> {
    this.fail('was stopped');
    await this.closed;
  }

  private async within<Result>(
    signal: AbortSignal | undefined,
    work: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const { server } = this;
    const ms = toMillis(server.timeout);
    // The SDK's own limit comes after this one, which also covers the start.
    const options = { timeout: 2 * ms + 1000 };
    const timer = setTimeout(() => this.fail(`did not answer within ${ms / 1000} s`), ms);
    const stop = (): void => this.fail('was stopped');
    signal?.addEventListener('abort', stop);
    this.received = { bytes: 0, lines: 0 };
    try {
      const interrupted = new Promise<never>((_, reject) => (this.interrupt = reject));
      this.connected ??= this.client.connect(
        server.url ? new HttpTransport(server, this, this.network) : new StdioTransport(server, this),
        options,
      );
      return await Promise.race([interrupted, this.connected.then(() => work(options))]);
    } catch (error) {
      signal?.throwIfAborted();
      const status = error instanceof StreamableHTTPError ? (error.code ?? 0) : 0;
      this.fail(
        status > 0 ? `answered HTTP ${status}` : `failed: ${rootMessage(error)}`,
        '',
        [400, 404].includes(status),
      );
      throw this.failed.signal.reason;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }
}
