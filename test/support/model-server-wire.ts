import type { ServerResponse } from 'node:http';
import type { SeenRequest } from './model-server';
import { sendAnthropic } from './model-server-anthropic';

export interface Usage {
  input: number;
  output: number;
  cached?: number;
  cache_write?: number;
  /** Thinking that shows only in the total, as Gemini's does. */
  unseen?: number;
}

export interface ScriptedCall {
  name: string;
  /** A string goes on the wire as it is, so it can be broken JSON. */
  arguments: unknown;
  id?: string;
}

export interface Generated {
  text: string;
  toolCalls?: ScriptedCall[];
  reasoning?: string;
  refusal?: string;
  finish?: string;
  usage?: Usage | null;
  /** Stop after the text, with no finish reason: by breaking the socket, or by closing the body cleanly. */
  stop?: 'reset' | 'close';
}

export function sendJson(res: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function tokenCap({ body }: SeenRequest): number {
  return body.max_tokens ?? body.max_completion_tokens ?? body.options?.num_predict ?? Infinity;
}

const halves = (text = '') => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

function usageOf(request: SeenRequest, { text, reasoning = '', toolCalls, usage }: Generated): Usage | null {
  if (usage !== undefined) return usage;
  const written = text + reasoning + (toolCalls ? JSON.stringify(toolCalls) : '');
  const output = Math.min(Math.ceil(written.length / 4), tokenCap(request));
  return { input: Math.ceil(request.text.length / 4), output };
}

function openaiWire(request: SeenRequest, reply: Generated): [type: string, body: string] {
  const calls = reply.toolCalls?.map(({ id, name, arguments: given }, nth) => ({
    id: id ?? `call_${request.messages.length}_${nth}`,
    type: 'function',
    function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
  }));
  const { text, reasoning, refusal, finish = calls?.length ? 'tool_calls' : 'stop', stop } = reply;
  const counts = usageOf(request, reply);
  const usage = counts
    ? {
        prompt_tokens: counts.input,
        completion_tokens: counts.output,
        total_tokens: counts.input + counts.output + (counts.unseen ?? 0),
        prompt_tokens_details: counts.cached && { cached_tokens: counts.cached },
      }
    : undefined;
  const head = { id: 'chatcmpl-1', created: 1, model: request.model };
  if (!request.body.stream) {
    const message = {
      role: 'assistant',
      content: refusal ? null : text,
      reasoning_content: reasoning,
      refusal,
      tool_calls: calls,
    };
    const choices = [{ index: 0, message, finish_reason: finish }];
    const whole = JSON.stringify({ ...head, object: 'chat.completion', choices, usage });
    return ['application/json', stop ? whole.slice(0, -10) : whole];
  }
  const event = (fields: object) =>
    `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...fields })}\n\n`;
  const delta = (delta: object, finish_reason: string | null = null) =>
    event({ choices: [{ index: 0, delta, finish_reason }] });
  const events = [
    delta({ role: 'assistant', refusal }),
    ...halves(reasoning).map((part) => delta({ reasoning_content: part })),
    ...halves(text).map((part) => delta({ content: part })),
    ...(calls ?? []).flatMap((call, index) => [
      delta({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] }),
      ...halves(call.function.arguments).map((part) =>
        delta({ tool_calls: [{ index, function: { arguments: part } }] }),
      ),
    ]),
  ];
  if (!stop) {
    events.push(delta({}, finish));
    if (usage && request.body.stream_options?.include_usage) events.push(event({ choices: [], usage }));
    events.push('data: [DONE]\n\n');
  }
  return ['text/event-stream', events.join('')];
}

function ollamaWire(request: SeenRequest, reply: Generated): [type: string, body: string] {
  const { text, reasoning, finish = 'stop', stop } = reply;
  const usage = usageOf(request, reply);
  const calls = reply.toolCalls?.map(({ id, ...call }, index) => ({ id, function: { index, ...call } }));
  const line = (message: object, rest: object = { done: false }) =>
    `${JSON.stringify({ model: request.model, message: { role: 'assistant', content: '', ...message }, ...rest })}\n`;
  const done = stop
    ? undefined
    : { done: true, done_reason: finish, prompt_eval_count: usage?.input, eval_count: usage?.output };
  if (request.body.stream === false)
    return ['application/json', line({ content: text, thinking: reasoning, tool_calls: calls }, done)];
  const lines = [
    ...halves(reasoning).map((thinking) => line({ thinking })),
    ...halves(text).map((content) => line({ content })),
    ...(calls ?? []).map((call) => line({ tool_calls: [call] })),
    done ? line({}, done) : '',
  ];
  return ['application/x-ndjson', lines.join('')];
}

/** Writes a reply in the form that the request asked for. */
export function sendGenerated(res: ServerResponse, request: SeenRequest, reply: Generated) {
  if (request.api === 'anthropic') return void sendAnthropic(res, request, reply, usageOf(request, reply));
  const [type, body] = (request.api === 'openai' ? openaiWire : ollamaWire)(request, reply);
  res.writeHead(200, { 'content-type': type });
  if (reply.stop === 'reset') res.write(body, () => res.destroy());
  else res.end(body);
}
