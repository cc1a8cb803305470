const tabs = new BroadcastChannel('moot');

/** Tells this browser's other tabs to load what they show again. */
export function announceChange(): void {
  tabs.postMessage(null);
}

/** Resolves when this tab is in view and its data may be old: after `ms`, on coming back to it, or on news from another. */
export function mayHaveChanged(ms: number | undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = new AbortController();
    const end = (): void => {
      clearTimeout(timer);
      done.abort();
      resolve();
    };
    const wake = (): void => void (document.hidden || end());
    const timer = ms === undefined ? undefined : setTimeout(wake, ms);
    const options = { signal: done.signal };
    tabs.addEventListener('message', wake, options);
    document.addEventListener('visibilitychange', wake, options);
    for (const type of ['focus', 'online']) addEventListener(type, wake, options);
    signal.addEventListener('abort', end, options);
    if (signal.aborted) end();
  });
}
