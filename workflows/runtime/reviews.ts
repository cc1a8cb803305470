import { ApplicationFailure, CancellationScope, condition, setHandler } from '@temporalio/workflow';
import { toMillis } from '../../domain/config/duration';
import type { Settings } from '../../domain/config/settings';
import { rootMessage } from '../../domain/failure';
import { oneLine } from '../../domain/text/printable';
import { checkAnswer, type Refusal, type Resolution, type Review, type ReviewAnswer } from '../../domain/review/review';
import type { SourceInput } from '../../domain/evidence/source';
import { reviewSignal, submitReviewUpdate } from '../definitions';
import { activities } from './activities';
import { Rejected } from '../turns/endings';
import type { Journal } from './journal';

export type Question = Pick<Review, 'key' | 'reason' | 'question' | 'decisions'> &
  Required<Pick<Review, 'stakes'>> &
  Partial<Pick<Review, 'subjects' | 'disputes' | 'claims' | 'overrides' | 'approvals_needed'>>;

/** A flood of bad signals must not flood the record. */
const MAX_NOTED_REFUSALS = 20;

const NOT_ATTESTED = "the attestation is not from a `moot serve` that shares the worker's archive";

function orRefuse<Result extends object>(result: Result | Refusal): Result {
  if ('kind' in result) throw ApplicationFailure.nonRetryable(result.reason, result.kind);
  return result;
}

/** A sign-off is never only flagged. A timeout can still reject the debate. */
function unskippable(settings: Settings['review']): Settings['review'] {
  return { ...settings, mode: 'wait', timeout: settings.on_timeout === 'reject' ? settings.timeout : undefined };
}

/** Puts questions to a person, one at a time, and takes their answers from the signal and the update. */
export class Reviews {
  private busy = false;
  private refusals = 0;
  private newSources: SourceInput[] = [];

  constructor(private readonly journal: Journal) {
    setHandler(reviewSignal, async (body: unknown) => {
      const taken = await this.take(body);
      if ('kind' in taken) this.note(taken);
    });
    setHandler(submitReviewUpdate, async (body: unknown) => orRefuse(await this.take(body)), {
      validator: (body) => void orRefuse(this.check(body)),
    });
  }

  /** Undefined when nobody answered: the review was only flagged, or timed out. A rejection ends the debate. */
  async ask(question: Question): Promise<Resolution | undefined> {
    while (this.busy) await condition(() => !this.busy);
    this.busy = true;
    try {
      const earlier = this.journal.record.reviews.find(({ key, resolution }) => key === question.key && resolution);
      const resolution = earlier?.resolution ?? (await this.open(question));
      if (resolution?.decision === 'reject') throw new Rejected();
      return resolution;
    } finally {
      this.busy = false;
    }
  }

  private async open(question: Question): Promise<Resolution | undefined> {
    const { review: given } = this.journal.record.settings;
    const { mode, timeout, on_timeout } = question.reason === 'sign_off' ? unskippable(given) : given;
    const id = `review-${this.journal.record.reviews.length + 1}`;
    const state = mode === 'wait' ? 'open' : 'unreviewed';
    const details = {
      subjects: [],
      disputes: [],
      claims: [],
      overrides: [],
      approvals_needed: 1,
      approvals: [],
      ...question,
    };
    const review: Review = {
      id,
      ...details,
      state,
      opened_at: new Date().toISOString(),
      closed_at: null,
      resolution: null,
    };
    this.journal.add({ type: 'review_opened', review });
    if (mode === 'flag') return undefined;

    const answered = (): boolean => this.latest.state !== 'open';
    await (timeout === undefined ? condition(answered) : condition(answered, toMillis(timeout)));
    if (!answered()) {
      this.journal.add({ type: 'review_closed', id, resolution: null });
      this.journal.warn(`Nobody answered ${id} within ${timeout}${typeof timeout === 'number' ? 's' : ''}.`);
      if (on_timeout === 'reject') throw new Rejected();
    }
    await this.addSources();
    return this.latest.resolution ?? undefined;
  }

  private get latest(): Review {
    return this.journal.record.reviews.at(-1) as Review;
  }

  private check(body: unknown): ReturnType<typeof checkAnswer> {
    const { reviews, settings, started_by, citations, findings } = this.journal.record;
    const barred = (settings.review.independent && started_by) || undefined;
    return checkAnswer(body, { reviews, citations: [...citations, ...findings], barred });
  }

  private async take(body: unknown): Promise<Review | Refusal> {
    const checked = this.check(body);
    if ('kind' in checked) return checked;
    const { answer } = checked;
    if (answer.attestation === undefined) return this.accept(answer, 'claimed');

    const genuine = await CancellationScope.nonCancellable(() =>
      activities.checkAttestation({ id: this.journal.record.id, answer }).catch(() => false),
    );
    if (!genuine) return { kind: 'forbidden', reason: NOT_ATTESTED };
    // Another answer, a timeout or a cancellation may have closed the review meanwhile.
    const again = this.check(body);
    return 'kind' in again ? again : this.accept(answer, answer.account ? 'oidc' : 'token');
  }

  /** Closes the review before anything is awaited, so that a second answer finds it closed. */
  private accept(
    { review_id, sources = [], attestation, comment = '', ...answer }: ReviewAnswer,
    identity: Resolution['identity'],
  ): Review {
    this.newSources = sources;
    const resolution: Resolution = { ...answer, comment, at: new Date().toISOString(), identity };
    const { id, reason, approvals = [], approvals_needed = 1 } = this.latest;
    const signs = reason === 'sign_off' && answer.decision === 'approve';
    if (signs) this.journal.add({ type: 'approved', id, approval: resolution });
    if (!signs || approvals.length + 1 >= approvals_needed) this.journal.add({ type: 'review_closed', id, resolution });
    return this.latest;
  }

  private note({ reason }: Refusal): void {
    this.refusals += 1;
    this.journal.warn(
      this.refusals <= MAX_NOTED_REFUSALS
        ? `Ignored review signal ${this.refusals}: ${oneLine(reason, 300)}.`
        : 'More review signals were ignored.',
    );
  }

  private async addSources(): Promise<void> {
    const sources = this.newSources.splice(0);
    if (sources.length === 0) return;
    try {
      const stored = await activities.storeSources({ id: this.journal.record.id, sources });
      this.journal.add({ type: 'sources_added', sources: stored });
    } catch (error) {
      this.journal.warn(`The reviewer's sources were not added: ${rootMessage(error)}`);
    }
    // Activities read a debate's sources from the archive.
    await this.journal.archive();
  }
}
