import { conclusionOf } from '../debate/conclusion';
import type { DebateRecord, Outcome } from '../debate/record';
import { Average, cappedKey, Keyed, Share } from './counters';
import type { Figures } from './schema';

const BANDS = 5;

/** Undefined for a mixed result that names no right option. */
function wasRight({ memo }: DebateRecord, { right_option, result }: Outcome): boolean | undefined {
  if (memo && right_option !== undefined) return memo.recommendation === right_option;
  return result === 'mixed' ? undefined : result === 'good';
}

/** Self-reported confidence against what happened, and the risks that came true. */
export class OutcomesTally {
  private readonly results = { good: 0, mixed: 0, bad: 0 };
  private readonly brier = new Average();
  private readonly bands = new Keyed<{ confidence: Average; right: Share }, number>(() => ({
    confidence: new Average(),
    right: new Share(),
  }));
  private readonly risks = new Keyed(() => ({ came_true: 0, unforeseen: 0 }));

  add(record: DebateRecord): void {
    const { outcome } = record;
    if (!outcome) return;
    this.results[outcome.result] += 1;
    for (const { kind, foreseen } of outcome.risks) {
      const counts = this.risks.of(cappedKey(this.risks, kind.toLowerCase().replace(/\s+/g, ' ')));
      counts.came_true += 1;
      if (!foreseen) counts.unforeseen += 1;
    }

    const [confidence, right] = [conclusionOf(record)?.confidence ?? null, wasRight(record, outcome)];
    if (confidence === null || right === undefined) return this.brier.add(null);
    this.brier.add((confidence - Number(right)) ** 2);
    const band = this.bands.of(Math.min(BANDS - 1, Math.floor(confidence * BANDS)));
    band.confidence.add(confidence);
    band.right.add(right);
  }

  read(): Figures['outcomes'] {
    return {
      ...this.results,
      brier: this.brier.read(),
      calibration: [...this.bands]
        .sort(([a], [b]) => a - b)
        .map(([band, { confidence, right }]) => ({
          from: band / BANDS,
          to: (band + 1) / BANDS,
          confidence: confidence.read(),
          right: right.read(),
        })),
      risks: [...this.risks]
        .map(([kind, counts]) => ({ kind, ...counts }))
        .sort((a, b) => b.unforeseen - a.unforeseen || b.came_true - a.came_true || a.kind.localeCompare(b.kind)),
    };
  }
}
