import type { Totals, Usage } from '../models/usage';
import { Average, cappedKey, Keyed } from './counters';
import type { Figures, Spend } from './schema';

class Spending {
  private readonly input = new Average();
  private readonly output = new Average();
  private readonly cost = new Average();

  add({ input_tokens, output_tokens, cost_usd }: Totals): void {
    this.input.add(input_tokens);
    this.output.add(output_tokens);
    this.cost.add(cost_usd);
  }

  read(): Spend {
    const { input, output, cost } = this;
    return { input_tokens: input.readAmount(), output_tokens: output.readAmount(), cost_usd: cost.readAmount() };
  }
}

/** Tokens and cost for a debate, and for a seat or a round in the debates that had it. */
export class SpendTally {
  private readonly whole = new Spending();
  private readonly seats = new Keyed(() => new Spending());
  private readonly rounds = new Keyed<Spending, number>(() => new Spending());

  add(usage: Usage): void {
    if (usage.calls === 0) return;
    this.whole.add(usage);
    for (const [seat, totals] of Object.entries(usage.by_seat)) this.seats.of(cappedKey(this.seats, seat)).add(totals);
    for (const [round, totals] of Object.entries(usage.by_round)) this.rounds.of(Number(round)).add(totals);
  }

  read(): Figures['usage'] {
    const tokens = (spend: Spend): number => (spend.input_tokens.total ?? 0) + (spend.output_tokens.total ?? 0);
    return {
      ...this.whole.read(),
      by_seat: [...this.seats]
        .map(([seat, spending]) => ({ seat, ...spending.read() }))
        .sort((a, b) => tokens(b) - tokens(a) || a.seat.localeCompare(b.seat)),
      by_round: [...this.rounds]
        .map(([round, spending]) => ({ round, ...spending.read() }))
        .sort((a, b) => a.round - b.round),
    };
  }
}
