import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DebateRecord } from '../../../../domain/debate/record';
import { seatName } from '../../../../domain/models/seats';
import { openReviewOf, type Resolution, type Review } from '../../../../domain/review/review';
import { DIMENSIONS, type Override } from '../../../../domain/review/score';
import { sameName } from '../../../../domain/text/names';
import { label, moment } from '../../words';
import type { ReviewDraft } from './draft';

interface Props {
  record: DebateRecord;
  draft: ReviewDraft;
  /** The address is that of the review, which may have closed long ago. */
  asked: boolean;
}

export function scoreLines({ settings }: DebateRecord, scores: Override[] = []): string[] {
  return scores.map((score) => {
    const points = DIMENSIONS.filter((name) => score[name]).map(
      (name) => `${label(name).toLowerCase()} ${score[name]}`,
    );
    return `${seatName(score.subject, settings)}: ${points.join(', ')}`;
  });
}

function Outcome({ record, review }: { record: DebateRecord; review: Review }): VNode {
  const { resolution, approvals = [] } = review;
  if (!resolution) return <p>The review closed with no answer.</p>;
  const { reviewer, decision, at, comment, winner, scores } = resolution;
  const names = decision === 'approve' && approvals.map((approval) => approval.reviewer).join(' and ');
  const details = [...scoreLines(record, scores), ...(winner ? [`winner: ${winner}`] : [])].join('; ');
  return (
    <p>
      <strong>
        {names || reviewer} decided this review: {label(decision)}
      </strong>
      {details && ` (${details})`}, on {moment(at)}. {comment && <q>{comment}</q>}
    </p>
  );
}

function Unsent({ record, draft }: Omit<Props, 'asked'>): VNode {
  const { comment, corrections, files } = draft.value;
  const lines = [
    comment.trim(),
    ...scoreLines(record, draft.scores),
    ...Object.values(corrections).map(({ claim, verdict, reason }) => `“${claim}” is ${verdict}: ${reason}`),
    ...files.map(({ name }) => name),
  ];
  return <blockquote class="prose">{lines.filter(Boolean).join('\n')}</blockquote>;
}

/** Confirms one's own decision. If someone else came first, says who decided what, and keeps the draft. */
export function Answered({ record, draft, asked }: Props): VNode | null {
  const { reviews } = record;
  const open = openReviewOf(record);
  const [recorded, setRecorded] = useState<Resolution & { review: string }>();
  const [watched, watch] = useState<string>();
  const box = useRef<HTMLDivElement>(null);

  const { sent } = draft.value;
  const answered = reviews.find(({ id }) => id === sent?.review);
  const own = [answered?.resolution, ...(answered?.approvals ?? [])].find(
    (answer) => answer?.decision === sent?.decision && sameName(answer?.reviewer, sent?.reviewer),
  );
  useLayoutEffect(() => {
    if (own && sent) {
      setRecorded({ ...own, review: sent.review });
      watch(undefined);
      draft.clear();
    } else if (!watched && open) watch(open.id);
  }, [own, open, watched]);

  const since = (!draft.isEmpty && draft.value.review) || watched || (asked && !open && reviews.at(-1)?.id);
  const first = reviews.findIndex(({ id }) => id === since);
  const isNews = ({ id, state, resolution }: Review): boolean =>
    state !== 'open' && !(id === recorded?.review && resolution?.at === recorded.at);
  const closed = own || first < 0 ? [] : reviews.slice(first).filter(isNews);
  // The buttons that had the focus are gone, and the person may be far down the page.
  useLayoutEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.scrollIntoView({ block: 'nearest' });
  }, [closed.length, recorded]);

  if (closed.length === 0) {
    const next = open && open.id !== recorded?.review && 'The debate now has another question for a reviewer.';
    return recorded ? (
      <div class="notice good answered" role="status" tabIndex={-1} ref={box}>
        <strong>Your decision is on record: {label(recorded.decision)}.</strong> {next}
      </div>
    ) : null;
  }
  const dismiss = (): void => {
    if (open && !draft.isEmpty) draft.change({ review: open.id, sent: null });
    else draft.clear();
    setRecorded(undefined);
    watch(undefined);
  };
  return (
    <div class="notice answered" role="alert" tabIndex={-1} ref={box}>
      {closed.map((review) => (
        <Outcome record={record} review={review} />
      ))}
      {!draft.isEmpty && (
        <>
          <p>Your draft was not sent. {open ? 'It is kept for the review that is open now.' : 'It is kept here:'}</p>
          {!open && <Unsent record={record} draft={draft} />}
        </>
      )}
      {(open || !draft.isEmpty) && <button onClick={dismiss}>{open ? 'Dismiss' : 'Discard my draft'}</button>}
    </div>
  );
}
