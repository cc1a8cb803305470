/** Lets a limited number of jobs run at once, in the order that they came. */
export class Queue {
  limit = 1;
  private running = 0;
  private readonly waiting = new Set<() => void>();

  /** Aborting gives up a place in the queue. Once the job has started, the signal is its own affair. */
  async run<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    // A signal of its own, since Node warns when one has many listeners.
    const own = AbortSignal.any([signal]);
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(start);
        reject(own.reason);
      };
      const start = (): void => {
        own.removeEventListener('abort', leave);
        resolve();
      };
      own.addEventListener('abort', leave, { once: true });
      this.waiting.add(start);
      this.admit();
    });
    try {
      return await job();
    } finally {
      this.running -= 1;
      this.admit();
    }
  }

  private admit(): void {
    for (const start of this.waiting) {
      if (this.running >= this.limit) return;
      this.waiting.delete(start);
      this.running += 1;
      start();
    }
  }
}
