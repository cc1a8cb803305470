import { count } from '../../../../domain/render/words';
import type { Correction } from '../../../../domain/review/correction';
import type { Decision } from '../../../../domain/review/review';
import { DIMENSIONS, type Override } from '../../../../domain/review/score';
import { discard, type Chosen } from '../../chosen-files';
import { useDraft, type Draft } from '../../drafts';

interface Answer {
  /** The review that was open when it was begun. */
  review: string;
  comment: string;
  /** By subject. */
  own: Record<string, Override>;
  /** By citation. */
  corrections: Record<string, Correction & { claim: string }>;
  files: Chosen[];
  /** Set before the request, so that one's own decision is known for that even if the reply is lost. */
  sent: { review: string; decision: Decision; reviewer: string } | null;
}

export type ReviewDraft = Draft<Answer> & {
  scores: Override[];
  /** What it holds besides the comment, in words, by what can carry it. */
  holds: { scores?: string; corrections?: string; files?: string };
  isEmpty: boolean;
  clear(): void;
};

const BLANK: Answer = { review: '', comment: '', own: {}, corrections: {}, files: [], sent: null };

/** One for a debate, so that it outlives a review that someone else answers. */
export function useReviewDraft(debate: string, open: string | undefined): ReviewDraft {
  const { value, change } = useDraft(`review/${debate}`, BLANK);
  const write: ReviewDraft['change'] = (changes) =>
    change((now) => ({
      review: (!isEmpty && now.review) || open || '',
      ...(typeof changes === 'function' ? changes(now) : changes),
    }));
  const points = (score: Override): number => DIMENSIONS.filter((dimension) => score[dimension]).length;
  const scores = Object.values(value.own).filter(points);
  const some = (amount: number, noun: string): string | undefined => (amount > 0 ? count(amount, noun) : undefined);
  const holds = {
    scores: some(
      scores.reduce((sum, score) => sum + points(score), 0),
      'score',
    ),
    corrections: some(Object.keys(value.corrections).length, 'correction'),
    files: some(value.files.length, 'document'),
  };
  const isEmpty = !value.comment.trim() && !Object.values(holds).some(Boolean);
  return {
    value,
    change: write,
    bind: (name) => ({
      value: String(value[name]),
      onInput: ({ target }) => write({ [name]: (target as HTMLInputElement).value }),
    }),
    scores,
    holds,
    isEmpty,
    clear() {
      discard(value.files);
      change(BLANK);
    },
  };
}
