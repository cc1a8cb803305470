import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { Attempt } from './adapter';
import { argumentsOf, echoOf, shortId } from './tool-calls';

export function openaiMessages({ request: { model, messages }, plan }: Attempt): ChatCompletionMessageParam[] {
  const wireId = (id: string): string => (plan.shortIds && !/^[a-z\d]{9}$/i.test(id) ? shortId(id) : id);
  return messages.map(({ role, content, tool_calls, tool_call_id = '', name }) => {
    // OpenAI's own form has no name here, but Gemini needs it.
    if (role === 'tool') return { role, content, tool_call_id: wireId(tool_call_id), name };
    if (role !== 'assistant' || !tool_calls?.length) return { role, content };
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
