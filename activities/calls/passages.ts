import { splitModelId } from '../../domain/config/settings';
import type { Span } from '../../domain/evidence/source';
import { estimateTokens, type Message } from '../../domain/models/call';
import { windowOf } from '../../domain/models/facts';
import { isChosen, isDossier, isExcerpt, partsOf, type Dossier, type Passages } from '../../domain/models/prompt';
import type { Provider } from '../../domain/models/provider';
import type { Library } from '../../sources/library';
import { spanOf } from '../../sources/library/document';
import { runsIn } from '../../sources/library/ranges';
import { fillingOf, fillPrompt, renderSpans, type Filling } from '../../sources/prompt';
import type { CallRequest } from './call-model';
import type { Services } from '../dependencies';
import { despiteOutages, loadText } from './stored';

const MIN_ROOM = 200;
/**
 * In a tight window the room for passages shrinks as a debate grows. So the first passages begin with a part that is
 * sized by the window alone: it is the same in every round, and a provider can cache it.
 */
const STEADY_SHARE = 0.5;
/** With more sources than this, a call that saw them all says so and does not list them. */
const MAX_LISTED_WHOLE = 40;

/** What a prompt held of the sources. */
export interface Shown {
  /** What filled each part that the worker chose. */
  passages: Span[][];
  /** The same for people: without the dossier, and with what was given by reference. Absent under procedure 1. */
  shown?: Span[];
  whole?: boolean;
}

/** The request's messages with their source text: the dossier if it fits the model's window, and the best passages. */
export async function withSources(
  services: Services,
  provider: Provider,
  request: CallRequest,
  signal: AbortSignal,
): Promise<Shown & { messages: Message[]; sharedPrefix?: number }> {
  const parts = partsOf(request.messages);
  if (parts.every((part) => typeof part === 'string')) {
    return { messages: fillPrompt(request.messages, [], fillingOf(1, [])), passages: [] };
  }

  const { library, sources } = await despiteOutages(() => services.corpora.get(request.debate), signal);
  await library.prepare();
  const dossiers = new Map<string, string>();
  const filling = fillingOf(request.numbered ? 2 : 1, sources, dossiers);
  const window = (await windowFor(services, provider, request)) - request.options.max_tokens;
  const used = estimateTokens(
    fillPrompt(request.messages, [], filling)
      .map(({ content }) => content)
      .join('\n\n'),
  );
  const room = Math.max(MIN_ROOM, Math.min(request.passageTokens, window - used));

  const chosen = parts.filter(isChosen);
  const dossier = chosen.find(isDossier);
  const fits = dossier !== undefined && dossier.tokens <= room;
  if (fits)
    dossiers.set(dossier.snapshot, await despiteOutages(() => loadText(services.archive, dossier.snapshot), signal));
  const taken = fits ? dossier.tokens : 0;
  // A dossier that does not fit gives its place to passages, and shares the room with the seat's own.
  const wanted =
    fits || !dossier
      ? chosen.filter((part): part is Passages => !isDossier(part))
      : chosen.map(({ query }) => ({ query, share: 1 / chosen.length }));
  const limits = { room: room - taken, asked: request.passageTokens - taken, steady: window * STEADY_SHARE - taken };
  const selected = await select(library, filling, wanted, limits);

  const whole = fits && dossier.whole;
  const listed =
    whole && sources.length <= MAX_LISTED_WHOLE ? library.documents.all.map((document) => document.whole()) : [];
  const given = parts.filter(isExcerpt).flatMap(({ ranges }) => runsIn(ranges, library.documents));
  const shown = [...[...listed, ...given].filter(({ from, to }) => to > from).map(spanOf), ...selected.flat()];
  const passages = fits ? [[spanOfDossier(dossier)], ...selected] : selected;
  const messages = fillPrompt(request.messages, passages, filling);
  const sharedPrefix = fits ? endOf(filling.textOf(dossier.snapshot), messages) : undefined;
  return { messages, sharedPrefix, passages, shown, ...(whole && { whole }) };
}

/** Every seat's prompt is the same up to the end of the dossier, so that is what a provider can cache. */
function endOf(dossier: string, messages: Message[]): number {
  return (
    messages
      .map(({ content }) => content)
      .join('')
      .indexOf(dossier) + dossier.length
  );
}

/** The dossier is the first of the parts that the worker chooses. */
function spanOfDossier({ snapshot }: Dossier): Span {
  return { source: '', hash: snapshot, location: '', start: 0, end: 0 };
}

async function select(
  library: Library,
  filling: Filling,
  wanted: Passages[],
  limits: Record<'room' | 'asked' | 'steady', number>,
): Promise<Span[][]> {
  const { room } = limits;
  const passages: Span[][] = [];
  let left = room;
  for (const { query, share } of wanted) {
    const steady = passages.length === 0 ? Math.min(limits.asked * share, limits.steady, room) : 0;
    const spans = steady >= MIN_ROOM ? await library.select(query, { tokens: Math.floor(steady) }) : [];
    const more = Math.min(room * share, left) - estimateTokens(renderSpans(spans, filling));
    if (spans.length === 0 || (room * share > steady && more > 0)) {
      const exclude = [...passages.flat(), ...spans];
      spans.push(...(await library.select(query, { tokens: Math.floor(more), exclude })));
    }
    passages.push(spans);
    left -= Math.max(steady, room * share);
  }
  return passages;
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
