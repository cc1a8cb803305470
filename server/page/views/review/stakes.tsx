import type { VNode } from 'preact';
import { conclusionOf } from '../../../../domain/debate/conclusion';
import type { DebateRecord } from '../../../../domain/debate/record';
import { percent, usageText } from '../../../../domain/render/words';
import { approvedSoFar, type Review } from '../../../../domain/review/review';
import { budgetStakes } from '../../../../domain/review/stakes';
import { oneLine } from '../../../../domain/text/printable';
import { callout, paragraph } from '../../../../domain/render/document';
import { cautions } from '../../../../workflows/protocols/decision/first-page';
import { debateLink } from '../../api';
import { Notices } from '../../memo/memo';
import { Blocks } from '../../parts/blocks';
import { label, questionOf } from '../../words';

interface Props {
  record: DebateRecord;
  review: Review;
}

const MAX_SUMMARY = 600;

/** A review that release 0.1.0 opened has no such line of its own. */
export function stakesOf({ record, review }: Props): string | undefined {
  return review.stakes ?? (review.reason === 'over_budget' ? budgetStakes(record.settings.budget) : undefined);
}

/** The result, with its warnings, is then itself the matter to judge. */
export function showsWholeResult({ record, review: { reason } }: Props): boolean {
  return reason === 'sign_off' || (reason === 'question' && record.answer !== null);
}

function Provisional({ record }: Pick<Props, 'record'>): VNode | null {
  const { memo, ruling, id } = record;
  if (!memo && !ruling) return null;
  const confidence = conclusionOf(record)?.confidence;
  const backers = memo?.stances.filter(({ last }) => last === memo.recommendation);
  const standing = [
    memo && `Backed by ${backers?.length} of ${memo.stances.length} roles.`,
    ruling && (ruling.winner === 'tie' ? 'A tie.' : `For the ${ruling.winner}.`),
    typeof confidence === 'number' && `Self-reported confidence: ${percent(confidence)}.`,
  ];
  return (
    <section class="card">
      <h2>{memo ? `Provisional recommendation: ${memo.recommendation}` : 'Provisional ruling'}</h2>
      {memo && <Blocks content={callout(cautions(record, memo).map(paragraph))} />}
      <p>{oneLine(memo?.summary ?? ruling?.decision ?? '', MAX_SUMMARY)}</p>
      <p class="muted">
        {standing.filter(Boolean).join(' ')} <a href={debateLink(id, 'memo')}>Read the {memo ? 'memo' : 'ruling'}</a>
      </p>
    </section>
  );
}

/** What is asked, what the answer can change, what stands so far, and what to beware of. */
export function Stakes({ record, review }: Props): VNode {
  const stakes = stakesOf({ record, review });
  const brief = !showsWholeResult({ record, review });
  return (
    <>
      <div class="stakes">
        <section class="card asked">
          <h2>{label(review.reason)}</h2>
          <p>
            {questionOf(review)}
            {approvedSoFar(review)}
          </p>
          {stakes && (
            <p>
              <strong>At stake:</strong> {stakes}
            </p>
          )}
          {review.reason === 'over_budget' && <p class="muted">So far: {usageText(record.usage)}</p>}
        </section>
        {brief && <Provisional record={record} />}
      </div>
      {brief && <Notices record={record} />}
    </>
  );
}
