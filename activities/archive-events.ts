import type { Client } from '@temporalio/client';
import type { Archive } from '../archive/archive';
import type { DebateEvent } from '../domain/debate/events';
import type { LoadedSource } from '../domain/evidence/source';
import { isDossier, partsOf, type PromptMessage } from '../domain/models/prompt';
import { fillingOf, fillPrompt } from '../sources/prompt';
import type { CallRequest } from './call-model';
import { loadCorpus, type Corpora } from './corpora';
import { loadReply, loadText, withStoredTexts } from './stored';

/** The run of a workflow whose history has the calls. */
export interface Run {
  workflowId: string;
  runId: string;
}

export interface Batch {
  id: string;
  events: DebateEvent[];
  /** How many sources the debate had before these events. Release 0.1.0 did not say. */
  sources?: number;
}

/** Appends the events, each call with its prompt word for word as it was sent. */
export async function archiveEvents(
  { archive, client, corpora }: { archive: Archive; client: Client; corpora?: Corpora },
  run: Run,
  { id, events, sources: count }: Batch,
): Promise<void> {
  const sourcesOf = async (): Promise<LoadedSource[]> =>
    (await (corpora && count !== undefined ? corpora.get({ id, sources: count }) : loadCorpus(archive, { id })))
      .sources;
  const calls = events.filter((event) => event.type === 'call');
  const parts = calls.flatMap(({ prompt }) => ('template' in prompt ? partsOf(prompt.template) : []));
  const sources = parts.some((part) => typeof part !== 'string') ? await sourcesOf() : [];
  const dossiers = new Map<string, string>();
  for (const { snapshot } of parts.filter(isDossier))
    dossiers.set(snapshot, dossiers.get(snapshot) ?? (await loadText(archive, snapshot)));
  const scheduled = calls.some(({ prompt }) => 'unconfirmed' in prompt) ? await templatesIn(client, run) : undefined;

  const asSent: DebateEvent[] = [];
  for (const event of events) {
    if (event.type !== 'call' || 'messages' in event.prompt) {
      asSent.push(event);
      continue;
    }
    // History lacks a call that was cancelled before it was scheduled.
    const sent = scheduled?.get(event.call.id) ?? event.prompt.template;
    const template = await withStoredTexts(archive, sent);
    const texts = sent.flatMap(({ stored = [] }) => stored.map(({ hash }) => hash));
    const filling = fillingOf(event.call.versions?.passages ?? 1, sources, dossiers);
    const { replies } = event.stored ? await loadReply(archive, event.stored) : event;
    asSent.push({
      ...event,
      ...(texts.length > 0 && { texts }),
      replies,
      prompt: { messages: fillPrompt(template, event.prompt.passages, filling) },
    });
  }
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
