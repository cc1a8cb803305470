import type { Brief, Protocol } from './brief';
import { estimateTokens } from '../models/call';
import { classifyBrief, fixedWorkOf, lineupOf, seatApart } from '../models/routing';
import { groupOf, JUDGES, optionsOf, panelOf, roundsOf, SIDES, MIN_COUNCIL_SIZE } from '../models/seats';
import type { Settings } from '../config/settings';
import { costOf } from '../models/usage';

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

/** Some calls of one seat: how many earlier speeches each reads, and how long a reply usually is. */
interface Step {
  seat: string;
  calls: number;
  reads: number;
  writes: number;
  seesSources?: boolean;
}

/** Assumed sizes, in tokens. */
const INSTRUCTIONS = 350;
const SPEECH = 400;
const REMARK = 100;
const CITATIONS_A_SPEECH = 2;
const CHARACTERS_A_TOKEN = 4;

function stepsOf(protocol: Protocol, brief: Brief, settings: Settings): Step[] {
  const speech = (seat: string, reads: number): Step => ({ seat, calls: 1, reads, writes: SPEECH, seesSources: true });
  const grounding = (speeches: number): Step[] =>
    brief.sources.length > 0
      ? [{ seat: 'grounder', calls: speeches * CITATIONS_A_SPEECH, reads: 0, writes: REMARK }]
      : [];

  if (protocol === 'decision') {
    const panel = panelOf(settings);
    return [
      ...panel.flatMap((role) => [speech(role, 0), speech(role, panel.length)]),
      ...JUDGES.map((seat) => ({ seat, calls: panel.length, reads: 2, writes: REMARK })),
      { seat: 'synthesizer', calls: 1, reads: 2 * panel.length, writes: 2 * SPEECH },
      ...grounding(2 * panel.length + 1),
    ];
  }
  if (protocol === 'council') {
    const members = settings.council.roles.map(({ id }) => id);
    const byPeers = settings.council.peer_ranking && members.length >= MIN_COUNCIL_SIZE;
    const rankers = byPeers ? members : settings.seats.ranker?.model ? ['ranker'] : [];
    return [
      ...members.map((member) => speech(member, 0)),
      ...rankers.map((seat) => ({ seat, calls: 1, reads: members.length - Number(byPeers), writes: SPEECH })),
      { seat: 'chairman', calls: 1, reads: members.length + Math.min(1, rankers.length), writes: 2 * SPEECH },
    ];
  }
  const count = roundsOf(protocol, brief);
  const rounds = Array.from({ length: count }, (_, round) => [
    ...SIDES.map((side, index) => speech(side, 2 * round + index)),
    ...(protocol === 'adversarial' ? [{ seat: 'judge', calls: 1, reads: 2 * round + 2, writes: 2 * REMARK }] : []),
  ]);
  return [...rounds.flat(), { seat: 'judge', calls: 2, reads: 2 * count, writes: 2 * REMARK }, ...grounding(2 * count)];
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

export function estimateDebate(protocol: Protocol, brief: Brief, settings: Settings): Estimate {
  const routed = settings.seats.router?.model ? [{ seat: 'router', calls: 1, reads: 0, writes: REMARK }] : [];
  const steps: Step[] = [...routed, ...stepsOf(protocol, brief, settings)];
  const modelOf = (seat: string): string => firstChoice(seat, protocol, brief, settings);
  const capOf = (seat: string): number => optionsOf(seat, modelOf(seat), settings).max_tokens;
  const longestSpeech = Math.max(...steps.filter(({ seesSources }) => seesSources).map(({ seat }) => capOf(seat)));
  const characters = brief.sources.reduce((total, source) => total + source.characters, 0);
  const passages = Math.min(settings.grounding.passage_tokens, Math.ceil(characters / CHARACTERS_A_TOKEN));
  const base = INSTRUCTIONS + estimateTokens(JSON.stringify({ ...brief, sources: undefined }));

  const amountsOf = ({ seat, calls, reads, writes, seesSources }: Step, atCaps: boolean): Amounts => {
    const input =
      calls * (base + (seesSources ? passages : 0) + reads * Math.min(longestSpeech, atCaps ? Infinity : SPEECH));
    const output = calls * Math.min(capOf(seat), atCaps ? Infinity : writes);
    const price = settings.models[modelOf(seat)]?.price;
    return { calls, input_tokens: input, output_tokens: output, cost_usd: price ? costOf(price, input, output) : null };
  };
  const total = (some: Step[], atCaps = false): Amounts => sum(some.map((step) => amountsOf(step, atCaps)));
  const bySeat = steps.map(({ seat }) => [
    seat,
    { model: modelOf(seat), ...total(steps.filter((step) => step.seat === seat)) },
  ]);
  return { protocol, ...total(steps), at_caps: total(steps, true), by_seat: Object.fromEntries(bySeat) };
}
