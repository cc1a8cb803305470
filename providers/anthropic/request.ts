import type Anthropic from '@anthropic-ai/sdk';
import type { Message } from '../../domain/models/call';
import type { Attempt } from '../adapter';
import { CACHE_CONTROL, markedParts, type TextPart } from '../cache-mark';
import { argumentsOf, echoOf, functionTools, shortId } from '../replies/tool-calls';

const MIN_THINKING_BUDGET = 1024;

/** Another provider's ID may have characters that Anthropic does not take. */
const wireId = (id: string): string => (/^[\w-]+$/.test(id) ? id : shortId(id));

function blocksOf(message: Message, text: TextPart[], model: string): Anthropic.ContentBlockParam[] {
  const { role, content, tool_calls = [], tool_call_id = '' } = message;
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: wireId(tool_call_id), content }];
  const thinking = (echoOf(tool_calls[0], model).message?.thinking_blocks ?? []) as Anthropic.ContentBlockParam[];
  const calls = tool_calls.map((call): Anthropic.ToolUseBlockParam => ({
    type: 'tool_use',
    id: wireId(call.id),
    name: call.name,
    input: argumentsOf(call),
  }));
  return [...thinking, ...text, ...calls];
}

function conversation({ request, plan }: Attempt): Pick<Anthropic.MessageCreateParams, 'system' | 'messages'> {
  const system: TextPart[] = [];
  const messages: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = [];
  request.messages.forEach((message, nth) => {
    const plain: TextPart[] = message.content.trim() ? [{ type: 'text', text: message.content }] : [];
    const text = (plan.cacheMarks && markedParts(request, nth, CACHE_CONTROL)) || plain;
    if (message.role === 'system') return void system.push(...text);

    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, text, request.model);
    // The results of parallel calls must come in one message.
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  });
  return { ...(system.length > 0 && { system }), messages };
}

function thinking({ plan: { think, adaptive }, request }: Attempt): Anthropic.ThinkingConfigParam | undefined {
  if (think === undefined) return undefined;
  if (think === false) return { type: 'disabled' };
  // Thinking that is not displayed would count as silence.
  if (adaptive) return { type: 'adaptive', display: 'summarized' };
  const cap = request.options.max_tokens;
  // A budget must be under the cap. A refusal would turn thinking off for the seats that have room, too.
  if (cap <= MIN_THINKING_BUDGET) return undefined;
  return { type: 'enabled', budget_tokens: Math.max(MIN_THINKING_BUDGET, cap >> 1) };
}

export function anthropicRequest(attempt: Attempt): Anthropic.MessageCreateParams {
  const { plan, request } = attempt;
  const format = plan.schema && { type: 'json_schema' as const, schema: plan.schema };
  const effort = plan.adaptive && typeof plan.think === 'string' ? plan.think : undefined;
  const { temperature } = plan.sampling;
  return {
    model: request.model,
    max_tokens: request.options.max_tokens,
    ...conversation(attempt),
    ...plan.sampling,
    // Anthropic's range ends at 1, where OpenAI's ends at 2.
    ...(temperature !== undefined && { temperature: Math.min(temperature, 1) }),
    thinking: thinking(attempt),
    ...((format || effort) && { output_config: { format, effort } }),
    tools: functionTools(request.tools)?.map(({ function: { name, description, parameters } }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    })),
    stream: plan.stream,
  };
}
