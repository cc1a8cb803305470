import type { Client } from '@temporalio/client';
import { LRUCache } from 'lru-cache';
import type { PromptMessage } from '../../domain/models/prompt';
import type { CallRequest } from './call-model';

/** The run of a workflow whose history has the calls. */
export interface Run {
  workflowId: string;
  runId: string;
}

const MAX_CHARACTERS = 30_000_000;
const KEPT_MS = 10 * 60_000;

/** The messages that calls were given: from memory where this worker made the call, and else from history. */
export class Templates {
  private readonly kept = new LRUCache<string, PromptMessage[]>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (messages) => JSON.stringify(messages).length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  constructor(private readonly client: Client) {}

  keep({ runId }: Run, call: string, messages: PromptMessage[]): void {
    this.kept.set(`${runId} ${call}`, messages);
  }

  forget({ runId }: Run, calls: string[]): void {
    for (const call of calls) this.kept.delete(`${runId} ${call}`);
  }

  /** By the call's ID. History lacks a call that was cancelled before it was scheduled. */
  async of(run: Run, calls: string[]): Promise<Map<string, PromptMessage[] | undefined>> {
    const known = new Map(calls.map((call) => [call, this.kept.get(`${run.runId} ${call}`)]));
    if (![...known.values()].includes(undefined)) return known;
    const scheduled = await this.scheduledIn(run);
    // The later calls are wanted by the next batches, which would each read the history again.
    const all = [...scheduled];
    for (const [call, messages] of all.slice(all.findIndex(([id]) => known.has(id)))) this.keep(run, call, messages);
    return scheduled;
  }

  private async scheduledIn({ workflowId, runId }: Run): Promise<Map<string, PromptMessage[]>> {
    const { events } = await this.client.workflow.getHandle(workflowId, runId).fetchHistory();
    const { payloadCodecs, payloadConverter } = this.client.options.loadedDataConverter;
    const templates = new Map<string, PromptMessage[]>();
    for (const { activityTaskScheduledEventAttributes: scheduled } of events ?? []) {
      if (scheduled?.activityType?.name !== 'callModel') continue;
      let payloads = scheduled.input?.payloads ?? [];
      for (const codec of payloadCodecs) payloads = await codec.decode(payloads);
      const [request] = payloads.map((payload) => payloadConverter.fromPayload<CallRequest>(payload));
      if (request && scheduled.activityId) templates.set(scheduled.activityId, request.messages);
    }
    return templates;
  }
}
