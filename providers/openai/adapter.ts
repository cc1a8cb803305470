import { APIError } from 'openai';
import type { ChatCompletionCreateParamsBase } from 'openai/resources/chat/completions';
import { isObject } from '../../domain/text/json';
import type { Provider } from '../../domain/models/provider';
import type { Adapter, Attempt } from '../adapter';
import { classify } from '../errors/classify';
import { requireFit } from '../context-window';
import { readEmbeddings } from '../embeddings';
import { Failure } from '../errors/failure';
import { type Connection, type Transport, withTransport } from '../http/transport';
import { requireUncut } from '../ollama/v1';
import { checkOpenAi } from './check';
import { absorb } from './chunk';
import { onAzureV1, openaiClient } from './client';
import { openaiMessages } from './messages';
import { functionTools } from '../replies/tool-calls';

function responseFormat({ plan, request }: Attempt): ChatCompletionCreateParamsBase['response_format'] {
  if (!plan.schema) return plan.rung && { type: 'json_object' };
  const name = request.format?.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'reply';
  return { type: 'json_schema', json_schema: { name, strict: true, schema: plan.schema } };
}

/** Holds only what was set, since some providers reject a field that they do not know. */
function requestBody(provider: Provider, attempt: Attempt): ChatCompletionCreateParamsBase {
  const { plan, request } = attempt;
  return {
    model: request.model,
    messages: openaiMessages(provider, attempt),
    tools: functionTools(request.tools),
    [plan.capName]: request.options.max_tokens,
    ...plan.sampling,
    reasoning_effort: plan.think === true ? 'medium' : plan.think === false ? 'none' : plan.think,
    response_format: responseFormat(attempt),
    ...(plan.stream && { stream: true }),
    ...(plan.streamUsage && { stream_options: { include_usage: true } }),
    ...(provider.require_parameters && { provider: { require_parameters: true } }),
  };
}

async function* chunks(given: Provider, transport: Transport, attempt: Attempt): AsyncGenerator<unknown> {
  const asked = { provider: given, model: attempt.request.model };
  const { provider, model } = attempt.plan.azureV1 && given.type === 'azure' ? onAzureV1(given, asked.model) : asked;
  const client = openaiClient(provider, transport, model);
  const pending = client.chat.completions.create({ ...requestBody(provider, attempt), model });
  const response = await pending.asResponse();
  // Asked to stream, some servers send one JSON body anyway, which the SDK would read as an empty stream.
  if (!attempt.plan.stream || response.headers.get('content-type')?.includes('application/json')) {
    return yield await response.json();
  }
  try {
    yield* (await pending) as AsyncIterable<unknown>;
  } catch (error) {
    throw error instanceof APIError ? classify(error.error) : error;
  }
}

async function send(to: Connection, attempt: Attempt): Promise<void> {
  const { request, draft } = attempt;
  requireFit(request.messages, request.options.context_tokens);
  let isOllama = false;
  try {
    await withTransport(to, request.silenceMs, async (transport) => {
      for await (const chunk of chunks(to.provider, transport, attempt)) {
        if (absorb(draft, chunk)) attempt.heard(transport);
        isOllama ||= isObject(chunk) && chunk.system_fingerprint === 'fp_ollama';
      }
    });
  } catch (error) {
    // After the finish reason only the token counts are lost, and the answer is paid for.
    const lineDropped = error instanceof Failure && (error.kind === 'network' || error.kind === 'timeout');
    if (!lineDropped || !draft.finish) throw error;
  }
  if (isOllama) await requireUncut(to, request, draft);
}

const embed: Adapter['embed'] = (to, { model, texts, silenceMs }) =>
  withTransport(to, silenceMs, async (transport) => {
    // Left to itself the SDK asks for base64, which not every server has.
    const body = { model, input: texts, encoding_format: 'float' as const };
    const response = await openaiClient(to.provider, transport, model).embeddings.create(body).asResponse();
    return readEmbeddings(await response.json(), texts.length);
  });

export const openaiAdapter: Adapter = { send, embed, check: checkOpenAi };
