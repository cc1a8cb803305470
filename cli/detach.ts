import { EXIT } from './output';

export type OnInterrupt = (onDetach: () => void) => void;

/**
 * Lets Ctrl-C end this command alone, and leave the work on Temporal running. `work` gives `onInterrupt` a function
 * that says how to come back, before it starts anything and again whenever there is more to say.
 */
export async function detachable<Result>(work: (onInterrupt: OnInterrupt) => Promise<Result>): Promise<Result> {
  let latest: (() => void) | undefined;
  const detach = (): void => {
    latest?.();
    process.exit(EXIT.interrupted);
  };
  try {
    return await work((onDetach) => {
      if (!latest) process.once('SIGINT', detach);
      latest = onDetach;
    });
  } finally {
    process.off('SIGINT', detach);
  }
}
