import { EXIT, say } from './output';

interface Following {
  /** Says that the work has begun. Whoever reads it may press Ctrl-C at once, so it waits for the listener. */
  announcement?: string;
  /** Says how to come back. */
  onDetach(): void;
}

/** While `follow` runs, Ctrl-C ends this command alone, and leaves the work running. */
export async function whileDetachable<Result>(
  { announcement, onDetach }: Following,
  follow: () => Promise<Result>,
): Promise<Result> {
  const detach = (): void => {
    onDetach();
    process.exit(EXIT.interrupted);
  };
  process.once('SIGINT', detach);
  try {
    if (announcement) say(announcement);
    return await follow();
  } finally {
    process.off('SIGINT', detach);
  }
}
