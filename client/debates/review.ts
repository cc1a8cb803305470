import { ConflictError, InputError, messageOf, MootError, NotFoundError } from '../../domain/errors';
import { rootMessage } from '../../domain/failure';
import { parseInput } from '../../domain/text/problems';
import { isOpen } from '../../domain/debate/record';
import {
  attestedText,
  describeAnswered,
  reviewAnswerSchema,
  type Review,
  type ReviewAnswer,
} from '../../domain/review/review';
import { submitReviewUpdate } from '../../workflows/definitions';
import { readSources, type SourceSpec } from './request';
import type { Project, Say } from '../project';
import type { Stores } from '../stores';

export type ReviewRequest = Omit<ReviewAnswer, 'sources' | 'attestation'> & { sources?: SourceSpec[] };

/** The reviewer is not allowed to answer this review. */
export class ForbiddenError extends InputError {
  override name = 'ForbiddenError';
}

const REFUSALS = { malformed: InputError, conflict: ConflictError, forbidden: ForbiddenError };

/** Resolves to the review once the workflow has accepted the answer, and rejects with the reason if it has not. */
export async function submitReview(
  { archive, temporal }: Stores,
  project: Project,
  say: Say,
  id: string,
  { sources, ...answer }: ReviewRequest,
  /** `attest`: the caller has made sure who the reviewer is. */
  { attest = false } = {},
): Promise<Review> {
  async function ended(): Promise<ConflictError> {
    const answered = describeAnswered((await archive.record(id))?.reviews ?? [], answer.review_id);
    return new ConflictError(
      `The review was refused: ${answered && `${answered}, and `}${id} has ended, so no review is open.`,
    );
  }
  const head = await archive.head(id);
  if (head && !isOpen(head.status)) throw await ended();

  const { refs, loaded } = await readSources(project, say, sources ?? []);
  await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  const body: ReviewAnswer = refs.length > 0 ? { ...answer, sources: refs } : answer;
  if (attest) {
    const checked = parseInput(reviewAnswerSchema, body, 'The review was refused');
    body.attestation = await archive.authenticate('attestation', attestedText(id, checked));
  }
  await temporal.connect();
  try {
    return await temporal.ask(id, (handle) => handle.executeUpdate(submitReviewUpdate, { args: [body] }));
  } catch (error) {
    const type = (error as { cause?: { type?: string } }).cause?.type ?? '';
    if (type in REFUSALS)
      throw new REFUSALS[type as keyof typeof REFUSALS](`The review was refused: ${rootMessage(error)}.`);
    if (error instanceof NotFoundError) throw head || (await temporal.describe(id)) ? await ended() : error;
    if (error instanceof InputError) throw error;
    // Whoever simply tried again might answer the next review with the same words.
    const again = answer.review_id ? `with --review-id ${answer.review_id}` : 'as it is';
    throw new MootError(
      `The review was sent but not confirmed, so it may yet count. ${messageOf(error)} Send it again ${again}: it cannot count twice.`,
    );
  }
}
