import PQueue from 'p-queue';
import { secretsOfServer, type ToolServer } from '../../domain/config/tools';
import type { Tool } from '../../domain/models/call';
import { inert } from '../../domain/text/inert';
import { nearest } from '../../domain/text/nearest';
import { oneLine } from '../../domain/text/printable';
import { createNetwork, type Network } from '../http/network';
import { ServerFailure, Session, type Answer } from './session';

const MAX_SESSIONS = 4;
const IDLE_MS = 60_000;
const MAX_DESCRIPTION = 1000;
const MAX_SCHEMA = 10_000;
const MAX_MESSAGE = 400;

export type Called =
  /** `omitted` has the kinds of content that are not text. */
  | { outcome: 'answered'; texts: string[]; omitted: string[] }
  /** A refusal is of this call, and a failure of the server. */
  | { outcome: 'refused' | 'failed'; message: string };

interface Pool {
  queue: PQueue;
  idle: Map<Session, NodeJS.Timeout>;
}

/** A worker's MCP servers. Each is started when it is first needed, and stopped when it has been idle for a minute. */
export class ToolServers {
  private readonly pools = new Map<string, Pool>();
  private readonly sessions = new Set<Session>();
  private readonly network: Network;

  constructor(env: NodeJS.ProcessEnv) {
    this.network = createNetwork(env);
  }

  /** The allowed tools, under the server's own names, and why any is missing. */
  async list(server: ToolServer, signal?: AbortSignal): Promise<{ tools: Tool[]; problems: string[] }> {
    const listed = await this.use(server, (session) => session.list(signal));
    if (listed instanceof ServerFailure) return { tools: [], problems: [describe(server, listed.message)] };
    const [tools, problems]: [Tool[], string[]] = [[], []];
    for (const name of new Set(server.allow)) {
      const found = listed.find((tool) => tool.name === name);
      if (!found) {
        const names = listed.map((tool) => tool.name);
        const guess = nearest(name, names);
        problems.push(
          `has no tool "${name}". ${guess ? `Did you mean "${guess}"?` : `It has: ${names.join(', ') || 'none'}`}`,
        );
        continue;
      }
      const { $schema, ...schema } = found.inputSchema;
      const parameters = redact(server, JSON.stringify({ properties: {}, ...schema }));
      const description = oneLine(inert(redact(server, found.description ?? found.title ?? name)), MAX_DESCRIPTION);
      if (parameters.length <= MAX_SCHEMA) tools.push({ name, description, parameters: JSON.parse(parameters) });
      else problems.push(`describes the arguments of "${name}" in over ${MAX_SCHEMA} characters`);
    }
    return { tools, problems: problems.map((problem) => describe(server, problem)) };
  }

  /** Rejects only when `signal` aborts. */
  async call(server: ToolServer, tool: string, given: Record<string, unknown>, signal?: AbortSignal): Promise<Called> {
    const answer = await this.use(server, (session) => session.call(tool, given, signal));
    if (answer instanceof ServerFailure) return { outcome: 'failed', message: describe(server, answer.message) };
    const { texts, omitted } = contentOf(answer);
    const clean = texts.map((text) => redact(server, text));
    return answer.isError
      ? { outcome: 'refused', message: oneLine(clean.join(' '), MAX_MESSAGE) || 'The tool gave no reason.' }
      : { outcome: 'answered', texts: clean, omitted };
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions].map((session) => this.retire(session)));
    await this.network.close();
  }

  private async use<Result>(
    server: ToolServer,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result | ServerFailure> {
    const unset = [...server.env, server.api_key_env ?? []].flat().find((name) => server.variables[name] === undefined);
    if (unset) return new ServerFailure(`needs ${unset}, which is not set`);
    const key = JSON.stringify(server);
    const pool = this.pools.get(key) ?? { queue: new PQueue({ concurrency: MAX_SESSIONS }), idle: new Map() };
    this.pools.set(key, pool);

    const attempt = async (): Promise<Result | ServerFailure> => {
      const used = [...pool.idle.keys()].findLast(({ isUsable }) => isUsable);
      const session = used ?? new Session(server, this.network);
      clearTimeout(pool.idle.get(session));
      pool.idle.delete(session);
      this.sessions.add(session);
      try {
        return await work(session);
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        return used && error.expired ? await attempt() : error;
      } finally {
        if (session.isUsable)
          pool.idle.set(session, setTimeout(() => void this.retire(session, pool), IDLE_MS).unref());
        else void this.retire(session);
      }
    };
    return pool.queue.add(attempt);
  }

  private async retire(session: Session, pool?: Pool): Promise<void> {
    pool?.idle.delete(session);
    await session.close();
    this.sessions.delete(session);
  }
}

function contentOf({ content, structuredContent }: Answer): { texts: string[]; omitted: string[] } {
  const [texts, omitted]: [string[], string[]] = [[], []];
  for (const block of content) {
    if (block.type === 'text') texts.push(block.text);
    else if (block.type === 'resource' && 'text' in block.resource) texts.push(block.resource.text);
    else if (block.type === 'resource_link')
      texts.push([block.name, block.description, block.uri].filter(Boolean).join(', '));
    else omitted.push(block.type === 'resource' ? 'file' : block.type);
  }
  // The text should repeat the structured result, but may be only "Found 3 accounts."
  const isRepeated = texts.some(
    (text) => /^\s*[[{]/.test(text) || Object.values(structuredContent ?? {}).includes(text),
  );
  if (structuredContent && !isRepeated) texts.push(JSON.stringify(structuredContent));
  return { texts, omitted: [...new Set(omitted)] };
}

function redact(server: ToolServer, text: string): string {
  return secretsOfServer(server)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .reduce((clean, secret) => clean.replaceAll(secret, '[key]'), text);
}

function describe(server: ToolServer, what: string): string {
  return `The server ${server.name} ${oneLine(redact(server, what), MAX_MESSAGE)}`.replace(/(?<![.?])$/, '.');
}
