import { mayHaveMadeRoom, promptTokensAtMost, wasCut } from '../context-window';
import { shownUrl } from '../keys/credentials';
import type { PartialReply } from '../replies/partial-reply';
import { Failure } from '../errors/failure';
import { type Connection, lookUp } from '../http/transport';
import type { ModelRequest } from '../model';
import { isSameModel, ollamaClient } from './client';

/** The smallest window that any Ollama has had by default. */
const MIN_DEFAULT = 2048;

/** Ollama's /v1 cannot be told to keep a prompt whole, so a reply to a cut one is found out afterwards. */
export async function requireUncut(
  to: Connection,
  { model, messages }: ModelRequest,
  draft: PartialReply,
): Promise<void> {
  const host = shownUrl(to.provider.base_url).replace(/\/v1$/, '');
  const loaded = await lookUp(to, async (line) => {
    const { models } = await ollamaClient(host, line.fetch).ps();
    return (models.find(({ name }) => isSameModel(name, model)) as { context_length?: unknown })?.context_length;
  });

  // Behind a gateway there may be no /api/ps. Windows are then taken to be powers of two.
  const guess = 2 ** Math.ceil(Math.log2(Math.max(draft.tokens.input ?? 0, MIN_DEFAULT)));
  const cut =
    typeof loaded === 'number' && loaded > 0
      ? wasCut(messages, draft, loaded) || mayHaveMadeRoom(messages, draft, loaded)
      : wasCut(messages, draft, guess) || (draft.tokens.input === null && promptTokensAtMost(messages) > guess);
  if (!cut) return;
  throw new Failure(
    'too_large',
    "The prompt and reply overran Ollama's context window, and /v1 cuts a prompt to fit.",
    {
      mend: `Give providers.${to.provider.name} type: ollama and a base_url without /v1, so that moot can set the window.`,
    },
  );
}
