import { z } from 'zod';
import { InputError, messageOf } from '../../../domain/errors';
import { oneLine } from '../../../domain/text/printable';
import { describeProblems } from '../../../domain/text/problems';

/** A step is a statement or a call. So many take well under the 5 s after which Temporal gives a workflow task up. */
const MAX_STEPS = 5_000_000;
/** The SDK does as much work for each promise in its sandbox. */
const STEPS_A_PROMISE = 1000;

/** A fault in a protocol's file. Its message begins with the file and, where there is one, the line. */
export class ProtocolError extends InputError {}

/** Follows a protocol's code as it runs. Stack traces are off in the sandbox, and could not stop a loop. */
export class Trace {
  /** The file and line that ran last. */
  where: string;
  /** Once this is set, the code's every statement throws it. */
  stopped?: { error: unknown };
  /** Rejections that nothing has waited for, by promise. */
  readonly unobserved = new Map<object, unknown>();
  private readonly blamed = new Map<unknown, string>();
  private steps = 0;

  constructor(
    readonly file: string,
    private readonly places: string[],
  ) {
    this.where = file;
  }

  /** The loader puts a call of this before each statement and around each call. */
  readonly at = (place: number, value?: unknown): unknown => {
    if (this.stopped) throw this.stopped.error;
    this.where = this.places[place] ?? this.file;
    if (++this.steps <= MAX_STEPS) return value;
    throw this.stop(
      new ProtocolError(
        `${this.where}: this loop does not end: the code took 5 million steps without waiting for the debate.`,
      ),
    );
  };

  /** The code's `Promise`. Left unhandled, one of the sandbox's own would fail the workflow's task for ever. */
  readonly Promise = tracedPromise({
    made: () => void (this.steps += STEPS_A_PROMISE),
    thrown: (error) => void (this.blamed.has(error) || this.blamed.set(error, this.where)),
    unobserved: this.unobserved,
  });

  /** The debate has answered a call, so the steps are counted afresh. */
  resetSteps(): void {
    this.steps = 0;
  }

  /** Returns the first reason that was given. */
  stop(error: unknown): unknown {
    return (this.stopped ??= { error }).error;
  }

  explain(error: unknown, otherwise = this.where): ProtocolError {
    if (error instanceof ProtocolError) return error;
    return new ProtocolError(`${this.blamed.get(error) ?? otherwise}: ${oneLine(describe(error), 1000)}`);
  }
}

function describe(error: unknown): string {
  if (error instanceof z.ZodError) return describeProblems(error);
  // The engine quotes the bundle's code, and not the file's.
  const message = messageOf(error).replace(/\w+__WEBPACK_IMPORTED_MODULE_\d+__\.|\$at|0 , /g, '');
  const { name = '' } = Object(error) as Partial<Error>;
  const isNode = /^(fetch|process|Buffer|__dirname|crypto) is not defined/.test(message);
  const mend = isNode ? '. A protocol has no files, network or environment: only the debate' : '';
  return `${/^(Type|Reference|Range|Syntax)Error$/.test(name) ? `${name}: ` : ''}${message}${mend}`;
}

interface Listeners {
  made(): void;
  thrown(error: unknown): void;
  unobserved: Map<object, unknown>;
}

function tracedPromise({ made, thrown, unobserved }: Listeners): PromiseConstructor {
  const observed = new WeakSet<object>();
  let watching = false;
  return class<Value> extends Promise<Value> {
    constructor(executor: (resolve: (value: Value) => void, reject: (error: unknown) => void) => void) {
      super((resolve, reject) =>
        executor(resolve, (error) => {
          thrown(error);
          reject(error);
        }),
      );
      // `then` makes another promise of this class, which must not be watched in its turn.
      if (watching) return;
      made();
      watching = true;
      try {
        void super.then(undefined, (error: unknown) => observed.has(this) || unobserved.set(this, error));
      } finally {
        watching = false;
      }
    }

    override then<A, B>(
      fulfilled?: ((value: Value) => A | PromiseLike<A>) | null,
      rejected?: ((error: unknown) => B | PromiseLike<B>) | null,
    ): Promise<A | B> {
      observed.add(this);
      unobserved.delete(this);
      return super.then(fulfilled, rejected);
    }
  } as PromiseConstructor;
}
