import type { DebateRecord } from '../debate/record';
import { DIMENSIONS, mean } from '../review/score';
import { costOf, type Call, type Counts } from './usage';

export interface Spend {
  tokens: number;
  usd: number;
}

function spendOf(price: Call['price'], counts: Counts): Spend {
  return { tokens: counts.input + counts.output, usd: costOf(price, counts) };
}

/** The most that a call can cost. To write a prompt to a cache may cost more than to send it. */
export function mostOf(price: Call['price'], ceiling: Call['ceiling']): Spend {
  const isDearer = price !== null && (price.cache_write ?? 0) > price.input;
  return spendOf(price, { ...ceiling, cache_write: isDearer ? ceiling.input : 0 });
}

export function addSpend(spends: Spend[]): Spend {
  return spends.reduce((sum, { tokens, usd }) => ({ tokens: sum.tokens + tokens, usd: sum.usd + usd }), {
    tokens: 0,
    usd: 0,
  });
}

/** Where the provider gave no count, a reply or a cancelled request is charged its ceiling, and a failure its prompt. */
export function spentOn(calls: Call[]): Spend {
  return addSpend(
    calls.flatMap(({ attempts, price, ceiling }) =>
      attempts.map(({ tokens, fault }) => {
        const output = tokens.output ?? (fault && fault.kind !== 'cancelled' ? 0 : ceiling.output);
        return spendOf(price, { ...tokens, input: tokens.input ?? ceiling.input, output });
      }),
    ),
  );
}

/** What the calls that lost a race may have cost. A provider gives no count for a request that is cancelled. */
export function describeHedging({ calls, turns }: DebateRecord): string | undefined {
  const losers = calls.flatMap((call) => {
    if (!call.hedges) return [];
    const won = turns.some((turn) => turn.call === call.id);
    return won ? calls.filter(({ id }) => id === call.hedges) : [call];
  });
  if (losers.length === 0) return undefined;
  const { tokens, usd } = spentOn(losers);
  const cost = losers.every(({ price }) => price) ? ` ($${Number(usd.toPrecision(3))})` : '';
  const extra = `${losers.length} extra call${losers.length === 1 ? '' : 's'}`;
  return `Hedging made ${extra}, for up to ${tokens} tokens${cost}. The usage has only what providers counted.`;
}

/** What a downgrade did to quality, as far as the judges' scores show it. Undefined when there was none. */
export function describeDowngrade({ routing, scores, turns }: DebateRecord): string | undefined {
  const downgrades = routing.filter(({ cause }) => cause === 'downgrade');
  if (downgrades.length === 0) return undefined;
  const cheapened = (seat: string): boolean =>
    turns.some((turn) => turn.seat === seat && downgrades.some((to) => to.seat === seat && to.model === turn.model));
  const describe = (after: boolean): string => {
    const given = scores.filter(({ subject }) => cheapened(subject) === after);
    const average = mean(given.flatMap((score) => DIMENSIONS.map((dimension) => score[dimension])));
    const count = new Set(given.map(({ subject }) => subject)).size;
    return average === null ? 'no argument' : `${average.toFixed(1)} over ${count} argument${count === 1 ? '' : 's'}`;
  };
  const seats = [...new Set(downgrades.map(({ seat }) => seat))].join(', ');
  const quality =
    scores.length > 0
      ? `Mean score before the downgrade: ${describe(false)}; after it: ${describe(true)}.`
      : 'No argument was scored, so its effect on quality is unmeasured.';
  return `The budget forced a downgrade to cheaper models for ${seats}. ${quality}`;
}
