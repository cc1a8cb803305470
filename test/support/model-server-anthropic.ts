import type { ServerResponse } from 'node:http';
import type { SeenRequest } from './model-server';
import type { Generated, Usage } from './model-server-wire';

type Json = SeenRequest['body'];

const SIGNATURE = 'signed';
const STOPS: Record<string, string> = { stop: 'end_turn', length: 'max_tokens', content_filter: 'refusal' };

/** An Anthropic request's body in OpenAI's form, for scripts to read. */
export function asOpenAi({ system, messages, tools, output_config, ...rest }: Json): Json {
  const of = (type: string, blocks: Json[]) => blocks.filter((block) => block.type === type);
  const convert = ({ role, content }: Json) => {
    const results = of('tool_result', content).map((result) => ({
      role: 'tool',
      tool_call_id: result.tool_use_id,
      content: result.content,
    }));
    const calls = of('tool_use', content).map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
    const said = { role, content: of('text', content), ...(calls.length > 0 && { tool_calls: calls }) };
    return said.content.length + calls.length > 0 ? [...results, said] : results;
  };
  return {
    ...rest,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(convert)],
    tools: tools?.map(({ input_schema, ...tool }: Json) => ({ function: { ...tool, parameters: input_schema } })),
    response_format: { json_schema: output_config?.format },
  };
}

/** Why Anthropic's API would turn the request away, if it would. */
export function anthropicProblem({ body, headers, path }: SeenRequest): string | undefined {
  const blocks = body.messages.flatMap(({ content }: Json) => content);
  const calling = body.messages.findLast(({ role }: Json) => role === 'assistant')?.content ?? [];
  const onVertex = /awPredict$/.test(path);
  const rules: [broken: unknown, problem: string][] = [
    [
      onVertex ? !body.anthropic_version || body.model : !headers['anthropic-version'],
      'The version or the model is misplaced.',
    ],
    [!body.max_tokens, 'max_tokens: Field required'],
    ['seed' in body, 'seed: Extra inputs are not permitted'],
    [body.temperature > 1, 'temperature: range: 0..1'],
    [
      /"(m..imum|maxItems|m..Length)":/.test(JSON.stringify(body.output_config ?? {})),
      'output_config.format.schema: bounds are not supported',
    ],
    [blocks.some(({ type, text }: Json) => type === 'text' && !text.trim()), 'text content blocks must be non-empty'],
    [
      blocks.some(({ type, id }: Json) => type === 'tool_use' && !/^[\w-]+$/.test(id)),
      'tool_use.id: String should match pattern',
    ],
    [
      body.messages.some(({ role }: Json, nth: number) => role === body.messages[nth - 1]?.role),
      'tool_use ids were found without tool_result blocks immediately after',
    ],
    [
      calling.some(({ type, signature }: Json) => type === 'thinking' && signature !== SIGNATURE),
      'Invalid `signature` in `thinking` block',
    ],
  ];
  return rules.find(([broken]) => broken)?.[1];
}

export function sendAnthropic(res: ServerResponse, request: SeenRequest, reply: Generated, counts: Usage | null) {
  const { text, reasoning, toolCalls = [], finish = 'stop', refusal, stop } = reply;
  const { input = 0, output = 0, cached = 0, cache_write = 0 } = counts ?? {};
  const usage = {
    input_tokens: input - cached - cache_write,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: cache_write,
    output_tokens: output,
  };
  const content: Json[] = [
    ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: SIGNATURE }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...toolCalls.map(({ id, name, arguments: input }, nth) => ({
      type: 'tool_use',
      id: id ?? `toolu_${request.messages.length}_${nth}`,
      name,
      input,
    })),
  ];
  const stop_reason = refusal ? 'refusal' : toolCalls.length > 0 ? 'tool_use' : STOPS[finish];
  const message = { type: 'message', id: 'msg_1', role: 'assistant', content, stop_reason, usage };
  if (!request.body.stream)
    return res.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));

  const pieces = (block: Json): [start: Json, ...deltas: Json[]] => {
    if (block.type === 'text')
      return [
        { ...block, text: '' },
        { type: 'text_delta', text: block.text },
      ];
    if (block.type === 'tool_use')
      return [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      ];
    return [
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: block.thinking },
      { type: 'signature_delta', signature: SIGNATURE },
    ];
  };
  const events = [
    {
      type: 'message_start',
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...content
      .map(pieces)
      .flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ...(stop
      ? []
      : [
          { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: output } },
          { type: 'message_stop' },
        ]),
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  return stop === 'reset' ? res.write(body, () => res.destroy()) : res.end(body);
}
