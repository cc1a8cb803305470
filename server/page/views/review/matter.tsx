import type { VNode } from 'preact';
import { statementsKey } from '../../../../domain/debate/memo';
import type { DebateRecord } from '../../../../domain/debate/record';
import { seatName } from '../../../../domain/models/seats';
import type { Review } from '../../../../domain/review/review';
import { SIDES } from '../../../../workflows/protocols/adversarial/seats';
import { Memo } from '../../memo/memo';
import { scoreLines } from './answered';
import { Claims } from './claims';
import { Argument, Dispute } from './dispute';
import type { ReviewDraft } from './draft';
import { showsWholeResult } from './stakes';

function Sides({ record }: { record: DebateRecord }): VNode {
  return (
    <>
      <div class="pair">
        {SIDES.map((side) => (
          <section class="card">
            <h2>{seatName(side, record.settings)}</h2>
            <Argument record={record} seat={side} />
          </section>
        ))}
      </div>
      {record.ruling && (
        <section class="card">
          <h2>The judge's reasons</h2>
          <p class="prose">{record.ruling.reasons}</p>
        </section>
      )}
    </>
  );
}

/** What the reviewer is to judge. `draft` is absent when they may not override. */
export function Matter({
  record,
  review,
  draft,
}: {
  record: DebateRecord;
  review: Review;
  draft?: ReviewDraft;
}): VNode {
  const { memo, citations } = record;
  const { reason, subjects, decisions, claims, overrides = [] } = review;
  const dispute = (subject: string): VNode => <Dispute key={subject} {...{ record, review, subject, draft }} />;
  const disputed = review.disputes.map(({ subject }) => subject);
  const others = subjects.filter((subject) => !disputed.includes(subject));
  const memos = memo ? citations.filter(({ turn }) => turn === memo.turn || turn === statementsKey(memo.turn)) : [];
  return (
    <>
      {overrides.length > 0 && (
        <section class="card">
          <h2>Earlier overrides</h2>
          <ul>
            {overrides.map((score) => (
              <li>
                {scoreLines(record, [score])}, by {score.reviewer}
              </li>
            ))}
          </ul>
          <p class="muted">They stand, unless you set the same score again.</p>
        </section>
      )}
      {showsWholeResult({ record, review }) && <Memo record={record} />}
      {claims.length > 0 && (
        <section class="card">
          <h2>Unverified claims</h2>
          <Claims citations={claims} />
        </section>
      )}
      {disputed.map(dispute)}
      {subjects.length === 0 && decisions.includes('override') && <Sides record={record} />}
      {others.length > 0 && (
        <details open={reason === 'sampled'}>
          <summary>
            The arguments {disputed.length > 0 ? 'that are not in dispute' : 'and their scores'} ({others.length})
          </summary>
          {others.map(dispute)}
        </details>
      )}
      {memos.length > 0 && reason !== 'over_budget' && (
        <details>
          <summary>The memo's own claims</summary>
          <div class="card">
            <Claims citations={memos} />
          </div>
        </details>
      )}
    </>
  );
}
