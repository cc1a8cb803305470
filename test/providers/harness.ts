import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { describeProblems } from '../../domain/text/problems';
import type { Provider } from '../../domain/models/provider';
import type { ModelRequest, ModelResult, Models, ReplyFormat } from '../../providers/model';
import { createModels } from '../../providers/models';
import { type ModelServer, type Reply, startModelServer } from '../support/model-server';

export const APIS = ['openai', 'ollama'] as const;

const ruling = z.object({
  reason: z.string().max(5000),
  winner: z.enum(['A', 'B']),
  confidence: z.number().min(0).max(1),
});
export const RULING = { reason: 'Cheaper.', winner: 'B', confidence: 0.5 };

export const format: ReplyFormat = {
  name: 'ruling',
  schema: z.toJSONSchema(ruling),
  validate(value) {
    const parsed = ruling.safeParse(value);
    return parsed.success ? { ok: true, value: parsed.data } : { ok: false, problems: describeProblems(parsed.error) };
  },
};

export const request = (changes: Partial<ModelRequest> = {}): ModelRequest => ({
  model: 'm',
  messages: [{ role: 'user', content: `Who won? Reply in JSON:\n${JSON.stringify(format.schema)}` }],
  format,
  options: { max_tokens: 200 },
  silenceMs: 30_000,
  signal: new AbortController().signal,
  ...changes,
});

/** A fresh server and `Models` for each test. */
export function useModels() {
  const others: Server[] = [];
  const world = {
    others,
    server: undefined as unknown as ModelServer,
    models: undefined as unknown as Models,
    provider: (type: Provider['type'], changes: Partial<Provider> = {}): Provider => ({
      name: 'p',
      type,
      base_url: type === 'openai' ? world.server.openaiUrl : world.server.url,
      ...changes,
    }),
    ask: (type: Provider['type'], changes?: Partial<ModelRequest>, provider?: Partial<Provider>) =>
      world.models.complete(world.provider(type, provider), request(changes)),
    /** Starts another server, which gives any path a raw reply. Returns its URL. */
    async serve(reply: (path: string) => Reply) {
      const server = createServer((req, res) => reply(req.url!).raw?.(res)).listen(0, '127.0.0.1');
      others.push(server);
      await once(server, 'listening');
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    },
    always(reply: Reply) {
      world.server.script = () => reply;
    },
  };
  beforeEach(async () => {
    world.server = await startModelServer();
    world.models = createModels({});
  });
  afterEach(async () => {
    await world.models.close();
    await world.server.close();
    for (const server of others.splice(0)) server.close().closeAllConnections();
  });
  return world;
}

export const faultOf = (result: ModelResult) => (result.ok ? undefined : result.fault);

export const http = (status: number, body: unknown, headers: Record<string, string> = {}): Reply => ({
  raw: (res) => res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body)),
});

export const rejection = (message: string, more: object = {}, status = 400) =>
  http(status, { error: { message, ...more } });

export const event = (chunk: object) => `data: ${JSON.stringify(chunk)}\n\n`;
export const delta = (delta: object, finish_reason: string | null = null) => ({ choices: [{ delta, finish_reason }] });
export const openStream = (res: ServerResponse) => res.writeHead(200, { 'content-type': 'text/event-stream' });
export const stream = (...chunks: object[]): Reply => ({
  raw: (res) => openStream(res).end(chunks.map(event).join('')),
});

export async function until(condition: () => unknown) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}
