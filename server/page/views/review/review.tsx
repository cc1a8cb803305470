import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DebateRecord } from '../../../../domain/debate/record';
import type { Decision, Review } from '../../../../domain/review/review';
import { sameName } from '../../../../domain/text/names';
import { useCaller } from '../../hooks';
import { Field, Problem } from '../../parts/basics';
import { label } from '../../words';
import { Correcting } from './claims';
import { Confirm, effectOf } from './confirm';
import type { ReviewDraft } from './draft';
import { Matter } from './matter';
import { Stakes } from './stakes';

const REMEMBERED_NAME = 'moot.reviewer';
const NOTHING_OWN = 'To override, first choose a score of your own, or correct a verdict.';

export function ReviewForm({
  record,
  review,
  draft,
}: {
  record: DebateRecord;
  review: Review;
  draft: ReviewDraft;
}): VNode {
  const { name, rights } = useCaller();
  const [claimed, setClaimed] = useState(localStorage.getItem(REMEMBERED_NAME) ?? '');
  const [chosen, setChosen] = useState<Decision>();
  const [tooSoon, setTooSoon] = useState(false);
  const nameInput = useRef<HTMLInputElement>(null);

  const reviewer = name ?? claimed.trim();
  const starter = record.settings.review.independent ? record.started_by : null;
  const barred = sameName(starter, reviewer);
  const hasSigned = review.approvals?.some((approval) => sameName(approval.reviewer, reviewer));
  // A name that is typed can be changed, so its form stays.
  const hasForm = rights.includes('review') && !(barred && name);
  const editable = hasForm && review.decisions.includes('override') ? draft : undefined;
  const judges = Boolean(draft.holds.scores ?? draft.holds.corrections);
  const lacksOwn = review.subjects.length > 0 && !judges;

  const choose = (decision: Decision): void => {
    if (decision === 'override' && lacksOwn) setTooSoon(true);
    else if (nameInput.current?.reportValidity() !== false) setChosen(decision);
  };
  const caution = [
    !rights.includes('review') && 'You may read this review, but not answer it.',
    barred && 'You started this debate, so someone else must review it.',
    hasSigned && 'You have signed. The sign-off now needs someone else.',
    starter && !reviewer && `${starter} started this debate, so someone else must review it.`,
  ].find(Boolean);

  return (
    <div class="review">
      {caution && <p class={barred ? 'notice bad' : 'notice'}>{caution}</p>}
      <Stakes record={record} review={review} />
      <Correcting.Provider value={editable}>
        <Matter record={record} review={review} draft={editable} />
      </Correcting.Provider>
      {hasForm && (
        <>
          <section class="card decision">
            <h2>Your decision</h2>
            <div>
              <Field name="Reviewer" hint={name ? 'signed in' : 'recorded as given'}>
                <input
                  ref={nameInput}
                  required
                  pattern=".*\S.*"
                  maxLength={200}
                  readOnly={name !== null}
                  value={name ?? claimed}
                  onInput={({ currentTarget: { value } }) => {
                    setClaimed(value);
                    localStorage.setItem(REMEMBERED_NAME, value);
                  }}
                />
              </Field>
              <Problem error={barred ? `${starter} started this debate, and cannot review it.` : undefined} />
              <Field name="Comment" hint="goes on the record">
                <textarea rows={4} maxLength={10_000} disabled={barred} {...draft.bind('comment')} />
              </Field>
            </div>
            <dl class="facts">
              {review.decisions.map((decision) => [
                <dt>{label(decision)}</dt>,
                <dd>{effectOf(decision, record, review)}</dd>,
              ])}
            </dl>
          </section>
          <div class="card decide" role="group" aria-label="Decide">
            <span class="muted" role="status">
              {tooSoon && lacksOwn ? (
                <strong class="lacking">{NOTHING_OWN}</strong>
              ) : (
                !draft.isEmpty &&
                `In your draft: ${[...Object.values(draft.holds), draft.value.comment.trim() && 'a comment'].filter(Boolean).join(', ')}`
              )}
            </span>
            <div>
              {review.decisions.map((decision) => (
                <button
                  class={decision === 'override' && judges ? 'primary' : undefined}
                  disabled={barred || (decision === 'approve' && hasSigned)}
                  onClick={() => choose(decision)}
                >
                  {label(decision)}
                </button>
              ))}
            </div>
          </div>
        </>
      )}
      {chosen && (
        <Confirm {...{ record, review, draft, reviewer }} decision={chosen} onClose={() => setChosen(undefined)} />
      )}
    </div>
  );
}
