import type { Brief } from '../../../domain/debate/brief';
import { defineProtocol, type Debate, type Result } from '../public';
import adversarial from '../adversarial';
import { exchange, recapExchanges, type Exchange } from '../adversarial/exchange';
import { reviewedRuling } from '../adversarial/review';
import { ruleInBothOrders } from '../adversarial/ruling';
import { estimateRounds } from '../adversarial/seats';

const roundsOf = ({ max_rounds = 2 }: Brief): number => max_rounds;

/** The proposer and the opponent argue a proposition for two rounds, and the judge names a winner. */
async function run(debate: Debate): Promise<Result> {
  const exchanges: Exchange[] = [];

  async function argue(rounds: number, focus?: string): Promise<void> {
    for (let held = 0; held < rounds; held++) {
      const earlier = await recapExchanges(debate, exchanges);
      exchanges.push(await exchange(debate, exchanges.length + 1, { brief: debate.brief, earlier, focus }));
    }
  }

  async function decide(rounds: number, focus?: string): Promise<Result> {
    await debate.untilConcluded(() => argue(rounds, focus));
    const hearing = { cases: exchanges.flat(), consensus: false, strict: false };
    const first = await ruleInBothOrders(debate, hearing);
    return reviewedRuling(debate, { hearing, first }, (comment) => decide(1, comment));
  }
  return decide(roundsOf(debate.brief));
}

export default defineProtocol({
  // A duel has the seats, prompts and rendering of an adversarial debate.
  ...adversarial,
  name: 'duel',
  description: 'two sides argue for two rounds, a judge rules',
  apart: undefined,
  estimate: (brief) => estimateRounds(roundsOf(brief)),
  canConclude: ({ turns }) => turns.some(({ seat }) => seat === 'opponent'),
  run,
});
