import { createContext } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../domain/errors';
import type { SessionBody } from '../schemas';
import { mayHaveChanged } from './changes';

export const CallerContext = createContext<SessionBody | undefined>(undefined);

export function useCaller(): SessionBody {
  return useContext(CallerContext) as SessionBody;
}

/**
 * Loads when `keys` change. With `everyMs` it loads again that often, and whenever the data may have changed.
 * The last value stays in view meanwhile, and `fresh` says whether it is for these keys.
 */
export function useLoad<Value>(
  load: () => Promise<Value>,
  keys: unknown[],
  { everyMs = 0, afterMs = 0 } = {},
): { value?: Value; error?: string; fresh: boolean } {
  const asked = useMemo(() => ({}), keys);
  const [state, setState] = useState<{ value?: Value; error?: string; asked?: object }>({});
  useEffect(() => {
    const stop = new AbortController();
    const run = async (): Promise<void> => {
      for (let value: Value | undefined; !stop.signal.aborted;) {
        let error: string | undefined;
        try {
          value = await load();
        } catch (cause) {
          error = messageOf(cause);
        }
        if (!stop.signal.aborted) setState({ value, error, asked });
        if (everyMs === 0) return;
        await mayHaveChanged(everyMs, stop.signal);
      }
    };
    const timer = setTimeout(run, state.asked ? afterMs : 0);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [asked]);
  const fresh = state.asked === asked;
  return { value: state.value, error: fresh ? state.error : undefined, fresh };
}

/** Something that a click sets going. Its error stands until `about` changes. */
export function useAction(about?: unknown): {
  busy: boolean;
  error?: string;
  run(work: () => Promise<unknown>): void;
} {
  const [state, setState] = useState<{ busy: boolean; error?: string; about?: unknown }>({ busy: false });
  return {
    busy: state.busy,
    error: state.about === about ? state.error : undefined,
    run(work) {
      if (state.busy) return;
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error: messageOf(error), about }),
      );
    },
  };
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · moot`), [title]);
}
