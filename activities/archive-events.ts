import type { Client } from '@temporalio/client';
import type { Archive } from '../archive/archive';
import type { DebateEvent } from '../domain/debate/events';
import { MootError } from '../domain/errors';
import type { PromptMessage } from '../domain/models/prompt';
import { fillPrompt } from '../sources/prompt';
import type { CallRequest } from './call-model';

/** The run of a workflow whose history has the calls. */
export interface Run {
  workflowId: string;
  runId: string;
}

/** Appends the events, each call with its prompt word for word as it was sent. */
export async function archiveEvents(
  { archive, client }: { archive: Archive; client: Client },
  run: Run,
  { id, events }: { id: string; events: DebateEvent[] },
): Promise<void> {
  const calls = events.filter((event) => event.type === 'call');
  const texts = new Map<string, string>();
  for (const { hash, source } of calls.flatMap(({ call }) => call.shown)) {
    const text = texts.get(hash) ?? (await archive.snapshot(hash))?.text;
    if (text === undefined) throw new MootError(`The archive has no snapshot of ${source}.`);
    texts.set(hash, text);
  }
  const scheduled = calls.some(({ prompt }) => 'unconfirmed' in prompt) ? await templatesIn(client, run) : undefined;

  const asSent = events.map((event) => {
    if (event.type !== 'call' || 'messages' in event.prompt) return event;
    // History lacks a call that was cancelled before it was scheduled.
    const template = scheduled?.get(event.call.id) ?? event.prompt.template;
    return {
      ...event,
      prompt: { messages: fillPrompt(template, event.prompt.passages, (hash) => texts.get(hash) ?? '') },
    };
  });
  await archive.append(id, asSent);
}

/** The messages that each call was given, by the call's ID. */
async function templatesIn(client: Client, { workflowId, runId }: Run): Promise<Map<string, PromptMessage[]>> {
  const { events } = await client.workflow.getHandle(workflowId, runId).fetchHistory();
  const { payloadCodecs, payloadConverter } = client.options.loadedDataConverter;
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
