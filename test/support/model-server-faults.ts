import type { ServerResponse } from 'node:http';
import type { FaultKind } from '../../domain/models/call';
import type { SeenRequest } from './model-server';
import { type Generated, sendGenerated, sendJson, tokenCap } from './model-server-wire';

/** `valid` is a reply that would pass validation, marked BROKEN: only the wire shows that it is no answer. */
type Send = (res: ServerResponse, request: SeenRequest, valid: string) => void;

const error =
  (status: number, code: string | number, message: string, headers?: Record<string, string>): Send =>
  (res, { api }) =>
    sendJson(res, status, { error: api === 'ollama' ? message : { message, code, param: null } }, headers);

const generated =
  (reply: (valid: string) => Generated): Send =>
  (res, request, valid) =>
    sendGenerated(res, request, reply(valid));

const atCap =
  (reply: (valid: string) => Generated): Send =>
  (res, request, valid) => {
    const usage = { input: Math.ceil(request.text.length / 4), output: Math.min(tokenCap(request), 1e6) };
    sendGenerated(res, request, { ...reply(valid), finish: 'length', usage });
  };

const byApi =
  (openai: Send, ollama: Send): Send =>
  (res, request, valid) =>
    (request.api === 'ollama' ? ollama : openai)(res, request, valid);

const html =
  (status: number): Send =>
  (res) =>
    res.writeHead(status, { 'content-type': 'text/html' }).end('<html><title>Gateway</title><p>Try later</p></html>');

const filtered = error(400, 'content_filter', 'The prompt was stopped by the content filter.');
const empty = generated(() => ({ text: '' }));

const errorMidStream: Send = (res, request, valid) => {
  const failure = { error: { code: 502, message: 'The upstream went away.' } };
  if (request.api === 'ollama' ? request.body.stream === false : !request.body.stream)
    return sendJson(res, 200, failure);
  const events =
    request.api === 'openai'
      ? [{ choices: [{ delta: { content: valid } }] }, failure].map((event) => `data: ${JSON.stringify(event)}\n\n`)
      : [{ message: { content: valid }, done: false }, { error: failure.error.message }].map(
          (line) => `${JSON.stringify(line)}\n`,
        );
  res.writeHead(200, { 'content-type': request.api === 'openai' ? 'text/event-stream' : 'application/x-ndjson' });
  res.end(events.join(''));
};

const faults = {
  rate_limit: ['rate_limited', error(429, 'rate_limit_exceeded', 'Too many requests.', { 'retry-after': '1' })],
  long_wait: ['long_wait', error(429, 'rate_limit_exceeded', 'Come back tomorrow.', { 'retry-after': '86400' })],
  no_money: [
    'billing',
    byApi(error(429, 'insufficient_quota', 'Your credit is used up.'), error(402, '', 'Your credit is used up.')),
  ],
  bad_key: ['auth', error(401, 'invalid_api_key', 'That key is not valid.')],
  overload: ['overloaded', error(503, 'overloaded_error', 'The server is busy.')],
  server_error: ['overloaded', error(500, 'server_error', 'Something went wrong.')],
  retired_model: ['model_missing', error(404, 'model_not_found', 'That model was not found.')],
  context_overflow: ['too_large', error(400, 'context_length_exceeded', 'The input exceeds the context length.')],
  content_filter: ['filtered', filtered],
  filtered_output: [
    'filtered',
    byApi(
      generated((text) => ({ text, finish: 'content_filter' })),
      filtered,
    ),
  ],
  // Ollama has no field for a refusal, so there it arrives as `filtered`.
  refusal: [
    'refused',
    byApi(
      generated(() => ({ text: '', refusal: 'BROKEN: I will not help with that.' })),
      filtered,
    ),
  ],
  error_in_200: ['overloaded', error(200, 502, 'The upstream is down.')],
  error_mid_stream: ['overloaded', errorMidStream],
  html_page: ['bad_response', html(200)],
  html_error: ['overloaded', html(502)],
  cut_off: ['cut_off', atCap((text) => ({ text }))],
  all_thinking: ['thought_too_long', atCap(() => ({ text: '', reasoning: 'BROKEN: let me think about' }))],
  empty: ['empty', empty],
  whitespace_loop: ['looping', atCap(() => ({ text: `{"BROKEN":${' \n'.repeat(200)}` }))],
  // Any text is a good free-text reply, so a request that expects no JSON gets an empty one.
  invalid_json: [
    'unreadable',
    (res, request, valid) => sendGenerated(res, request, { text: valid.startsWith('{') ? '{"BROKEN": yes, no}' : '' }),
  ],
  wrong_shape: [
    'unreadable',
    (res, request, valid) => sendGenerated(res, request, { text: valid.startsWith('{') ? '{"note":"BROKEN"}' : '' }),
  ],
  reset: ['network', generated((text) => ({ text, stop: 'reset' }))],
  closed_early: ['bad_response', generated((text) => ({ text, stop: 'close' }))],
  // Lasts until the client gives up, so set a short timeout.
  hang: ['timeout', () => undefined],
} satisfies Record<string, [FaultKind, Send]>;

export type FaultName = keyof typeof faults;
export const FAULTS = Object.keys(faults) as FaultName[];

/** The kind of fault that an adapter reports for it, on a request for JSON. */
export const kindOf = (name: FaultName, api: SeenRequest['api'] = 'openai'): FaultKind =>
  name === 'refusal' && api === 'ollama' ? 'filtered' : faults[name][0];

export const sendFault = (name: FaultName, ...rest: Parameters<Send>) => faults[name][1](...rest);
