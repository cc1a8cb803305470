import { roundsOf } from '../../../domain/models/seats';
import type { Debate } from '../../turns/debate';
import { exchange, recapExchanges, type Exchange } from '../adversarial/exchange';
import { finalRuling, ruleInBothOrders } from '../adversarial/ruling';
import { reviewRuling } from '../../turns/review-questions';

/** The proposer and the opponent argue a proposition for two rounds, and the judge names a winner. */
export async function duel(debate: Debate): Promise<void> {
  const exchanges: Exchange[] = [];

  async function argue(rounds: number, focus?: string): Promise<void> {
    for (let held = 0; held < rounds; held++) {
      const earlier = await recapExchanges(debate, exchanges);
      exchanges.push(await exchange(debate, exchanges.length + 1, { brief: debate.brief, earlier, focus }));
    }
  }

  await debate.untilConcluded(() => argue(roundsOf('duel', debate.brief)));
  for (;;) {
    const cases = exchanges.flat();
    const ruling = await ruleInBothOrders(debate, { cases, consensus: false, strict: false });
    const answer = await reviewRuling(debate, ruling, cases);
    if (answer?.decision !== 'revise') return finalRuling(debate, ruling, cases, answer);
    await debate.untilConcluded(() => argue(1, answer.comment));
  }
}
