import type { Settings } from '../../domain/config/settings';
import { isGranted, type ToolGrant } from '../../domain/config/tools';
import type { Brief, Protocol } from '../../domain/debate/brief';
import type { ModelFacts } from '../../domain/models/facts';
import { amountsOf, firstChoice, ownSteps, type Amounts, type Setup } from './costs';
import type { Rules, Step } from '../protocols/definition';
import { READER_OVERHEAD, sizeReading, type Sizing } from './sizing';

export type { Amounts };

/** With replies of a usual length; `at_caps` has each fill its `max_tokens`. Neither has retries or revisions. */
export interface Estimate extends Amounts {
  protocol: Protocol;
  at_caps: Amounts;
  by_seat: Record<string, Amounts & { model: string }>;
  /** How the sources would be put before the panel. Absent when there are none. */
  reading?: Sizing['mode'];
}

/** Characters of a source to a token of its text with IDs: as windows are sized, and as providers usually count. */
const SIZED = 2.6;
const BILLED = 3.4;
/** What a part adds to the case file, in tokens. */
const FINDINGS_A_PART = 600;
const GROUNDED_A_PART = 4;
export const MAX_GROUNDED_FINDINGS = 40;

/** A step, and how many tokens of the sources it is shown. */
type Sized = [step: Step, shown: number];

function sizedSteps(setup: Setup): { steps: Sized[]; reading?: Sizing['mode'] } {
  const { protocol, brief, settings } = setup;
  const own = ownSteps(setup);
  /** One more call for each turn before which a seat is offered tools. */
  const offers = (toSpeakers: boolean, shown: number): Sized[] =>
    own
      .filter(
        ({ seat, seesSources = false }) =>
          (toSpeakers && seesSources) || setup.tools?.some((grant) => isGranted(grant, seat, seesSources)),
      )
      .map((step) => [{ ...step, writes: 'remark' }, shown]);
  if (brief.sources.length === 0) return { steps: [...offers(false, 0), ...own.map((step): Sized => [step, 0])] };

  const tokens = brief.sources.reduce((total, source) => total + source.characters, 0) / SIZED;
  const { mode, room, partTokens, readTokens, spare } = sizeReading(setup, { tokens });
  const parts =
    mode === 'reader'
      ? Math.min(Math.ceil(tokens / partTokens), Math.floor(readTokens / (partTokens + READER_OVERHEAD)))
      : 0;
  const most = { whole: tokens, reader: settings.grounding.passage_tokens + parts * FINDINGS_A_PART, search: tokens }[
    mode
  ];
  const shown = (Math.min(room, most) * SIZED) / BILLED;

  const hasSpare = !spare || (spare.tokens > 0 && spare.usd > 0);
  const cites = Boolean(protocol.cites) && hasSpare;
  const looksUp =
    hasSpare && settings.reading.lookups > 0 && (mode !== 'whole' || brief.sources.some(({ tables }) => tables));
  const compares =
    cites && settings.reading.mode === 'auto' && (mode === 'reader' || (mode === 'whole' && brief.sources.length > 1));
  const extra: Sized[] = [
    [
      { seat: 'reader', calls: parts, reads: 0, writes: 'speech', seesSources: true },
      (Math.min(partTokens, tokens / parts) * SIZED) / BILLED,
    ],
    [{ seat: 'analyst', calls: Number(compares), reads: 0, writes: 'speech', seesSources: true }, shown],
    [
      {
        seat: 'grounder',
        calls: cites ? Math.min(MAX_GROUNDED_FINDINGS, parts * GROUNDED_A_PART) : 0,
        reads: 0,
        writes: 'remark',
      },
      0,
    ],
    ...offers(looksUp, shown),
  ];
  return {
    reading: mode,
    steps: [...extra.filter(([{ calls }]) => calls > 0), ...own.map((step): Sized => [step, shown])],
  };
}

function sum(amounts: Amounts[]): Amounts {
  const total = (of: (amount: Amounts) => number): number => amounts.reduce((sum, amount) => sum + of(amount), 0);
  const priced = amounts.every(({ cost_usd }) => cost_usd !== null);
  return {
    calls: total(({ calls }) => calls),
    input_tokens: total(({ input_tokens }) => input_tokens),
    output_tokens: total(({ output_tokens }) => output_tokens),
    cost_usd: priced ? Number(total(({ cost_usd }) => cost_usd ?? 0).toFixed(6)) : null,
  };
}

/** `models` has windows and prices for the models to which the settings give none. */
export function estimateDebate(
  protocol: Rules,
  brief: Brief,
  settings: Settings,
  models: Record<string, ModelFacts> = {},
  tools: ToolGrant[] = [],
): Estimate {
  const setup = { protocol, brief, settings, models, tools };
  const { steps, reading } = sizedSteps(setup);
  const total = (some: Sized[], atCaps = false): Amounts =>
    sum(some.map(([step, shown]) => amountsOf(setup, step, shown, atCaps)));
  const bySeat = steps.map(([{ seat }]) => [
    seat,
    { model: firstChoice(seat, setup), ...total(steps.filter(([step]) => step.seat === seat)) },
  ]);
  return {
    protocol: protocol.name,
    ...total(steps),
    at_caps: total(steps, true),
    by_seat: Object.fromEntries(bySeat),
    ...(reading && { reading }),
  };
}
