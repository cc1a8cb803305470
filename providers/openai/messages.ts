import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { Provider } from '../../domain/models/provider';
import type { Attempt } from '../adapter';
import { cachingOf, markedParts } from '../cache-mark';
import { argumentsOf, echoOf, shortId } from '../replies/tool-calls';

const NO_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
const BRIDGE = { role: 'assistant', content: 'I have the results.' } as const;

export function openaiMessages(provider: Provider, { request, plan }: Attempt): ChatCompletionMessageParam[] {
  const { model, messages } = request;
  const mark = plan.cacheMarks ? cachingOf(provider, model).mark : undefined;
  const wireId = (id: string): string => (plan.shortIds && !/^[a-z\d]{9}$/i.test(id) ? shortId(id) : id);
  const converted = messages.map(
    ({ role, content, tool_calls, tool_call_id = '', name }, nth): ChatCompletionMessageParam & { name?: string } => {
      // OpenAI's own form has no name here, but Gemini needs it.
      if (role === 'tool') return { role, content, tool_call_id: wireId(tool_call_id), name };
      if (role !== 'assistant' || !tool_calls?.length)
        return { role, content: (mark && markedParts(request, nth, mark)) ?? content };
      return {
        ...echoOf(tool_calls[0], model).message,
        role,
        content: content || null,
        tool_calls: tool_calls.map((call) => ({
          ...(plan.signCalls && call === tool_calls[0] && NO_SIGNATURE),
          ...echoOf(call, model).call,
          id: wireId(call.id),
          type: 'function',
          function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
        })),
      };
    },
  );
  const needsBridge = (nth: number): boolean =>
    plan.bridgeTools && messages[nth]?.role === 'user' && messages[nth - 1]?.role === 'tool';
  return converted.flatMap((message, nth) => (needsBridge(nth) ? [BRIDGE, message] : [message]));
}
