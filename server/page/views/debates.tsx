import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../../domain/text/printable';
import { statusSchema } from '../../../domain/debate/record';
import type { DebatePage } from '../../schemas';
import { debateLink, get } from '../api';
import { useCaller, useLoad, useTitle } from '../hooks';
import { DateRange, Field, Pager, Problem, StatusBadge, Table } from '../parts/basics';
import { label, moment } from '../words';

const PAGE = 25;
const NO_FILTER = { search: '', client: '', status: '', since: '', until: '' };

export function Debates(): VNode {
  useTitle('Debates');
  const { rights } = useCaller();
  const [filter, setFilter] = useState(NO_FILTER);
  const [offset, setOffset] = useState(0);
  const { value, error } = useLoad(
    () => get<DebatePage>('debates', { ...filter, client: filter.client.trim(), limit: PAGE, offset }),
    [filter, offset],
    { everyMs: 5000, afterMs: filter === NO_FILTER ? 0 : 200 },
  );
  const bind = (name: keyof typeof filter): { value: string; onInput(event: Event): void } => ({
    value: filter[name],
    onInput({ target }) {
      setFilter({ ...filter, [name]: (target as HTMLInputElement).value });
      setOffset(0);
    },
  });
  const filtered = Object.values(filter).some(Boolean);

  return (
    <>
      <h1>Debates</h1>
      <div class="filters" role="search">
        <Field name="Search" hint="whole words in the brief or the result">
          <input type="search" {...bind('search')} />
        </Field>
        <Field name="Client">
          <input {...bind('client')} />
        </Field>
        <Field name="Status">
          <select {...bind('status')}>
            <option value="">Any</option>
            {statusSchema.options.map((status) => (
              <option value={status}>{label(status)}</option>
            ))}
          </select>
        </Field>
        <DateRange bind={bind} />
      </div>
      <Problem error={error} />
      {value && (
        <div class="card list">
          {value.debates.length === 0 && (
            <p class="empty" role="status">
              {filtered ? 'No debate matches.' : 'There is no debate yet.'}{' '}
              {!filtered && rights.includes('start') && <a href="#/new">Start the first.</a>}
            </p>
          )}
          <Table
            head={['Question', 'Status', 'Client', 'Protocol', 'Started']}
            rows={value.debates.map(({ id, question, status, client, protocol, started_at }) => [
              <a href={debateLink(id)}>{oneLine(question, 160)}</a>,
              <StatusBadge status={status} />,
              client ?? '–',
              label(protocol),
              moment(started_at),
            ])}
          />
        </div>
      )}
      {value && <Pager offset={offset} size={PAGE} next={value.next_offset} go={setOffset} />}
    </>
  );
}
