import { setTimeout as sleep } from 'node:timers/promises';
import { ArchiveUnavailableError } from '../archive/archive';
import { estimateTokens, type Message } from '../domain/models/call';
import { windowOf } from '../domain/models/facts';
import type { Provider } from '../domain/models/provider';
import { splitModelId } from '../domain/config/settings';
import type { Span } from '../domain/evidence/source';
import { fillPrompt } from '../sources/prompt';
import { renderPassages } from '../sources/render';
import type { CallRequest } from './call-model';
import type { Corpus } from './corpora';
import type { Services } from './dependencies';

const MIN_ROOM = 200;
/**
 * In a tight window the room for passages shrinks as a debate grows. So the first lookup begins with a part that is
 * sized by the window alone: it is the same in every round, and a provider can cache it.
 */
const STEADY_SHARE = 0.5;
const ARCHIVE_RETRY_MS = 1000;

/** The request's messages, with the passages that matter most and fit the model's window. */
export async function withPassages(
  services: Services,
  provider: Provider,
  request: CallRequest,
  signal: AbortSignal,
): Promise<{ messages: Message[]; passages: Span[][] }> {
  const lookups = request.messages.flatMap(({ parts }) => parts.filter((part) => typeof part !== 'string'));
  const bare = fillPrompt(request.messages, [], () => '');
  if (lookups.length === 0) return { messages: bare, passages: [] };

  const { library, sources } = await corpusOf(services, request, signal);
  const window = (await windowFor(services, provider, request)) - request.options.max_tokens;
  const used = estimateTokens(bare.map(({ content }) => content).join('\n\n'));
  const room = Math.max(MIN_ROOM, Math.min(request.passageTokens, window - used));
  const textOf = (hash: string): string => sources.find(({ ref }) => ref.hash === hash)?.snapshot.text ?? '';
  const tokensOf = (spans: Span[]): number => estimateTokens(renderPassages(spans, textOf));

  const passages: Span[][] = [];
  let left = room;
  for (const { query, share } of lookups) {
    const steady = passages.length === 0 ? Math.min(request.passageTokens * share, window * STEADY_SHARE, room) : 0;
    const spans = steady >= MIN_ROOM ? await library.select(query, { tokens: Math.floor(steady) }) : [];
    const more = Math.min(room * share, left) - tokensOf(spans);
    if (spans.length === 0 || (room * share > steady && more > 0)) {
      const exclude = [...passages.flat(), ...spans];
      spans.push(...(await library.select(query, { tokens: Math.floor(more), exclude })));
    }
    passages.push(spans);
    left -= Math.max(steady, room * share);
  }
  return { messages: fillPrompt(request.messages, passages, textOf), passages };
}

/** Waits out an outage of the database here: a call's runs are counted, and a long outage would use them all. */
async function corpusOf({ corpora }: Services, { debate }: CallRequest, signal: AbortSignal): Promise<Corpus> {
  for (;;) {
    try {
      return await corpora.get(debate);
    } catch (error) {
      if (!(error instanceof ArchiveUnavailableError)) throw error;
      await sleep(ARCHIVE_RETRY_MS, undefined, { signal });
    }
  }
}

async function windowFor(
  { checks, models }: Services,
  provider: Provider,
  { model, options }: CallRequest,
): Promise<number> {
  const { context_tokens } = options;
  if (!context_tokens) return windowOf(await checks.facts(provider, model));
  return windowOf({ ...models.limits(provider, splitModelId(model).model), context_tokens });
}
