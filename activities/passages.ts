import { estimateTokens, type Message } from '../domain/call';
import type { Provider } from '../domain/provider';
import { splitModelId } from '../domain/settings';
import type { Span } from '../domain/source';
import { fillPrompt } from '../sources/prompt';
import type { CallRequest } from './call-model';
import type { Services } from './dependencies';

const LEAST_ROOM = 200;

/** The request's messages, with the passages that matter most and fit the model's window. */
export async function withPassages(
  services: Services,
  provider: Provider,
  request: CallRequest,
): Promise<{ messages: Message[]; passages: Span[][] }> {
  const lookups = request.messages.flatMap(({ parts }) => parts.filter((part) => typeof part !== 'string'));
  const bare = fillPrompt(request.messages, [], () => '');
  if (lookups.length === 0) return { messages: bare, passages: [] };

  const { library, sources } = await services.corpora.get(request.debate);
  const used = estimateTokens(bare.map(({ content }) => content).join('\n\n')) + request.options.max_tokens;
  const room = Math.max(
    LEAST_ROOM,
    Math.min(request.passageTokens, (await windowOf(services, provider, request)) - used),
  );

  const passages: Span[][] = [];
  for (const { query, share } of lookups) {
    passages.push(await library.select(query, { tokens: Math.floor(room * share), exclude: passages.flat() }));
  }
  const textOf = (hash: string): string => sources.find(({ ref }) => ref.hash === hash)?.snapshot.text ?? '';
  return { messages: fillPrompt(request.messages, passages, textOf), passages };
}

async function windowOf({ checks }: Services, provider: Provider, { model, options }: CallRequest): Promise<number> {
  if (options.context_tokens) return options.context_tokens;
  const check = await checks.check(provider, splitModelId(model).model);
  return (check.ok && check.contextTokens) || Infinity;
}
