import type { DebateRecord } from '../debate/record';
import { DIMENSIONS, mean, type Score } from '../review/score';
import { Average, Keyed, Share, tidy } from './counters';
import type { Figures } from './schema';

/** Every judge is tested against every model, so the bar is higher than the usual two errors. */
const CLEAR = { debates: 10, errors: 3 };

type Pair = [Score, Score];

function pairsOf({ scores }: DebateRecord): Pair[] {
  return [...new Set(scores.map(({ subject }) => subject))]
    .map((subject) => scores.filter((score) => score.subject === subject))
    .filter((given): given is Pair => given.length === 2)
    .map((pair) => pair.sort((a, b) => a.judge.localeCompare(b.judge)));
}

/** How far the two judges agree, and whether one is kinder to some model's arguments than the other is. */
export class JudgesTally {
  private readonly agreement = new Share();
  private readonly samePoint = new Share();
  private readonly consistent = new Share();
  private readonly overruled = new Share();
  private readonly sums = { a: 0, b: 0, squares: 0, products: 0 };
  private readonly leanings = new Keyed(() => new Average());

  add(record: DebateRecord): void {
    if (record.ruling) this.consistent.add(record.ruling.consistent);
    const answers = record.reviews.flatMap(({ decisions, resolution }) =>
      resolution && decisions.includes('override') ? [resolution] : [],
    );
    if (answers.length > 0) this.overruled.add(answers.some(({ decision }) => decision === 'override'));
    const pairs = pairsOf(record);
    for (const [first, second] of pairs) {
      const points = DIMENSIONS.map((dimension) => [first[dimension], second[dimension]] as const);
      this.agreement.add(points.every(([a, b]) => Math.abs(a - b) <= record.settings.review.gap));
      for (const [a, b] of points) {
        this.samePoint.add(a === b);
        this.sums.a += a;
        this.sums.b += b;
        this.sums.squares += a * a + b * b;
        this.sums.products += a * b;
      }
    }
    this.addLeanings(record, pairs);
  }

  read(): Figures['judges'] {
    const leanings = [...this.leanings].flatMap(([key, average]) => {
      const [judge_model, author_model] = JSON.parse(key) as [string, string];
      const points = average.read();
      const lead = points.mean ?? 0;
      const clear = points.n >= CLEAR.debates && lead > CLEAR.errors * (points.error ?? Infinity);
      // One judge's leaning away is the other's leaning towards, so only those are listed.
      return lead > 0 ? [{ judge_model, author_model, points, clear }] : [];
    });
    return {
      agreement: this.agreement.read(),
      same_point: this.samePoint.read(),
      kappa: this.kappa(),
      consistent_rulings: this.consistent.read(),
      overruled: this.overruled.read(),
      leanings: leanings.sort((a, b) => Number(b.clear) - Number(a.clear) || b.points.n - a.points.n),
    };
  }

  /** Null when both judges always gave one and the same point, which shows nothing either way. */
  private kappa(): number | null {
    const { a, b, squares, products } = this.sums;
    const byChance = squares - (2 * a * b) / this.samePoint.read().n;
    return byChance > 1e-9 ? tidy(1 - (squares - 2 * products) / byChance) : null;
  }

  /** A difference of differences, so that neither a generous judge nor a good author looks like a leaning. */
  private addLeanings({ turns }: DebateRecord, pairs: Pair[]): void {
    const leads = pairs
      .filter(([a, b]) => a.model !== b.model)
      .flatMap(([a, b]) => {
        const author = turns.find(({ seat, kind }) => seat === a.subject && kind === 'position')?.model;
        const lead = mean(DIMENSIONS.map((dimension) => a[dimension] - b[dimension])) ?? 0;
        const both = [
          { judge: a.model, author, lead },
          { judge: b.model, author, lead: -lead },
        ];
        return author ? both : [];
      });
    for (const judge of new Set(leads.map((entry) => entry.judge))) {
      const own = leads.filter((entry) => entry.judge === judge);
      for (const author of new Set(own.map((entry) => entry.author))) {
        const [onIt, onRest] = [true, false].map((wanted) =>
          mean(own.filter((entry) => (entry.author === author) === wanted).map(({ lead }) => lead)),
        );
        if (typeof onIt === 'number' && typeof onRest === 'number')
          this.leanings.of(JSON.stringify([judge, author])).add(onIt - onRest);
      }
    }
  }
}
