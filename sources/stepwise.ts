import { setImmediate as nextTurn } from 'node:timers/promises';

const MAX_BLOCKING_MS = 20;

/** A long computation, done once: all at once for a caller that cannot wait, else between turns of the event loop. */
export class Stepwise<T> {
  private outcome?: { value: T } | { error: unknown };

  constructor(private readonly steps: Iterator<void, T>) {}

  now(): T {
    while (!this.outcome) this.step();
    if ('error' in this.outcome) throw this.outcome.error;
    return this.outcome.value;
  }

  async soon(): Promise<T> {
    for (let since = performance.now(); !this.outcome; this.step()) {
      if (performance.now() - since < MAX_BLOCKING_MS) continue;
      await nextTurn();
      since = performance.now();
    }
    return this.now();
  }

  /** For a computation that is part of a larger one. */
  *inSteps(): Generator<void, T> {
    while (!this.outcome) yield this.step();
    return this.now();
  }

  private step(): void {
    if (this.outcome) return;
    try {
      const { done, value } = this.steps.next();
      if (done) this.outcome = { value };
    } catch (error) {
      this.outcome = { error };
    }
  }
}
