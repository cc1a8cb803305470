// The address holds the view and its filters, as in `#/debates?client=acme&page=2`. Each history entry keeps its scroll.
import { useEffect, useState } from 'preact/hooks';

const SCROLLS = 'moot.scrolls';
const MAX_SCROLLS = 100;
const MOVED = 'moot:moved';

function parse(hash: string): { path: string; query: URLSearchParams } {
  const [path = '', ...query] = hash.split('?');
  return { path, query: new URLSearchParams(query.join('?')) };
}

function useHash(): string {
  const [, redraw] = useState(location.hash);
  useEffect(() => {
    const stop = new AbortController();
    const hear = (): void => redraw(location.hash);
    for (const type of ['hashchange', MOVED]) addEventListener(type, hear, { signal: stop.signal });
    hear();
    return () => stop.abort();
  }, []);
  return location.hash;
}

/** The parts of the path, such as `['debates', ID, 'memo']`. */
export function useRoute(): string[] {
  return parse(useHash()).path.slice(2).split('/');
}

/** Moves without a new history entry, so that Back does not step through every key that was typed. */
export function replaceAddress(hash: string): void {
  history.replaceState(history.state, '', hash);
  dispatchEvent(new Event(MOVED));
}

export interface Query<Name extends string> {
  values: Record<Name, string>;
  /** From 1. */
  page: number;
  linkTo(page: number): string;
  /** For an input. A changed filter starts at the first page. */
  bind(name: Name): { value: string; onInput(event: Event): void };
}

/** The filters and the page number in the address. A filter that has its default is left out of it. */
export function useQuery<Name extends string>(defaults: Record<Name, string>): Query<Name> {
  const { path, query } = parse(useHash());
  const names = Object.keys(defaults) as Name[];
  const values = Object.fromEntries(names.map((name) => [name, query.get(name) ?? defaults[name]])) as typeof defaults;
  const link = (filters: typeof defaults, page: number): string => {
    const given = names.filter((name) => filters[name] !== defaults[name]).map((name) => [name, filters[name]]);
    const search = String(new URLSearchParams([...given, ...(page > 1 ? [['page', String(page)]] : [])]));
    return `${path || '#/'}${search && `?${search}`}`;
  };
  return {
    values,
    page: Number(/^[1-9]\d{0,5}$/.exec(query.get('page') ?? '')?.[0] ?? 1),
    linkTo: (page) => link(values, page),
    bind: (name) => ({
      value: values[name],
      onInput: ({ target }) => replaceAddress(link({ ...values, [name]: (target as HTMLInputElement).value }, 1)),
    }),
  };
}

/** The browser restores a scroll before the view has loaded, when there is nothing to scroll. This waits for it. */
export function keepScroll(): void {
  history.scrollRestoration = 'manual';
  const scrolls = new Map<string, number>(JSON.parse(sessionStorage.getItem(SCROLLS) ?? '[]'));
  let entry = '';
  let wanted: number | undefined;
  let reached = 0;

  const restore = (): void => {
    if (wanted === undefined) return;
    scrollTo(0, wanted);
    reached = scrollY;
    if (wanted === 0) wanted = undefined;
  };
  const arrive = (): void => {
    if (!history.state?.entry) history.replaceState({ entry: `${Date.now()}-${Math.random()}` }, '');
    entry = history.state.entry;
    wanted = scrolls.get(entry) ?? 0;
    restore();
  };
  const remember = (): void => {
    if (entry !== history.state?.entry) return;
    // A page that shrinks scrolls too, but only to its end.
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    if (scrollY !== reached && !atEnd) wanted = undefined;
    if (wanted === undefined) scrolls.set(entry, scrollY);
  };

  // A view loads in steps, so the place is held until the person moves.
  new ResizeObserver(restore).observe(document.body);
  for (const type of ['wheel', 'touchstart', 'pointerdown', 'keydown'])
    addEventListener(type, () => (wanted = undefined), { passive: true, capture: true });
  addEventListener('scroll', remember);
  addEventListener('hashchange', arrive);
  addEventListener('pagehide', () => {
    remember();
    sessionStorage.setItem(SCROLLS, JSON.stringify([...scrolls].slice(-MAX_SCROLLS)));
  });
  arrive();
}
