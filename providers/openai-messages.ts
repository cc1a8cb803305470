import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { Provider } from '../domain/models/provider';
import type { Attempt } from './adapter';
import { CACHE_CONTROL, markedParts } from './cache-mark';
import { argumentsOf, echoOf, shortId } from './tool-calls';

/** Other models cache a prefix unasked. */
function cacheMark({ base_url }: Provider, model: string): object | undefined {
  const { hostname } = new URL(base_url);
  if (hostname === 'openrouter.ai' && model.includes('anthropic/')) return CACHE_CONTROL;
  const hasBreakpoints = hostname === 'api.openai.com' && /^gpt-(5\.([6-9]|\d\d)|[6-9])/.test(model);
  return hasBreakpoints ? { prompt_cache_breakpoint: { mode: 'explicit' } } : undefined;
}

export function openaiMessages(provider: Provider, { request, plan }: Attempt): ChatCompletionMessageParam[] {
  const { model, messages } = request;
  const mark = plan.cacheMarks ? cacheMark(provider, model) : undefined;
  const wireId = (id: string): string => (plan.shortIds && !/^[a-z\d]{9}$/i.test(id) ? shortId(id) : id);
  return messages.map(({ role, content, tool_calls, tool_call_id = '', name }, nth) => {
    // OpenAI's own form has no name here, but Gemini needs it.
    if (role === 'tool') return { role, content, tool_call_id: wireId(tool_call_id), name };
    if (role !== 'assistant' || !tool_calls?.length)
      return { role, content: (mark && markedParts(request, nth, mark)) ?? content };
    return {
      ...echoOf(tool_calls[0], model).message,
      role,
      content: content || null,
      tool_calls: tool_calls.map((call) => ({
        ...echoOf(call, model).call,
        id: wireId(call.id),
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
      })),
    };
  });
}
