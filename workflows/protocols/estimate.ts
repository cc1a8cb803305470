import { protocolOf } from '.';
import type { Settings } from '../../domain/config/settings';
import type { Brief, Protocol } from '../../domain/debate/brief';
import { estimateTokens } from '../../domain/models/call';
import type { ModelFacts } from '../../domain/models/facts';
import { classifyBrief, lineupOf, seatApart } from '../../domain/models/routing';
import { optionsOf } from '../../domain/models/seats';
import { costOf } from '../../domain/models/usage';
import type { Step } from './definition';
import { fixedWorkOf, groupOf, requiredSeatsOf } from './seats';

export interface Amounts {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null when a seated model has no price. */
  cost_usd: number | null;
}

/** With replies of a usual length; `at_caps` has each fill its `max_tokens`. Neither has retries or revisions. */
export interface Estimate extends Amounts {
  protocol: Protocol;
  at_caps: Amounts;
  by_seat: Record<string, Amounts & { model: string }>;
}

/** Assumed sizes, in tokens. */
const INSTRUCTIONS = 350;
const REPLY: Record<Step['writes'], number> = { remark: 100, verdict: 200, speech: 400, report: 800 };
const CITATIONS_A_SPEECH = 2;
const CHARACTERS_A_TOKEN = 4;

/** The protocol's own calls, with those of the seats that every protocol has. */
function stepsOf(protocol: Protocol, brief: Brief, settings: Settings): Step[] {
  const own =
    protocolOf(protocol).estimate?.(brief, settings) ??
    requiredSeatsOf(protocol, settings).map((seat, reads): Step => ({ seat, calls: 1, reads, writes: 'speech' }));
  const citing = brief.sources.length > 0 ? own.reduce((sum, { calls, cites }) => sum + (cites ? calls : 0), 0) : 0;
  const steps: Step[] = [
    { seat: 'router', calls: settings.seats.router?.model ? 1 : 0, reads: 0, writes: 'remark' },
    ...own,
    { seat: 'grounder', calls: citing * CITATIONS_A_SPEECH, reads: 0, writes: 'remark' },
  ];
  return steps.filter(({ calls }) => calls > 0);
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

function firstChoice(seat: string, protocol: Protocol, brief: Brief, settings: Settings): string {
  const lineup = (of: string): string[] => lineupOf(of, (fixedWorkOf(of) ?? classifyBrief(brief)).work, settings);
  const group = groupOf(seat, protocol);
  const apart = group && seatApart(group.seats.map(lineup), group.identity)[group.seats.indexOf(seat)];
  return apart ?? lineup(seat)[0] ?? 'no model';
}

/** `listed` has prices for the models to which the settings give none. */
export function estimateDebate(
  protocol: Protocol,
  brief: Brief,
  settings: Settings,
  listed: Record<string, ModelFacts> = {},
): Estimate {
  const steps = stepsOf(protocol, brief, settings);
  const modelOf = (seat: string): string => firstChoice(seat, protocol, brief, settings);
  const capOf = (seat: string): number => optionsOf(seat, modelOf(seat), settings).max_tokens;
  const longestSpeech = Math.max(...steps.filter(({ writes }) => writes === 'speech').map(({ seat }) => capOf(seat)));
  const characters = brief.sources.reduce((total, source) => total + source.characters, 0);
  const passages = Math.min(settings.grounding.passage_tokens, Math.ceil(characters / CHARACTERS_A_TOKEN));
  const base = INSTRUCTIONS + estimateTokens(JSON.stringify({ ...brief, sources: undefined }));

  const amountsOf = ({ seat, calls, reads, writes, seesSources }: Step, atCaps: boolean): Amounts => {
    const input =
      calls * (base + (seesSources ? passages : 0) + reads * Math.min(longestSpeech, atCaps ? Infinity : REPLY.speech));
    const output = calls * Math.min(capOf(seat), atCaps ? Infinity : REPLY[writes]);
    const price = settings.models[modelOf(seat)]?.price ?? listed[modelOf(seat)]?.price;
    return {
      calls,
      input_tokens: input,
      output_tokens: output,
      cost_usd: price ? calls * costOf(price, { input: input / calls, output: output / calls }) : null,
    };
  };
  const total = (some: Step[], atCaps = false): Amounts => sum(some.map((step) => amountsOf(step, atCaps)));
  const bySeat = steps.map(({ seat }) => [
    seat,
    { model: modelOf(seat), ...total(steps.filter((step) => step.seat === seat)) },
  ]);
  return { protocol, ...total(steps), at_caps: total(steps, true), by_seat: Object.fromEntries(bySeat) };
}
