import type { VNode } from 'preact';
import { oneLine } from '../../../domain/text/printable';
import { statusSchema } from '../../../domain/debate/record';
import type { DebatePage } from '../../schemas';
import { useQuery } from '../address';
import { debateLink, get } from '../api';
import { useCaller, useLoad, useTitle } from '../hooks';
import { Field, Problem, StatusBadge, Table } from '../parts/basics';
import { ClientField, DateRange, instantsOf, Pager, rowsOf, useClients } from '../parts/filters';
import { TrailOffer } from '../parts/trail';
import { label, moment } from '../words';

export function Debates(): VNode {
  useTitle('Debates');
  const { rights } = useCaller();
  const query = useQuery({ search: '', client: '', status: '', since: '', until: '' });
  const { values, page, bind } = query;
  const { value, error, fresh } = useLoad(
    async () =>
      get<DebatePage>('debates', { ...values, ...instantsOf(values), client: values.client.trim(), ...rowsOf(page) }),
    [query.linkTo(page)],
    { everyMs: 5000, afterMs: 200 },
  );
  const filtered = Object.values(values).some(Boolean);
  const empty = fresh && value?.debates.length === 0;

  return (
    <>
      <h1>Debates</h1>
      <TrailOffer />
      <div class="filters" role="search">
        <Field name="Search" hint="an ID, or whole words of the brief or result">
          <input type="search" {...bind('search')} />
        </Field>
        <ClientField bound={bind('client')} known={useClients()} any="Any" />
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
          {empty && page === 1 && (
            <p class="empty" role="status">
              {filtered ? 'No debate matches.' : 'There is no debate yet.'}{' '}
              {filtered && <a href="#/debates">Show all.</a>}
              {!filtered && rights.includes('start') && <a href="#/new">Start the first.</a>}
            </p>
          )}
          <Table
            head={['Question', 'Status', 'Client', 'Protocol', 'Started']}
            rows={value.debates.map(({ id, question, status, client, protocol, started_at }) => [
              <a href={debateLink(id)}>{oneLine(question, 160)}</a>,
              <StatusBadge status={status} />,
              <span class="client">{client ?? '–'}</span>,
              label(protocol),
              moment(started_at),
            ])}
          />
        </div>
      )}
      {value && <Pager query={query} more={value.next_offset !== null} last={empty ? 1 : undefined} />}
    </>
  );
}
