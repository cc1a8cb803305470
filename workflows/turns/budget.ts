import { condition } from '@temporalio/workflow';
import { addSpend, spentOn, type Spend } from '../../domain/models/budget';
import type { Review } from '../../domain/review/review';
import { budgetStakes } from '../../domain/review/stakes';
import { Concluded, OverBudget } from './endings';
import type { Journal } from '../runtime/journal';
import type { Reviews } from '../runtime/reviews';
import type { Seating } from './seating';

/** A downgrade comes while there is still money for the cheaper models to finish on. */
const DOWNGRADE_AT = 0.8;

/** What pays for a call that the debate can do without: the spare part of the budget, or at the end whatever is left. */
export type Optional = 'spare' | 'leftover';

/** Sets aside the most that each call can cost before it starts, so that parallel calls cannot overshoot. */
export class Budget {
  /** What may go on reading and lookups: the rest is set aside for the debate itself. Undefined is no limit. */
  spare: Spend | undefined;
  private readonly held = new Set<Spend>();
  private readonly heldOfSpare = new Set<Spend>();
  private released = 0;
  private asking: Promise<void> | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly reviews: Reviews,
    private readonly seating: Seating,
    private readonly canConclude: () => boolean,
    /** How many of the approvals on record were for a budget that a retry has since replaced. */
    private readonly lapsedApprovals = 0,
  ) {}

  /** False when the seats were downgraded meanwhile, so the caller must choose its model again. */
  async hold(most: Spend, closing: boolean): Promise<boolean> {
    const { downgraded } = this.seating;
    for (;;) {
      if (this.seating.downgraded !== downgraded) return false;
      if (this.concluded && !closing) throw new Concluded();
      const exceeded = this.concluded ? undefined : this.limitExceededBy(most);
      if (!exceeded && !this.asking) break;
      if (this.asking) await this.asking;
      else if (this.held.size > 0) await this.nextRelease();
      else await this.onExceeded(exceeded as string);
    }
    this.held.add(most);
    return true;
  }

  /** For a call that the debate can do without. It waits for calls in flight, but never downgrades or asks a person. */
  async holdOptional(most: Spend, from: Optional): Promise<boolean> {
    for (;;) {
      const covered = from === 'leftover' || this.spareCovers(most);
      if (covered && this.holdIfFree(most)) break;
      if (this.asking || this.concluded || (covered ? this.held : this.heldOfSpare).size === 0) return false;
      await this.nextRelease();
    }
    if (from === 'spare') this.heldOfSpare.add(most);
    return true;
  }

  spareCovers(most: Spend): boolean {
    if (!this.spare) return true;
    const spent = spentOn(this.journal.record.calls.filter(({ spare }) => spare));
    const { tokens, usd } = addSpend([spent, ...this.heldOfSpare, most]);
    return tokens <= this.spare.tokens && usd <= this.spare.usd;
  }

  /** For a call that the debate can do without, which never waits, downgrades or asks a person. */
  holdIfFree(most: Spend): boolean {
    if (this.asking || this.concluded || this.limitExceededBy(most)) return false;
    this.held.add(most);
    return true;
  }

  release(most: Spend): void {
    this.held.delete(most);
    this.heldOfSpare.delete(most);
    this.released += 1;
  }

  get isLimited(): boolean {
    const { max_tokens, max_cost } = this.journal.record.settings.budget;
    return max_tokens !== undefined || max_cost !== undefined;
  }

  get concluded(): boolean {
    return this.answers.some(({ resolution }) => resolution?.decision === 'conclude');
  }

  private get answers(): Review[] {
    return this.journal.record.reviews.filter(({ reason, resolution }) => reason === 'over_budget' && resolution);
  }

  private get mayDowngrade(): boolean {
    return this.journal.record.settings.budget.on_exceed === 'downgrade' && this.seating.canDowngrade();
  }

  /** A call in flight usually costs less than was held for it, so its end may make room. */
  private nextRelease(): Promise<void> {
    const { released } = this;
    return condition(() => this.released !== released);
  }

  private limitExceededBy(most: Spend): string | undefined {
    if (!this.isLimited) return undefined;
    const { max_tokens, max_cost } = this.journal.record.settings.budget;
    const spent = spentOn(this.journal.record.calls);
    const { tokens, usd } = addSpend([spent, ...this.held, most]);
    const budgets = 1 + this.answers.length - this.lapsedApprovals;
    if (max_cost !== undefined && usd > budgets * max_cost * (this.mayDowngrade ? DOWNGRADE_AT : 1)) {
      const dollars = (amount: number): string => `$${Number(amount.toPrecision(3))}`;
      return `${dollars(spent.usd)} is spent, the next call may cost ${dollars(most.usd)}, and budget.max_cost is ${dollars(max_cost)}`;
    }
    // Cheaper models use no fewer tokens, so after a downgrade only the cost is capped.
    if (max_tokens !== undefined && tokens > budgets * max_tokens && !this.seating.downgraded) {
      return `${spent.tokens} tokens are spent, the next call may take ${most.tokens}, and budget.max_tokens is ${max_tokens}`;
    }
    return undefined;
  }

  private async onExceeded(exceeded: string): Promise<void> {
    if (this.mayDowngrade) return this.seating.downgrade(exceeded);
    const { id, settings } = this.journal.record;
    const stop = new OverBudget(
      `Over budget: ${exceeded}. Raise the budget and run \`moot retry ${id}\`; finished turns are kept.`,
    );
    if (settings.budget.on_exceed !== 'review') throw stop;

    const mayConclude = this.canConclude();
    // After a refusal this stays set, so that every other waiting call meets the same end and no second review opens.
    this.asking = (async () => {
      const answer = await this.reviews.ask({
        key: `budget/${this.answers.length}`,
        reason: 'over_budget',
        question: `The budget has run out: ${exceeded}. Approve one more budget, or ${mayConclude ? 'conclude with what there is' : 'reject'}.`,
        stakes: budgetStakes(settings.budget),
        decisions: mayConclude ? ['approve', 'conclude', 'reject'] : ['approve', 'reject'],
      });
      if (!answer) throw stop;
      if (answer.decision === 'conclude')
        this.journal.warn('The budget ran out, and a reviewer concluded the debate before its end.');
    })();
    await this.asking;
    this.asking = undefined;
  }
}
