import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Say } from '../../client/project';
import { listProtocols, type ProtocolSummary } from '../../client/protocols';
import type { Stores } from '../../client/stores';
import type { App } from '../app';
import { replyTo, type Replied } from '../chat/reply';
import { chatRequestSchema, completionSchema, MODEL_PREFIX, modelSchema, type Completion } from '../chat/schemas';
import { ChunkStream } from '../chat/stream';
import { chatRefusals, HttpError, refusalOf } from '../errors';
import type { LiveProject } from '../../client/live-project';
import { idempotencyKeySchema } from '../schemas';
import { untilGone } from '../waiting';

const MAX_OPEN_REQUESTS = 200;

type Head = Pick<Completion, 'id' | 'created' | 'model'>;

const seconds = (): number => Math.floor(Date.now() / 1000);

function completionOf(head: Head, { content, usage, debate, ask }: Replied): Completion {
  const { input_tokens: input, output_tokens: output, known } = usage;
  return {
    ...head,
    object: 'chat.completion',
    choices: [
      { index: 0, message: { role: 'assistant', content, refusal: null }, logprobs: null, finish_reason: 'stop' },
    ],
    usage:
      input === null || output === null
        ? null
        : {
            prompt_tokens: input,
            completion_tokens: output,
            total_tokens: input + output,
            prompt_tokens_details: { cached_tokens: known.cached_tokens ?? 0 },
          },
    moot: { debate, ask },
  };
}

/** Each protocol as a model, on OpenAI's wire. */
export function chatRoutes(app: App, stores: Stores, live: LiveProject, say: Say): void {
  const created = seconds();
  let open = 0;

  const modelOf = ({ name, description }: ProtocolSummary): z.infer<typeof modelSchema> => ({
    id: MODEL_PREFIX + name,
    object: 'model',
    created,
    owned_by: 'moot',
    description,
  });

  async function protocolOf(model: string): Promise<ProtocolSummary> {
    const all = await listProtocols(live.current);
    const found = all.find(({ name }) => MODEL_PREFIX + name === model);
    if (found) return found;
    const choices = all.map(({ name }) => MODEL_PREFIX + name).join(', ');
    throw new HttpError(
      404,
      `There is no model called ${JSON.stringify(model)}. Choose from ${choices}.`,
      'model_not_found',
    );
  }

  app.get(
    '/v1/models',
    {
      config: { needs: 'token' },
      schema: {
        operationId: 'listModels',
        summary: "The protocols, as models in OpenAI's format",
        response: {
          200: z.object({ object: z.literal('list'), data: z.array(modelSchema) }).describe('One for each protocol.'),
          ...chatRefusals(),
        },
      },
    },
    async () => ({ object: 'list' as const, data: (await listProtocols(live.current)).map(modelOf) }),
  );

  // Some clients escape the slash in a model's name, and some do not.
  app.get(
    '/v1/models/*',
    { config: { needs: 'token' }, schema: { hide: true, params: z.object({ '*': z.string() }) } },
    async ({ params }) => modelOf(await protocolOf(params['*'])),
  );

  app.post(
    '/v1/chat/completions',
    {
      config: { needs: ['start', 'read'] },
      schema: {
        operationId: 'createChatCompletion',
        summary: "Hold a debate, or ask about one, in OpenAI's format",
        headers: z.object({ 'idempotency-key': idempotencyKeySchema }),
        body: chatRequestSchema,
        response: {
          200: {
            description: 'The result, or with `stream` its chunks.',
            content: { 'application/json': { schema: completionSchema }, 'text/event-stream': { schema: z.unknown() } },
          },
          ...chatRefusals(404, 409, 413, 415, 502),
        },
      },
    },
    async (request, reply) => {
      const { caller, body, headers } = request;
      const protocol = await protocolOf(body.model);
      if (open >= MAX_OPEN_REQUESTS) throw new HttpError(429, `${MAX_OPEN_REQUESTS} completions are open already.`);
      const head = { id: `chatcmpl-${randomUUID()}`, created: seconds(), model: body.model };
      const stream = body.stream
        ? new ChunkStream(reply, head, Boolean(body.stream_options?.include_usage))
        : undefined;
      const follow = { signal: untilGone(reply), onEvent: stream?.onEvent };
      const retried = Number(request.raw.headers['x-stainless-retry-count']) > 0;
      const chat = { stores, live, say, caller, body, protocol, key: headers['idempotency-key'], retried, follow };
      open += 1;
      try {
        const completion = completionOf(head, await replyTo(chat));
        if (!stream) return completion;
        stream.finish(completion);
      } catch (error) {
        if (!stream?.fail(() => refusalOf(error, request, say).body)) throw error;
      } finally {
        open -= 1;
      }
      return reply;
    },
  );
}
