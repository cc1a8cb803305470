import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DebateRecord } from '../../../../domain/debate/record';
import { winnerSchema, type Decision, type Review, type Winner } from '../../../../domain/review/review';
import { oneLine } from '../../../../domain/text/printable';
import { replaceAddress } from '../../address';
import { ApiError, debateLink, debatePath, post } from '../../api';
import { toSend, type Chosen } from '../../chosen-files';
import { useAction } from '../../hooks';
import { Field, Problem } from '../../parts/basics';
import { Dialog } from '../../parts/dialog';
import { FileDrop } from '../../parts/file-drop';
import type { ReviewDraft } from './draft';
import { stakesOf } from './stakes';

interface Props {
  record: DebateRecord;
  review: Review;
  draft: ReviewDraft;
  reviewer: string;
  decision: Decision;
  onClose(): void;
}

const MAX_FILES = 50;
const BUTTONS: Record<Decision, string> = {
  approve: 'Approve the result',
  override: 'Send my override',
  revise: 'Ask for another round',
  conclude: 'Conclude the debate',
  reject: 'Reject the debate',
};
const CARRIES: Partial<Record<Decision, string[]>> = {
  override: ['scores', 'corrections'],
  revise: ['corrections', 'files'],
};

export function effectOf(decision: Decision, record: DebateRecord, review: Review): string {
  const { reason, subjects, disputes, approvals = [], approvals_needed = 1 } = review;
  switch (decision) {
    case 'approve':
      if (reason === 'over_budget') return stakesOf({ record, review }) ?? '';
      if (reason === 'sign_off')
        return `You sign the result as it stands. Yours is approval ${approvals.length + 1} of ${approvals_needed}.`;
      return `The debate carries on as things stand.${disputes.length > 0 ? " A disputed score becomes the judges' mean." : ''}`;
    case 'override':
      return subjects.length > 0
        ? "Your scores and corrections replace the panel's, and the memo is written again."
        : 'You name the winner, or correct verdicts for the judge to rule on.';
    case 'revise':
      return 'The panel argues one more round on your comment, with any documents that you add.';
    case 'conclude':
      return 'There is no more argument: the result is written from what there is.';
    case 'reject':
      return 'The debate ends as rejected, for good.';
  }
}

/** Says what a decision does, and what of the draft it would leave out, before it is sent. */
export function Confirm({ record, review, draft, reviewer, decision: chosen, onClose }: Props): VNode {
  const [decision, setDecision] = useState(chosen);
  const { comment, files } = draft.value;
  const corrections = Object.values(draft.value.corrections);
  const { busy, error, run } = useAction(JSON.stringify([decision, comment, files.map(({ id }) => id)]));
  const carries = (part: string): boolean => Boolean(CARRIES[decision]?.includes(part));
  const listed = (wanted: boolean): string =>
    Object.entries(draft.holds)
      .flatMap(([part, words]) => (words && carries(part) === wanted ? words : []))
      .join(' and ');
  const namesWinner = decision === 'override' && review.subjects.length === 0;
  const judges = draft.holds.scores ?? draft.holds.corrections;
  const setFiles = (now: Chosen[]): void => draft.change({ files: now });

  const answer = (winner?: Winner): void =>
    run(async () => {
      const unexplained = carries('corrections') && corrections.find(({ reason }) => !reason.trim());
      if (unexplained) throw new Error(`First say why you correct “${oneLine(unexplained.claim, 100)}”.`);
      if (decision === 'revise' && !comment.trim()) throw new Error('Say what the next round should be about.');
      const uploads = carries('files') ? await toSend(files, setFiles, MAX_FILES) : [];
      const body = {
        reviewer,
        decision,
        comment,
        review_id: review.id,
        winner,
        scores: carries('scores') && draft.holds.scores ? draft.scores : undefined,
        corrections:
          carries('corrections') && corrections.length > 0 ? corrections.map(({ claim, ...rest }) => rest) : undefined,
      };
      draft.change({ sent: { review: review.id, decision, reviewer } });
      await post(`${debatePath(record.id)}/reviews`, body, uploads).catch((refusal: unknown) => {
        if (refusal instanceof ApiError && refusal.status >= 400 && refusal.status < 500) draft.change({ sent: null });
        throw refusal;
      });
      onClose();
      // With no tab named, the view follows the debate.
      if (location.hash === debateLink(record.id, 'review')) replaceAddress(debateLink(record.id));
    });

  const approves = { over_budget: 'Approve one more budget', sign_off: 'Sign off' }[review.reason as string];
  const button = (decision === 'approve' && approves) || BUTTONS[decision];
  return (
    <Dialog title={`${button}?`} onClose={onClose}>
      <p>
        {effectOf(decision, record, review)} {listed(true) && `Your ${listed(true)} will be sent.`}
      </p>
      {listed(false) && (
        <p class="notice" role="alert">
          <strong>Your {listed(false)} would not be used.</strong>{' '}
          {judges && decision !== 'override' && review.decisions.includes('override') && (
            <button class="link" onClick={() => setDecision('override')}>
              Override instead
            </button>
          )}
        </p>
      )}
      <Field
        name={decision === 'revise' ? 'What should the next round be about?' : 'Your reasons'}
        hint={`on record under ${reviewer}`}
      >
        <textarea rows={4} autofocus maxLength={10_000} {...draft.bind('comment')} />
      </Field>
      {decision === 'revise' && <FileDrop files={files} most={MAX_FILES} onChange={setFiles} />}
      <Problem error={error} />
      <div class="actions">
        {namesWinner &&
          winnerSchema.options.map((winner) => (
            <button disabled={busy} onClick={() => answer(winner)}>
              {winner === 'tie' ? 'Rule a tie' : `Rule for the ${winner}`}
            </button>
          ))}
        {(!namesWinner || judges) && (
          <button class={decision === 'reject' ? 'danger' : 'primary'} disabled={busy} onClick={() => answer()}>
            {namesWinner ? 'Send only my corrections' : button}
          </button>
        )}
      </div>
    </Dialog>
  );
}
