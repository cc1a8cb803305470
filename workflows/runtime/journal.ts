import {
  CancellationScope,
  condition,
  setCurrentDetails,
  setHandler,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import type { Prepared } from '../../activities/prepare/debate';
import { DEFAULT_PROTOCOL } from '../../domain/debate/brief';
import type { DebateEvent, Ending, EventBody } from '../../domain/debate/events';
import { applyEvent, openRecord, upgradeRecord } from '../../domain/debate/fold';
import type { ParsedInput } from '../protocols/schemas';
import type { DebateRecord } from '../../domain/debate/record';
import { settingsSchema } from '../protocols/schemas';
import { eventsQuery, recordQuery, SEARCH_ATTRIBUTES } from '../definitions';
import { archiveEvents } from './activities';
import { announce } from './announce';
import { describeProgress } from './details';
import { isLegacy } from '../../domain/debate/procedure';

/** Temporal caps a payload at 2 MB, and a character takes up to three bytes. */
export const PAYLOAD_CHARACTERS = 300_000;

/** Queries serve the newest events, so the archive may lag this far and spare fast debates its activities. */
const ARCHIVE_LAG_MS = 20_000;
const ARCHIVED_AT_ONCE: EventBody['type'][] = [
  'review_opened',
  'approved',
  'review_closed',
  'sources_added',
  'finished',
];

/** The debate's events, the record that they fold to, and their way into the archive. */
export class Journal {
  record: DebateRecord;
  private readonly events: DebateEvent[] = [];
  /** The calls in flight, by ID. */
  private readonly speaking = new Map<string, { seat: string; round: number }>();
  private readonly earlyWarnings: string[] = [];
  private prepared: Prepared | undefined;
  private next = 0;
  private archived = 0;
  private wanted = 0;
  private archiving = false;
  private shownStatus = '';

  constructor({ brief, protocol = DEFAULT_PROTOCOL, settings }: ParsedInput) {
    // What a query sees until the worker has prepared the debate.
    const { workflowId: id, runId: run_id, startTime } = workflowInfo();
    const unknown = { started_by: null, parent: null, confidential: false, fingerprint: '' };
    const known = {
      id,
      run_id,
      protocol,
      brief: { ...brief, sources: [] },
      settings: settings ?? settingsSchema.parse({}),
    };
    this.record = openRecord({ type: 'started', ...unknown, ...known }, startTime.toISOString());

    setHandler(recordQuery, () => this.record);
    setHandler(eventsQuery, (from) => ({
      events: pageOf(this.since(from)),
      next: this.next,
      archived: this.archived,
      status: this.record.status,
    }));
  }

  begin(prepared: Prepared): void {
    this.prepared = prepared;
    this.record = upgradeRecord(prepared.record);
    this.next = this.archived = this.wanted = prepared.next;
    for (const warning of [...prepared.warnings, ...this.earlyWarnings]) this.warn(warning);
    this.show();
  }

  /** The debate never began, so the archive has nothing to close. */
  abandon(error: string): void {
    this.record = { ...this.record, status: 'failed', error };
  }

  add(body: EventBody): void {
    const event = { ...body, seq: this.next++, at: new Date().toISOString() };
    this.events.push(event);
    if (event.type === 'asking') this.speaking.set(event.call, event);
    if (event.type === 'call') this.speaking.delete(event.call.id);
    this.record = applyEvent(this.record, event);
    this.show();
    const oldest = this.events.at(this.wanted - this.next) ?? event;
    const overdue = Date.now() - Date.parse(oldest.at) > ARCHIVE_LAG_MS;
    if (overdue || ARCHIVED_AT_ONCE.includes(body.type)) this.archiveSoon();
  }

  warn(warning: string | undefined): void {
    if (!warning || this.record.warnings.includes(warning) || this.record.ended_at) return;
    if (this.prepared) this.add({ type: 'warning', warning });
    else this.earlyWarnings.push(warning);
  }

  async finish(ending: Ending): Promise<void> {
    this.add({ type: 'finished', ...ending });
    await this.archive();
  }

  /** Resolves once every event so far is in the archive. */
  async archive(): Promise<void> {
    const target = this.next;
    this.archiveSoon();
    await condition(() => this.archived >= target);
  }

  private archiveSoon(): void {
    this.wanted = this.next;
    if (this.archiving) return;
    this.archiving = true;
    void CancellationScope.nonCancellable(async () => {
      while (this.archived < this.wanted) {
        // Procedure 1 sends each prompt again, and its pages must stay as they were.
        const page = pageOf(this.since(this.archived), isLegacy(this.record) ? undefined : withoutTemplate);
        const { count = page.length } =
          (await archiveEvents({
            id: this.record.id,
            events: page,
            sources: this.archivedSources,
            ask: this.prepared?.ask,
          })) ?? {};
        // On a replay after an upgrade the page may be of another size, so the activity says how many it was given.
        const events = this.since(this.archived).slice(0, count);
        const deliveries = announce(this.prepared as Prepared, events);
        if (deliveries.length > 0) await Promise.all(deliveries);
        this.archived += events.length;
      }
      this.archiving = false;
    });
  }

  private get archivedSources(): number {
    const added = this.since(this.archived).flatMap((event) => (event.type === 'sources_added' ? event.sources : []));
    return this.record.brief.sources.length - added.length;
  }

  private since(seq: number): DebateEvent[] {
    return this.events.slice(Math.max(0, seq - (this.events[0]?.seq ?? 0)));
  }

  /** Keeps Temporal's Web UI up to date. */
  private show(): void {
    const { status, protocol, brief } = this.record;
    setCurrentDetails(describeProgress(this.record, this.speaking.values()));
    if (!this.prepared?.searchable || status === this.shownStatus) return;
    this.shownStatus = status;
    // Search attributes are never encrypted, and a client's name is part of its brief.
    const client = this.prepared.encrypted ? undefined : brief.client;
    const values = { status, protocol, client };
    upsertSearchAttributes(
      (['status', 'protocol', 'client'] as const).flatMap((field) => {
        const value = values[field];
        return value ? [{ key: { name: SEARCH_ATTRIBUTES[field], type: 'KEYWORD' as const }, value }] : [];
      }),
    );
  }
}

/** As many of the first events as fit one payload. */
function pageOf(events: DebateEvent[], lighten = (event: DebateEvent): DebateEvent => event): DebateEvent[] {
  const page: DebateEvent[] = [];
  let size = 0;
  for (const event of events) {
    const light = lighten(event);
    size += JSON.stringify(light).length;
    if (size > PAYLOAD_CHARACTERS && page.length > 0) break;
    page.push(light);
  }
  return page;
}

/** A confirmed template is in history already, as the input of its call. */
function withoutTemplate(event: DebateEvent): DebateEvent {
  if (event.type !== 'call' || 'messages' in event.prompt || event.prompt.unconfirmed) return event;
  return { ...event, prompt: { passages: event.prompt.passages } };
}
