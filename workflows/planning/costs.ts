import type { DebateRecord } from '../../domain/debate/record';
import { hasEvidence } from '../../domain/evidence/case-file';
import { estimateTokens } from '../../domain/models/call';
import { classifyBrief, lineupOf, seatApart } from '../../domain/models/routing';
import { optionsOf } from '../../domain/models/seats';
import { costOf } from '../../domain/models/usage';
import type { Rules, Step } from '../protocols/definition';
import { fixedWorkOf, groupOf, requiredSeatsOf, sectionOf } from '../protocols/seats';
import { priceOf } from '../../domain/models/price';

/** As much of a debate as is known before it starts. */
export type Setup = Pick<DebateRecord, 'brief' | 'settings' | 'models'> & {
  protocol: Rules;
  tools?: DebateRecord['tools'];
};

export interface Amounts {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null when a seated model has no price. */
  cost_usd: number | null;
}

/** Assumed sizes, in tokens. */
const INSTRUCTIONS = 350;
const REPLY: Record<Step['writes'], number> = { remark: 100, verdict: 200, speech: 400, report: 800 };
const CITATIONS_A_SPEECH = 2;

/** The protocol's own calls, with those of the router and the grounder. */
export function ownSteps({ protocol, brief, settings, tools }: Setup): Step[] {
  const own =
    protocol.estimate?.(brief, settings, sectionOf(protocol, settings)) ??
    requiredSeatsOf(protocol, settings).map((seat, reads): Step => ({
      seat,
      calls: 1,
      reads,
      writes: 'speech',
      seesSources: true,
      cites: protocol.cites,
    }));
  const citing = hasEvidence({ brief, tools })
    ? own.reduce((sum, { calls, cites }) => sum + (cites ? calls : 0), 0)
    : 0;
  const steps: Step[] = [
    { seat: 'router', calls: settings.seats.router?.model ? 1 : 0, reads: 0, writes: 'remark' },
    ...own,
    { seat: 'grounder', calls: citing * CITATIONS_A_SPEECH, reads: 0, writes: 'remark' },
  ];
  return steps.filter(({ calls }) => calls > 0);
}

export function lineupFor(seat: string, { protocol, brief, settings }: Setup): string[] {
  return lineupOf(seat, (fixedWorkOf(seat, protocol) ?? classifyBrief(brief)).work, settings);
}

export function firstChoice(seat: string, setup: Setup): string {
  const group = groupOf(seat, setup.protocol);
  const lineups = group?.seats.map((member) => lineupFor(member, setup)) ?? [];
  const apart = group && seatApart(lineups, group.identity)[group.seats.indexOf(seat)];
  return apart ?? lineupFor(seat, setup)[0] ?? 'no model';
}

/** What a step takes when it is shown so many tokens of the sources. `atCaps` has each reply fill its `max_tokens`. */
export function amountsOf(setup: Setup, step: Step, shown: number, atCaps = false): Amounts {
  const { brief, settings, models } = setup;
  const { seat, calls, reads, writes, seesSources } = step;
  const model = firstChoice(seat, setup);
  const cap = optionsOf(seat, model, settings).max_tokens;
  const base = INSTRUCTIONS + estimateTokens(JSON.stringify({ ...brief, sources: undefined }));
  const input = base + (seesSources ? Math.ceil(shown) : 0) + reads * Math.min(cap, atCaps ? Infinity : REPLY.speech);
  const output = Math.min(cap, atCaps ? Infinity : REPLY[writes]);
  const price = priceOf(model, { settings, models });
  return {
    calls,
    input_tokens: calls * input,
    output_tokens: calls * output,
    cost_usd: price ? calls * costOf(price, { input, output }) : null,
  };
}
