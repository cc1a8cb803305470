import type { ServerResponse } from 'node:http';
import type { SeenRequest } from './model-server';

export interface Generated {
  text: string;
  reasoning?: string;
  refusal?: string;
  finish?: string;
  usage?: { input: number; output: number } | null;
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

function usageOf(request: SeenRequest, { text, reasoning = '', usage }: Generated) {
  if (usage !== undefined) return usage;
  const output = Math.min(Math.ceil((text.length + reasoning.length) / 4), tokenCap(request));
  return { input: Math.ceil(request.text.length / 4), output };
}

function openaiWire(request: SeenRequest, reply: Generated): [type: string, body: string] {
  const { text, reasoning, refusal, finish = 'stop', stop } = reply;
  const counts = usageOf(request, reply);
  const usage = counts
    ? { prompt_tokens: counts.input, completion_tokens: counts.output, total_tokens: counts.input + counts.output }
    : undefined;
  const head = { id: 'chatcmpl-1', created: 1, model: request.model };
  if (!request.body.stream) {
    const message = { role: 'assistant', content: refusal ? null : text, reasoning_content: reasoning, refusal };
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
  const line = (message: object, rest: object = { done: false }) =>
    `${JSON.stringify({ model: request.model, message: { role: 'assistant', content: '', ...message }, ...rest })}\n`;
  const done = stop
    ? undefined
    : { done: true, done_reason: finish, prompt_eval_count: usage?.input, eval_count: usage?.output };
  if (request.body.stream === false) return ['application/json', line({ content: text, thinking: reasoning }, done)];
  const lines = [
    ...halves(reasoning).map((thinking) => line({ thinking })),
    ...halves(text).map((content) => line({ content })),
    done ? line({}, done) : '',
  ];
  return ['application/x-ndjson', lines.join('')];
}

/** Writes a reply in the form that the request asked for. */
export function sendGenerated(res: ServerResponse, request: SeenRequest, reply: Generated) {
  const [type, body] = (request.api === 'openai' ? openaiWire : ollamaWire)(request, reply);
  res.writeHead(200, { 'content-type': type });
  if (reply.stop === 'reset') res.write(body, () => res.destroy());
  else res.end(body);
}
