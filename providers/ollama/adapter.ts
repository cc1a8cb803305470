import type { ChatRequest, Message as OllamaMessage } from 'ollama';
import { z } from 'zod';
import type { Provider } from '../../domain/models/provider';
import type { Adapter, Attempt } from '../adapter';
import { requireReached } from '../check';
import { classify } from '../errors/classify';
import { requireFit, wasCut } from '../context-window';
import { shownUrl } from '../keys/credentials';
import { type PartialReply, extend } from '../replies/partial-reply';
import { readEmbeddings } from '../embeddings';
import { Failure } from '../errors/failure';
import { type Connection, type Transport, lookUp, withTransport } from '../http/transport';
import type { ModelRequest } from '../model';
import { isSameModel, ollamaClient, withCheckedLines } from './client';
import { tokenCount, toolCallsSchema } from '../openai/chunk';
import { hitCap } from '../replies/read-reply';
import { argumentsOf, echoOf, extendCalls, functionTools } from '../replies/tool-calls';

/** A model's full window can need more memory than its weights. */
const MAX_DEFAULT_WINDOW = 16_384;

interface Windows {
  /** Ollama lowers any larger `num_ctx` to this. */
  trained: number;
  usual: number;
}

const recordSchema = z.object({
  error: z.unknown().optional(),
  message: z
    .object({ content: z.string().optional(), thinking: z.string().optional(), tool_calls: toolCallsSchema })
    .nullish(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: tokenCount,
  eval_count: tokenCount,
});

const hostOf = (provider: Provider): string => shownUrl(provider.base_url).replace(/\/(v1|api)$/, '');

function show(to: Connection, model: string): Promise<Windows | Failure> {
  return lookUp(to, async (transport) => {
    const { model_info, parameters } = await ollamaClient(hostOf(to.provider), transport.fetch).show({ model });
    const length = Object.entries(model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
    const trained = Number(length) || Infinity;
    const chosenInModelfile = Number(/^num_ctx\s+(\d+)/m.exec(parameters ?? '')?.[1]);
    return { trained, usual: Math.min(trained, chosenInModelfile || MAX_DEFAULT_WINDOW) };
  });
}

function absorb(draft: PartialReply, json: unknown): boolean {
  const { error, message, done, done_reason, prompt_eval_count, eval_count } = recordSchema.parse(json);
  if (error) throw classify(error);
  if (done) {
    draft.finish = done_reason || 'stop';
    draft.tokens = { input: prompt_eval_count ?? null, output: eval_count ?? null };
  }
  const wrote = extend(draft, message?.content, message?.thinking);
  if (message?.thinking) draft.echo.thinking = draft.reasoning;
  const called = (message?.tool_calls ?? []).map((call) => extendCalls(draft, call));
  return wrote || called.includes(true);
}

function ollamaMessages({ model, messages }: ModelRequest): OllamaMessage[] {
  return messages.map(({ role, content, tool_calls, tool_call_id, name }) => ({
    ...echoOf(tool_calls?.[0], model).message,
    role,
    content,
    tool_calls: tool_calls?.map((call) => ({
      id: call.id,
      function: { name: call.name, arguments: argumentsOf(call) },
    })),
    tool_call_id,
    tool_name: name,
  }));
}

async function chat(provider: Provider, transport: Transport, attempt: Attempt, window: number): Promise<void> {
  const { request, plan, draft } = attempt;
  const body: ChatRequest & { truncate: false; shift: false } = {
    model: request.model,
    messages: ollamaMessages(request),
    tools: functionTools(request.tools),
    format: plan.schema ?? (plan.rung && 'json'),
    think: plan.think,
    keep_alive: keepAlive(request.options.keep_alive),
    options: { ...plan.sampling, num_predict: request.options.max_tokens, num_ctx: window },
    truncate: false,
    shift: false,
  };
  if (!plan.stream) {
    absorb(draft, await ollamaClient(hostOf(provider), transport.fetch).chat({ ...body, stream: false }));
    return;
  }
  const records = await ollamaClient(hostOf(provider), withCheckedLines(transport.fetch)).chat({
    ...body,
    stream: true,
  });
  try {
    for await (const record of records) if (absorb(draft, record)) attempt.heard(transport);
  } catch (error) {
    // Ollama ends a loop with no last record, and the SDK throws on that. The reader can tell what happened.
    if (!/^Did not receive done/.test((error as Error).message)) throw error;
  }
}

/** Ollama takes a number as seconds, and refuses the same number as a string. */
const keepAlive = (value?: string | number): string | number | undefined =>
  typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;

export function createOllamaAdapter(): Adapter {
  // Remembered, because a change of window makes Ollama load the model again.
  const known = new Map<string, Windows>();

  async function windowsOf(to: Connection, model: string): Promise<Windows> {
    const key = `${hostOf(to.provider)} ${model}`;
    const windows = known.get(key) ?? (await show(to, model));
    if (windows instanceof Failure) return { trained: Infinity, usual: MAX_DEFAULT_WINDOW };
    known.set(key, windows);
    return windows;
  }

  return {
    async send(to, attempt) {
      const { request, draft } = attempt;
      const { trained, usual } = await windowsOf(to, request.model);
      const window = Math.min(request.options.context_tokens ?? usual, trained);
      requireFit(request.messages, window);
      await withTransport(to, request.silenceMs, (transport) => chat(to.provider, transport, attempt, window));

      // An older Ollama does not know `truncate`.
      if (wasCut(request.messages, draft, window)) {
        throw new Failure('too_large', `Ollama cut the prompt to fit a context window of ${window} tokens.`);
      }
      const { input, output } = draft.tokens;
      if (hitCap(draft) && input && output && output < request.options.max_tokens && input + output >= window - 1) {
        throw new Failure('too_large', `The prompt and the reply filled the context window of ${window} tokens.`);
      }
    },

    embed: (to, { model, texts, silenceMs }) =>
      withTransport(to, silenceMs, async (transport) => {
        const response = await ollamaClient(hostOf(to.provider), transport.fetch).embed({ model, input: texts });
        return readEmbeddings(response, texts.length);
      }),

    async check(to, model) {
      const [windows, digest] = await Promise.all([
        show(to, model),
        lookUp(to, async (transport) => {
          const { models } = await ollamaClient(hostOf(to.provider), transport.fetch).list();
          return models.find(({ name }) => isSameModel(name, model))?.digest;
        }),
      ]);
      const found = typeof digest === 'string' ? { digest } : {};
      if (!(windows instanceof Failure)) return { ...found, contextTokens: windows.usual };
      requireReached(windows);
      // A 404 from a gateway with no /api/show says nothing of the model, unless its list lacks the model too.
      const denied =
        digest === undefined || windows.message.includes(`'${model}`) || windows.message.includes(`"${model}`);
      if (windows.kind === 'model_missing' && denied) throw windows;
      return found;
    },
  };
}
