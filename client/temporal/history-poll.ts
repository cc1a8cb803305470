import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Temporal } from './temporal';

type Page = Awaited<ReturnType<Client['workflowService']['getWorkflowExecutionHistory']>>;
export type HistoryEvent = NonNullable<NonNullable<Page['history']>['events']>[number];

export interface AlarmOptions {
  /** Sees the history in order, and says which events ring the alarm. The end of a run always does. */
  wakesOn?(event: HistoryEvent): boolean;
  /** The pause between two reads of the history, so that a burst of events costs one. */
  coalesceMs?: number;
  signal?: AbortSignal;
}

/** Temporal's HistoryEventFilterType. */
const FILTER = { all: 1, close: 2 };
const NEXT_RUN_MS = 500;

/** Whatever a workflow's code does, it does in a workflow task. */
export const workflowRan = (event: HistoryEvent): boolean => Boolean(event.workflowTaskCompletedEventAttributes);

/** Wakes whoever waits for a workflow. It reads the history by long polls, which Temporal answers when it has news. */
export class HistoryPoll {
  private readonly stopping = new AbortController();
  private aborts: Disposable | undefined;
  private listening = false;
  /** What has happened since the last wait. */
  private news: { event?: true; close?: true; error?: unknown } = {};
  private wake = (): void => undefined;

  constructor(
    private readonly temporal: Temporal,
    private readonly workflowId: string,
    private readonly options: AlarmOptions,
  ) {}

  /** Resolves at once if there has been news since the last wait, and after `ms` at the latest. */
  async wait(ms: number): Promise<'close' | 'event' | 'time'> {
    if (!this.listening) this.listen();
    if (Object.keys(this.news).length === 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.wake = resolve), Math.max(0, ms))));
      clearTimeout(timer);
    }
    const { news } = this;
    this.news = {};
    if ('error' in news) throw news.error;
    return news.close ? 'close' : news.event ? 'event' : 'time';
  }

  stop(): void {
    this.aborts?.[Symbol.dispose]();
    this.stopping.abort();
  }

  private listen(): void {
    const { wakesOn, coalesceMs = 0, signal } = this.options;
    const fail = (error: unknown): void => this.ring({ error });
    this.listening = true;
    this.aborts = signal && addAbortListener(signal, () => fail(signal.reason));
    // The end has a poll of its own, so that it never waits for a pause.
    this.tail(FILTER.close, 0, () => this.ring({ close: true })).catch(fail);
    if (wakesOn) this.tail(FILTER.all, coalesceMs, (event) => wakesOn(event) && this.ring({ event: true })).catch(fail);
  }

  private ring(news: HistoryPoll['news']): void {
    Object.assign(this.news, news);
    this.wake();
  }

  /** A run's last page has no token, so the next read begins the latest run: a retry's, or one continued as new. */
  private async tail(filter: number, pauseMs: number, hear: (event: HistoryEvent) => unknown): Promise<never> {
    const { signal } = this.stopping;
    const request = { execution: { workflowId: this.workflowId }, historyEventFilterType: filter, waitNewEvent: true };
    for (let nextPageToken: Uint8Array | undefined; ;) {
      const page: Page = await this.temporal.request(
        ({ workflowService, options: { namespace } }) =>
          workflowService.getWorkflowExecutionHistory({ ...request, namespace, nextPageToken }),
        signal,
      );
      for (const event of page.history?.events ?? []) hear(event);
      nextPageToken = page.nextPageToken.length > 0 ? page.nextPageToken : undefined;
      await sleep(nextPageToken ? pauseMs : NEXT_RUN_MS, undefined, { signal });
    }
  }
}
