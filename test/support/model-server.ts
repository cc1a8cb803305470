import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Message } from '../../domain/models/call';
import type { Tool } from '../../domain/models/call';
import { anthropicProblem, asOpenAi } from './model-server-anthropic';
import { type EmbedScript, type SeenEmbedding, sendEmbeddings } from './model-server-embeddings';
import { type FaultName, sendFault } from './model-server-faults';
import { type JsonSchema, sample, schemaInPrompt, sentences } from './model-server-sample';
import { type ScriptedCall, sendGenerated, sendJson, type Usage } from './model-server-wire';

export { FAULTS, type FaultName, kindOf } from './model-server-faults';

export interface SeenRequest {
  api: 'openai' | 'ollama' | 'anthropic';
  /** With its query. */
  path: string;
  model: string;
  /** Tool calls and their results are in moot's form, whatever the wire. `body` has the wire's. */
  messages: Message[];
  /** Absent when none were offered. */
  tools?: Tool[];
  /** The contents of all messages, joined. */
  text: string;
  /** As sent on the wire, so absent once a request has stepped down to none. */
  schema?: JsonSchema;
  /** Ollama's API carries no name. */
  schemaName?: string;
  body: ReturnType<typeof JSON.parse>;
  headers: IncomingHttpHeaders;
  at: number;
  endedAt?: number;
  /** The connection closed before the reply was whole. */
  aborted: boolean;
}

export interface Reply {
  /** Merged, one level deep, over a valid sample of the request's schema. */
  json?: object;
  text?: string;
  /** With neither this nor `text`, a request with tools gets the text "Ready." and no call. */
  toolCalls?: ScriptedCall[];
  reasoning?: string;
  delayMs?: number;
  /** Null sends no counts. */
  usage?: Usage | null;
  /** In OpenAI's words. */
  finish?: string;
  headers?: Record<string, string>;
  fault?: FaultName;
  raw?: (res: ServerResponse) => void;
}

export type Script = (request: SeenRequest) => Reply | undefined | Promise<Reply | undefined>;

export interface ModelServer {
  /** The base URL for Ollama and Azure. */
  url: string;
  openaiUrl: string;
  /** Chat requests only. */
  requests: SeenRequest[];
  script?: Script;
  embeddings: SeenEmbedding[];
  /** Without it, each text's vector is its bag of words. */
  embedScript?: EmbedScript;
  /** Turns away requests with tools: for all models, or for those listed. */
  refuseTools?: boolean | string[];
  /** When set, /models reports this window for each of `models`. */
  listedContextTokens?: number;
  /** When set, the server lists these models and denies any other. Otherwise it lists none and serves all. */
  models?: string[];
  /** When set, every request needs this key. */
  key?: string;
  /** The window that /api/show reports. */
  contextTokens: number;
  close(): Promise<void>;
}

function see(req: IncomingMessage, api: SeenRequest['api'], sent: SeenRequest['body']): SeenRequest {
  const body = api === 'anthropic' ? asOpenAi(sent) : sent;
  const messages: Message[] = (body.messages ?? []).map(
    ({ content, tool_calls, tool_name, ...rest }: SeenRequest['body']) => ({
      ...rest,
      content: Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? ''),
      ...(tool_name && { name: tool_name }),
      ...(tool_calls && {
        tool_calls: tool_calls.map(({ id, function: { name, arguments: given } }: SeenRequest['body']) => ({
          id,
          name,
          arguments: api === 'openai' ? JSON.parse(given) : given,
        })),
      }),
    }),
  );
  const format = body.response_format?.json_schema;
  return {
    api,
    path: req.url!,
    model: body.model ?? /\/models\/(.*):/.exec(req.url!)?.[1],
    messages,
    tools: body.tools?.map((tool: { function: Tool }) => tool.function),
    text: messages.map((message) => message.content).join('\n\n'),
    schema: format?.schema ?? (typeof body.format === 'object' ? body.format : undefined),
    schemaName: format?.name,
    body: sent,
    headers: req.headers,
    at: Date.now(),
    aborted: false,
  };
}

/** A loopback server that speaks OpenAI's, Anthropic's and Ollama's protocols, and answers as its script says. */
export async function startModelServer(script?: Script): Promise<ModelServer> {
  const sentence = sentences();
  const lacks = (model: string) => server.models?.includes(model) === false;
  const badKey = ({ headers }: IncomingMessage) =>
    server.key !== undefined &&
    headers.authorization !== `Bearer ${server.key}` &&
    ![headers['api-key'], headers['x-api-key']].includes(server.key);

  /** A request that has stepped down to no schema still expects JSON: by its prompt, or by an earlier try. */
  function expectedSchema({ schema, text }: SeenRequest) {
    if (schema || !text.includes('JSON')) return schema;
    return schemaInPrompt(text) ?? server.requests.find((seen) => seen.schema && text.startsWith(seen.text))?.schema;
  }

  function compose(request: SeenRequest, json: object | undefined, say: () => string) {
    if (request.tools && !json) return 'Ready.';
    const schema = expectedSchema(request);
    return schema || json ? JSON.stringify({ ...(schema && (sample(schema, say) as object)), ...json }) : say();
  }

  async function chat(req: IncomingMessage, res: ServerResponse, request: SeenRequest) {
    server.requests.push(request);
    res.on('close', () => {
      request.endedAt ??= Date.now();
      request.aborted = !res.writableEnded;
    });
    const denied = badKey(req) ? 'bad_key' : lacks(request.model) ? 'retired_model' : undefined;
    const problem = request.api === 'anthropic' && anthropicProblem(request);
    if (problem)
      return sendJson(res, 400, { type: 'error', error: { type: 'invalid_request_error', message: problem } });
    const { refuseTools } = server;
    if (!denied && request.tools && (Array.isArray(refuseTools) ? refuseTools.includes(request.model) : refuseTools)) {
      const message = `${request.model} does not support tools`;
      return sendJson(res, 400, { error: request.api === 'ollama' ? message : { message } });
    }
    const reply: Reply = denied ? { fault: denied } : ((await server.script?.(request)) ?? {});
    if (reply.delayMs) {
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, reply.delayMs);
        res.on('close', () => resolve(clearTimeout(timer)));
      });
    }
    if (res.destroyed) return;
    for (const [name, value] of Object.entries(reply.headers ?? {})) res.setHeader(name, value);
    if (reply.raw) reply.raw(res);
    else if (reply.fault)
      sendFault(
        reply.fault,
        res,
        request,
        compose(request, reply.json, () => `BROKEN ${sentence()}`),
      );
    else
      sendGenerated(res, request, {
        ...reply,
        text: reply.text ?? (reply.toolCalls ? '' : compose(request, reply.json, sentence)),
      });
    if (res.writableEnded) request.endedAt ??= Date.now();
  }

  async function route(req: IncomingMessage, res: ServerResponse) {
    const path = req.url!.split('?')[0]!;
    const body = JSON.parse((await readText(req)) || '{}');
    const models = server.models ?? [];
    if (path.endsWith('/chat/completions')) return chat(req, res, see(req, 'openai', body));
    if (/\/v1\/messages$|awPredict$/.test(path)) return chat(req, res, see(req, 'anthropic', body));
    if (path === '/api/chat') return chat(req, res, see(req, 'ollama', body));
    if (badKey(req))
      return sendJson(res, 401, { error: { message: 'That key is not valid.', code: 'invalid_api_key' } });
    if (path.endsWith('/embeddings') || path === '/api/embed') {
      const seen = { ...see(req, path === '/api/embed' ? 'ollama' : 'openai', body), texts: [body.input].flat() };
      server.embeddings.push(seen);
      const reply = lacks(seen.model) ? { fault: 'retired_model' as const } : await server.embedScript?.(seen);
      return sendEmbeddings(res, seen, reply);
    }
    if (path.endsWith('/models'))
      return sendJson(res, 200, {
        object: 'list',
        data: models.map((id) => ({ id, object: 'model', context_length: server.listedContextTokens })),
      });
    if (path === '/api/version') return sendJson(res, 200, { version: '0.20.0' });
    if (path === '/api/tags') {
      const tagged = models.map((name) => (name.includes(':') ? name : `${name}:latest`));
      return sendJson(res, 200, {
        models: tagged.map((name) => ({ name, model: name, digest: Buffer.from(name).toString('hex') })),
      });
    }
    if (path !== '/api/show') return sendJson(res, 404, { error: `no route for ${path}` });
    if (lacks(body.model)) return sendJson(res, 404, { error: `model '${body.model}' not found` });
    sendJson(res, 200, {
      capabilities: ['completion'],
      model_info: { 'general.architecture': 'llama', 'llama.context_length': server.contextTokens },
    });
  }

  const http = createServer({ keepAliveTimeout: 60_000 }, (req, res) => {
    route(req, res).catch((error) => {
      if (res.headersSent) res.destroy();
      else sendJson(res, 500, { error: `The test's script threw: ${error}` });
    });
  });
  await new Promise<void>((resolve) => http.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, resolve));
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const server: ModelServer = {
    url,
    openaiUrl: `${url}/v1`,
    requests: [],
    embeddings: [],
    script,
    contextTokens: 131_072,
    close: () =>
      new Promise((resolve) => {
        http.close(() => resolve());
        http.closeAllConnections();
      }),
  };
  return server;
}
