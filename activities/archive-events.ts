import type { Archive } from '../archive/archive';
import type { Called, DebateEvent } from '../domain/debate/events';
import { MootError } from '../domain/errors';
import type { LoadedSource } from '../domain/evidence/source';
import { isDossier, partsOf, type PromptMessage } from '../domain/models/prompt';
import { fillingOf, fillPrompt } from '../sources/prompt';
import { loadCorpus, type Corpora } from './reading/corpora';
import { loadReply, loadText, withStoredTexts } from './calls/stored';
import type { Run, Templates } from './calls/templates';

export interface Batch {
  id: string;
  events: DebateEvent[];
  /** How many sources the debate had before these events. Absent under procedure 1. */
  sources?: number;
  /** The ID of the ask whose events these are. */
  ask?: string;
}

/** Appends the events, each call with its prompt word for word as it was sent. */
export async function archiveEvents(
  { archive, templates, corpora }: { archive: Archive; templates: Templates; corpora?: Corpora },
  run: Run,
  { id, events, sources: count, ask }: Batch,
): Promise<void> {
  const sourcesOf = async (): Promise<LoadedSource[]> =>
    (await (corpora && count !== undefined ? corpora.get({ id, sources: count }) : loadCorpus(archive, { id })))
      .sources;
  const calls = events.filter((event) => event.type === 'call').filter(({ prompt }) => !('messages' in prompt));
  const unsure = calls.filter(({ prompt }) => !('template' in prompt) || prompt.unconfirmed).map(({ call }) => call.id);
  const scheduled = await templates.of(run, unsure);
  const templateOf = ({ call, prompt }: Called): PromptMessage[] => {
    const template = scheduled.get(call.id) ?? ('template' in prompt ? prompt.template : undefined);
    if (!template) throw new MootError(`The history of ${id} lacks the prompt of ${call.id}.`);
    return template;
  };
  const parts = calls.flatMap((call) => partsOf(templateOf(call)));
  const sources = parts.some((part) => typeof part !== 'string') ? await sourcesOf() : [];
  const dossiers = new Map<string, string>();
  for (const { snapshot } of parts.filter(isDossier))
    dossiers.set(snapshot, dossiers.get(snapshot) ?? (await loadText(archive, snapshot)));

  const asSent: DebateEvent[] = [];
  for (const event of events) {
    if (event.type !== 'call' || 'messages' in event.prompt) {
      asSent.push(event);
      continue;
    }
    const sent = templateOf(event);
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
  await (ask ? archive.addAskEvents(id, { ask, run_id: run.runId, events: asSent }) : archive.append(id, asSent));
  templates.forget(
    run,
    calls.map(({ call }) => call.id),
  );
}
