// How much of the sources a debate's windows and budget have room for. Tokens are `estimateTokens`'s, which errs high.
import { addSpend, type Spend } from '../../domain/models/budget';
import { estimateTokens } from '../../domain/models/call';
import { windowOf } from '../../domain/models/facts';
import { optionsOf } from '../../domain/models/seats';
import { amountsOf, firstChoice, lineupFor, ownSteps, type Setup } from './costs';
import type { Step } from '../protocols/definition';

/** For a model whose window neither the config, its server nor the catalogue gives. */
export const ASSUMED_WINDOW = 32_000;
/** The most that one prompt is given, whatever the window: a dossier is sent, and archived, for every turn. */
const MAX_ROOM = 800_000;
const INSTRUCTIONS = 1200;
const MAX_LOOKUP = 1500;
const MIN_LOOKUP = 250;
/** What the list of documents takes, for each. */
const LISTING = 20;

/** Models miss facts in a longer part. It grows only when there would be more parts than one history should hold. */
const PART = 8000;
/** A reader with `short_lists` gives few findings a part, so it gets more parts. */
const SHORT_PART = 1500;
const MIN_PART = 300;
export const MAX_PARTS = 1000;
/** The instructions and the brief, which each part is sent with. */
export const READER_OVERHEAD = 1200;

/** Replies run longer than the estimate's, so the debate's own cost is taken this far towards its cost at the caps. */
const MARGIN = 1 / 3;
/** The parts of the spare budget that may go on whole sources; or else on reading, and on a longer case file. */
const SPARE = { whole: 0.9, reading: 0.7, caseFile: 0.15 };
const MIN_ROOMY_CAP = 1000;

export interface Sizing {
  mode: 'whole' | 'reader' | 'search';
  /** The most source text that a seat is shown at once. */
  room: number;
  lookupTokens: number;
  partTokens: number;
  /** The reader is seated with `short_lists`. */
  isShort?: boolean;
  /** The reader's input. */
  readTokens: number;
  /** What sets `readTokens`, or why nothing is read. */
  limit?: 'budget' | 'max_tokens' | 'parts' | 'no_reader';
  /** What the budget has beyond the debate's own cost. */
  spare?: Spend;
}

function spendOn(setup: Setup, steps: Step[], shown: number, atCaps = false): Spend {
  const amounts = steps.map((step) => amountsOf(setup, step, shown, atCaps));
  return addSpend(
    amounts.map((amount) => ({ tokens: amount.input_tokens + amount.output_tokens, usd: amount.cost_usd ?? 0 })),
  );
}

/** What is left of each limit once the debate, shown only passages, is paid for. Undefined with no limit. */
function spareOf(setup: Setup, margin: number): Spend | undefined {
  const { budget, grounding } = setup.settings;
  if (budget.max_tokens === undefined && budget.max_cost === undefined) return undefined;
  const shown = Math.min(
    grounding.passage_tokens,
    setup.brief.sources.reduce((sum, { characters }) => sum + characters, 0) / 3,
  );
  const [usual, most] = [spendOn(setup, ownSteps(setup), shown), spendOn(setup, ownSteps(setup), shown, true)];
  const left = (limit: number | undefined, unit: keyof Spend): number =>
    Math.max(0, (limit ?? Number.MAX_SAFE_INTEGER) - usual[unit] - margin * (most[unit] - usual[unit]));
  return { tokens: left(budget.max_tokens, 'tokens'), usd: left(budget.max_cost, 'usd') };
}

/** Whether seats are held to short replies: one of them is slow or has a low cap, or the budget is tight. */
export function isTerse(setup: Setup): boolean {
  const spare = spareOf(setup, 1);
  const isShort = ({ seat }: Step): boolean => {
    const { short_lists, max_tokens } = optionsOf(seat, firstChoice(seat, setup), setup.settings);
    return short_lists === true || max_tokens < MIN_ROOMY_CAP;
  };
  const speakers = ownSteps(setup).filter(({ writes }) => writes === 'speech' || writes === 'report');
  return (
    speakers.some(isShort) ||
    setup.settings.budget.max_round_tokens !== undefined ||
    spare?.tokens === 0 ||
    spare?.usd === 0
  );
}

/** `lineups` has the models that each seat may use, where they are fewer than the settings give. */
export function sizeReading(
  setup: Setup,
  { tokens, lineups = {} }: { tokens: number; lineups?: Record<string, string[]> },
): Sizing {
  const { brief, settings, models } = setup;
  const { passage_tokens: passages, fit_window } = settings.grounding;
  const { mode, lookups, max_tokens } = settings.reading;
  // Whoever sets passage_tokens vouches that so much fits.
  const assumed = ASSUMED_WINDOW + (fit_window ? 0 : passages);
  /** What the smallest window among a seat's models has left beside the reply. */
  const freeFor = (seat: string): number =>
    Math.min(
      ...(lineups[seat] ?? lineupFor(seat, setup)).map((model) => {
        const options = optionsOf(seat, model, settings);
        const context_tokens = options.context_tokens ?? models[model]?.context_tokens ?? assumed;
        return windowOf({ ...models[model], context_tokens }) - options.max_tokens;
      }),
    );

  const speeches = ownSteps(setup).filter(({ seesSources }) => seesSources);
  const briefTokens = estimateTokens(JSON.stringify({ ...brief, sources: undefined }));
  const rooms = speeches.map(({ seat, reads }) => {
    const cap = optionsOf(seat, firstChoice(seat, setup), settings).max_tokens;
    const free = Math.min(MAX_ROOM, freeFor(seat));
    const argument = Math.min(free / 2, INSTRUCTIONS + reads * Math.min(cap, 1500) + lookups * MAX_LOOKUP);
    return { room: free - briefTokens - argument, argument };
  });
  const lookupTokens = Math.floor(
    Math.max(MIN_LOOKUP, Math.min(MAX_LOOKUP, ...rooms.map(({ argument }) => argument / 3 / Math.max(1, lookups)))),
  );
  const cap = mode === 'auto' && fit_window ? MAX_ROOM : passages;
  const room = Math.floor(Math.max(MIN_PART, Math.min(cap, ...rooms.map((one) => one.room))));

  const spare = spareOf(setup, MARGIN);
  /** How many tokens of the sources these steps can be shown, for a share of the spare budget. */
  const affordable = (steps: Step[], share: number): number => {
    if (!spare) return Infinity;
    const [none, some] = [spendOn(setup, steps, 0), spendOn(setup, steps, 1)];
    const most = (unit: keyof Spend): number =>
      some[unit] > none[unit] ? (share * spare[unit]) / (some[unit] - none[unit]) : Infinity;
    return Math.min(most('tokens'), most('usd'));
  };
  /** What is spare once the speeches are shown more than passages. */
  const spareBeside = (shown: number): Spend | undefined => {
    const [before, after] = [spendOn(setup, speeches, passages), spendOn(setup, speeches, Math.max(passages, shown))];
    return spare && { tokens: spare.tokens + before.tokens - after.tokens, usd: spare.usd + before.usd - after.usd };
  };

  const none = { lookupTokens, partTokens: 0, readTokens: 0 };
  const listed = tokens + LISTING * (brief.sources.length + 1);
  if (listed <= Math.min(room, passages + affordable(speeches, SPARE.whole))) {
    return { ...none, mode: 'whole', room, spare: spareBeside(listed) };
  }
  const searching = { ...none, mode: 'search' as const, room: passages, spare };
  if (mode === 'search') return searching;

  const reader: Step = { seat: 'reader', calls: 1, reads: 0, writes: 'speech', seesSources: true };
  // A part's reply costs something too.
  const paid = 0.85 * affordable([reader], SPARE.reading);
  const readTokens = Math.floor(Math.min(max_tokens, paid));
  const limit = paid < max_tokens ? 'budget' : 'max_tokens';
  const free = freeFor('reader') - READER_OVERHEAD - Math.min(briefTokens, 1500);
  if (free < MIN_PART || free === Infinity) return { ...searching, limit: 'no_reader' };
  if (readTokens < READER_OVERHEAD + MIN_PART) return { ...searching, limit };

  const isShort = optionsOf('reader', firstChoice('reader', setup), settings).short_lists;
  const wanted = Math.max(isShort ? SHORT_PART : PART, (1.25 * Math.min(tokens, readTokens)) / MAX_PARTS);
  // Under a low limit, smaller parts let the likeliest of several documents be read.
  const within =
    tokens + READER_OVERHEAD > readTokens
      ? Math.max(readTokens / 4 - READER_OVERHEAD, Math.min(2000, readTokens - READER_OVERHEAD))
      : Infinity;
  const partTokens = Math.floor(Math.min(wanted, free, within));
  const shown = Math.floor(Math.min(room, passages + affordable(speeches, SPARE.caseFile)));
  const parts = { partTokens, isShort, readTokens, limit } as const;
  return { mode: 'reader', room: shown, lookupTokens, ...parts, spare: spareBeside(shown) };
}
