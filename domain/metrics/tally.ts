import { standingCitations } from '../render/receipts';
import { isOpen, type DebateRecord } from '../debate/record';
import type { Decision } from '../review/review';
import { DIMENSIONS } from '../review/score';
import { Average, Keyed, Share } from './counters';
import { scoreOf } from './debate';
import { JudgesTally } from './judges';
import { OutcomesTally } from './outcomes';
import { TARGETS, type Figures, type Targeted } from './schema';
import { SpendTally } from './spend';

const OVERRULING: Decision[] = ['override', 'revise', 'reject'];

/** The figures of any number of debates. It keeps no debate. */
export class Tally {
  private debates = 0;
  private unanswered = 0;
  private readonly statuses: Record<string, number> = {};
  private readonly reasons: Record<string, number> = {};
  private readonly means = new Keyed<Average, Targeted>(() => new Average());
  private readonly slow = new Share();
  private readonly failedCitations = new Share();
  private readonly fallback = new Share();
  private readonly needed = new Share();
  private readonly overruled = new Share();
  private readonly sampledOverruled = new Share();
  private readonly spend = new SpendTally();
  private readonly judges = new JudgesTally();
  private readonly outcomes = new OutcomesTally();

  /** `seconds` is a completed debate's working time. */
  add(record: DebateRecord, seconds: number | undefined): void {
    this.debates += 1;
    this.statuses[record.status] = (this.statuses[record.status] ?? 0) + 1;
    this.outcomes.add(record);
    // A running debate's figures are still changing. One that waits for a person has been argued, judged and paid for.
    if (record.status === 'running') return;
    this.addQuality(record);
    this.addReviews(record);
    this.judges.add(record);
    this.spend.add(record.usage);
    if (isOpen(record.status)) return;
    this.fallback.add(record.routing.some(({ cause }) => cause === 'fallback'));
    if (seconds === undefined) return;
    this.means.of('latency_seconds').add(seconds);
    this.slow.add(seconds > TARGETS.latency_seconds);
  }

  read(): Figures {
    const targeted = Object.keys(TARGETS) as Targeted[];
    const means = Object.fromEntries(targeted.map((name) => [name, this.means.of(name).read()]));
    const misses = (name: Targeted): boolean => {
      const { mean } = this.means.of(name).read();
      return mean !== null && (name === 'latency_seconds' ? mean > TARGETS[name] : mean < TARGETS[name]);
    };
    return {
      debates: this.debates,
      by_status: { ...this.statuses },
      ...(means as Pick<Figures, Targeted>),
      slow: this.slow.read(),
      failed_citations: this.failedCitations.read(),
      fallback: this.fallback.read(),
      usage: this.spend.read(),
      reviews: {
        needed: this.needed.read(),
        by_reason: { ...this.reasons },
        unanswered: this.unanswered,
        overruled: this.overruled.read(),
        sampled_overruled: this.sampledOverruled.read(),
      },
      judges: this.judges.read(),
      outcomes: this.outcomes.read(),
      missed: targeted.filter(misses),
    };
  }

  private addQuality(record: DebateRecord): void {
    for (const { verdict } of standingCitations(record)) {
      if (verdict !== 'unchecked') this.failedCitations.add(verdict !== 'verified');
    }
    // Only this protocol has scores and diversity.
    if (record.protocol !== 'decision') return;
    for (const dimension of DIMENSIONS) this.means.of(dimension).add(scoreOf(record, dimension));
    this.means.of('diversity').add(record.diversity);
  }

  private addReviews({ reviews }: DebateRecord): void {
    // A spot check and a sign-off come of the config, not of anything that the models left open.
    this.needed.add(reviews.some(({ reason }) => reason !== 'sampled' && reason !== 'sign_off'));
    for (const { reason, resolution } of reviews) {
      this.reasons[reason] = (this.reasons[reason] ?? 0) + 1;
      if (reason === 'sign_off') continue;
      const share = reason === 'sampled' ? this.sampledOverruled : this.overruled;
      if (resolution) share.add(OVERRULING.includes(resolution.decision));
      else this.unanswered += 1;
    }
  }
}
