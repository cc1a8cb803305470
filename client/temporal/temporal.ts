import { addAbortListener, setMaxListeners } from 'node:events';
import type { Client, WorkflowExecutionDescription, WorkflowHandle } from '@temporalio/client';
import type { Config } from '../../domain/config/config';
import { MootError } from '../../domain/errors';
import type { Provider } from '../../domain/models/provider';
import type { TemporalTarget } from '../../engine/temporal/target';
import { abortable, unlessAborted } from './abortable';

/** An open connection. */
export interface Link {
  client: Client;
  target: TemporalTarget;
  /** The ID under which the embedded worker holds the caller's providers, with `extra` among them if it is given.
   * `config` is the caller's as it is now, which in a server may have been read again. */
  profile(extra?: Provider, config?: Config): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Says which Temporal to use, and connects to it. */
export interface Locator {
  /** It is the user's own, and not the embedded engine. */
  isExternal(): boolean;
  /** Connecting would start nothing. */
  isUp(): Promise<boolean>;
  /** `onLost` is called if the server goes away for good. */
  connect(onLost: (reason: unknown) => void): Promise<Link>;
}

/** A connection to Temporal that opens on first use. The SDK is slow to load, so that waits until then too. */
export class Temporal {
  private readonly ending = new AbortController();
  /** Aborted with the reason once the embedded engine is lost or this is closed. Every request then rejects with it. */
  readonly ended: AbortSignal = this.ending.signal;
  private linking: Promise<Link> | undefined;

  constructor(readonly locator: Locator) {
    setMaxListeners(Infinity, this.ended);
  }

  async connect(): Promise<Link> {
    this.ended.throwIfAborted();
    return (this.linking ??= this.locator
      .connect((reason) => this.ending.abort(reason))
      .catch((error: unknown) => {
        // The next use starts over, since the engine may be elsewhere by then.
        this.linking = undefined;
        throw error;
      }));
  }

  /** Runs `work` until it is done, `signal` aborts or the connection ends. An outage is a TemporalAwayError. */
  async request<Result>(work: (client: Client) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const { client } = await this.connect();
    const { explainOutage } = await import('./connection');
    const stop = new AbortController();
    const signals = signal ? [this.ended, signal] : [this.ended];
    for (const one of signals) one.throwIfAborted();
    const listeners = signals.map((one) => addAbortListener(one, () => stop.abort(one.reason)));
    try {
      // The SDK cannot cancel a request that it is retrying, so that one is left behind.
      return await unlessAborted(
        abortable(client, stop.signal, () => work(client)),
        stop.signal,
      );
    } catch (error) {
      throw explainOutage(error);
    } finally {
      for (const listener of listeners) listener[Symbol.dispose]();
    }
  }

  /** Sends a query or an update to a workflow. */
  ask<Result>(id: string, send: (handle: WorkflowHandle) => Promise<Result>): Promise<Result> {
    return this.request(async (client) => {
      const { askWorker } = await import('./connection');
      return askWorker({ client, patient: !this.locator.isExternal() }, id, send);
    });
  }

  /** Undefined when Temporal has no such workflow. */
  describe(id: string): Promise<WorkflowExecutionDescription | undefined> {
    return this.request(async (client) => {
      const { WorkflowNotFoundError } = await import('@temporalio/client');
      return client.workflow
        .getHandle(id)
        .describe()
        .catch((error: unknown) => (error instanceof WorkflowNotFoundError ? undefined : Promise.reject(error)));
    });
  }

  /** False when the user's own Temporal has no worker. The embedded engine brings its worker back. */
  async hasWorker(): Promise<boolean> {
    return !this.locator.isExternal() || this.request((await import('./connection')).hasWorker);
  }

  async close(): Promise<void> {
    this.ending.abort(new MootError('This client has been closed.'));
    const link = await this.linking?.catch(() => undefined);
    this.linking = undefined;
    await link?.close();
  }
}
