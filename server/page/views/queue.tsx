import type { VNode } from 'preact';
import { approvedSoFar } from '../../../domain/review/review';
import { oneLine } from '../../../domain/text/printable';
import type { ReviewPage } from '../../schemas';
import { useQuery } from '../address';
import { debateLink, get } from '../api';
import { useLoad, useTitle } from '../hooks';
import { Badge, Problem, Table } from '../parts/basics';
import { PAGE_SIZE, Pager, rowsOf } from '../parts/filters';
import { elapsed, label, questionOf } from '../words';

export function Queue(): VNode {
  useTitle('Reviews');
  const query = useQuery({});
  const { page } = query;
  const { value, error, fresh } = useLoad(() => get<ReviewPage>('reviews', rowsOf(page)), [page], { everyMs: 5000 });
  const last = fresh && value ? Math.ceil(value.total / PAGE_SIZE) || 1 : undefined;
  return (
    <>
      <h1>Reviews</h1>
      <p class="muted">Debates that wait for a person, oldest first.</p>
      <Problem error={error} />
      {value && (
        <div class="card list">
          {value.total === 0 && <p class="empty">Nothing is waiting.</p>}
          <Table
            head={['Question', 'Reason', 'Client', 'Waiting']}
            rows={value.reviews.map(({ id, question, client, review }) => [
              <>
                <a href={debateLink(id, 'review')}>{oneLine(question, 160)}</a>
                <div class="muted">
                  {questionOf(review)}
                  {approvedSoFar(review)}
                </div>
              </>,
              <Badge tone="warn">{label(review.reason)}</Badge>,
              <span class="client">{client ?? '–'}</span>,
              elapsed(review.opened_at),
            ])}
          />
        </div>
      )}
      {value && <Pager query={query} more={value.next_offset !== null} last={last} />}
    </>
  );
}
