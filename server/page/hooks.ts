import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../domain/errors';
import type { SessionBody } from '../schemas';

export const CallerContext = createContext<SessionBody | undefined>(undefined);

export function useCaller(): SessionBody {
  return useContext(CallerContext) as SessionBody;
}

/** Loads when `keys` change, and again every `everyMs`. The last value stays in view meanwhile. */
export function useLoad<Value>(
  load: () => Promise<Value>,
  keys: unknown[],
  { everyMs = 0, afterMs = 0 } = {},
): { value?: Value; error?: string } {
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const run = async (): Promise<void> => {
      const next = await load().then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (!wanted) return;
      setState(next);
      if (everyMs > 0) timer = setTimeout(run, everyMs);
    };
    let timer = setTimeout(run, afterMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, keys);
  return state;
}

/** Something that a click sets going. */
export function useAction(): { busy: boolean; error?: string; run(work: () => Promise<unknown>): void } {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    ...state,
    run(work) {
      if (state.busy) return;
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error: messageOf(error) }),
      );
    },
  };
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · moot`), [title]);
}
