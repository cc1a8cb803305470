import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { replaceAddress, type Query } from '../address';
import { get } from '../api';
import { useCaller, useLoad } from '../hooks';
import { Field } from './basics';

type Bound = ReturnType<Query<string>['bind']>;

export const PAGE_SIZE = 25;

/** The rows that a page of a list asks for. */
export const rowsOf = (page: number): { limit: number; offset: number } => ({
  limit: PAGE_SIZE,
  offset: (page - 1) * PAGE_SIZE,
});

/** The first and the last instant of the chosen days, in the viewer's time zone. */
export function instantsOf({ since, until }: Record<'since' | 'until', string>): Record<'since' | 'until', string> {
  if (since && until && since > until) throw new Error('“From” is later than “To”.');
  const at = (day: string, time: string): string => {
    const date = new Date(`${day}T${time}`);
    return Number.isNaN(date.getTime()) ? day : date.toISOString();
  };
  return { since: at(since, '00:00'), until: at(until, '23:59:59.999') };
}

export function DateRange({ bind }: { bind(name: 'since' | 'until'): Bound }): VNode {
  return (
    <>
      <Field name="From">
        <input type="date" max="9999-12-31" {...bind('since')} />
      </Field>
      <Field name="To">
        <input type="date" max="9999-12-31" {...bind('until')} />
      </Field>
    </>
  );
}

export function useClients(): string[] | undefined {
  return useLoad(() => get<{ clients: { name: string }[] }>('clients'), []).value?.clients.map(({ name }) => name);
}

/** A scoped token picks one of its clients. Anyone else may also type a name. `any` names the empty choice. */
export function ClientField(props: { bound: Bound; known?: string[]; hint?: string; any?: string }): VNode {
  const { bound, known = [], hint, any } = props;
  const { clients } = useCaller();
  return (
    <Field name="Client" hint={hint}>
      {clients ? (
        <select {...bound}>
          {any && <option value="">{any}</option>}
          {[...new Set([...clients, bound.value])].map((name) => name && <option value={name}>{name}</option>)}
        </select>
      ) : (
        <>
          <input list="clients" autocomplete="off" placeholder={any} {...bound} />
          <datalist id="clients">
            {known.map((name) => (
              <option value={name} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  );
}

/** `last` is where to go when this page has no rows left. */
export function Pager(props: { query: Query<never>; more: boolean; last?: number }): VNode | null {
  const { query, more, last } = props;
  const { page, linkTo } = query;
  useEffect(() => {
    if (last !== undefined && last < page) replaceAddress(linkTo(last));
  }, [last, page]);
  if (page === 1 && !more) return null;
  const go = (to: number) => (): void => void (location.hash = linkTo(to));
  return (
    <nav class="actions" aria-label="Pages">
      <button disabled={page === 1} onClick={go(page - 1)}>
        Previous
      </button>
      <span class="muted">Page {page}</span>
      <button disabled={!more} onClick={go(page + 1)}>
        Next
      </button>
    </nav>
  );
}
