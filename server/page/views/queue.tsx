import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../../domain/text/printable';
import type { ReviewPage } from '../../schemas';
import { debateLink, get } from '../api';
import { useLoad, useTitle } from '../hooks';
import { Badge, Pager, Problem, Table } from '../parts/basics';
import { elapsed, label } from '../words';

const PAGE = 25;

export function Queue(): VNode {
  useTitle('Reviews');
  const [offset, setOffset] = useState(0);
  const { value, error } = useLoad(() => get<ReviewPage>('reviews', { limit: PAGE, offset }), [offset], {
    everyMs: 5000,
  });
  return (
    <>
      <h1>Reviews</h1>
      <p class="muted">Debates that wait for a person, oldest first.</p>
      <Problem error={error} />
      {value && (
        <div class="card list">
          {value.reviews.length === 0 && <p class="empty">Nothing is waiting.</p>}
          <Table
            head={['Question', 'Reason', 'Client', 'Waiting']}
            rows={value.reviews.map(({ id, question, client, review }) => [
              <>
                <a href={debateLink(id, 'review')}>{oneLine(question, 160)}</a>
                <div class="muted">{review.question}</div>
              </>,
              <Badge tone="warn">{label(review.reason)}</Badge>,
              client ?? '–',
              elapsed(review.opened_at),
            ])}
          />
        </div>
      )}
      {value && <Pager offset={offset} size={PAGE} next={value.next_offset} go={setOffset} />}
    </>
  );
}
