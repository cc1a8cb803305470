import type { DebateRecord } from './record';
import { DIMENSIONS, mean } from './score';
import { costOf, type Call } from './usage';

export interface Spend {
  tokens: number;
  usd: number;
}

export function spendOf(price: Call['price'], { input, output }: Call['ceiling']): Spend {
  return { tokens: input + output, usd: costOf(price, input, output) };
}

export function addSpend(spends: Spend[]): Spend {
  return spends.reduce((sum, { tokens, usd }) => ({ tokens: sum.tokens + tokens, usd: sum.usd + usd }), {
    tokens: 0,
    usd: 0,
  });
}

/** An uncounted reply is charged its ceiling, and an uncounted request that broke off is charged its prompt. */
export function spentOn(calls: Call[]): Spend {
  return addSpend(
    calls.flatMap(({ attempts, price, ceiling }) =>
      attempts.map(({ tokens, fault }) =>
        spendOf(price, { input: tokens.input ?? ceiling.input, output: tokens.output ?? (fault ? 0 : ceiling.output) }),
      ),
    ),
  );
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
