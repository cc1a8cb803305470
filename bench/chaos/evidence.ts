import { setTimeout as sleep } from 'node:timers/promises';
import type { Verification } from '../../archive/verify/report';
import { verifyArchive } from '../../client/audit/verify';
import type { Stores } from '../../client/stores';
import { messageOf } from '../../domain/errors';
import type { DebateEvent } from '../../domain/debate/events';
import type { Status } from '../../domain/debate/record';
import { eventsQuery } from '../../workflows/definitions';
import type { Served } from './providers';
import type { Outage } from './strikes';
import type { Answer, Command } from './users';

/** One debate, as Temporal's history and the archive each tell it. */
export interface Trace {
  id: string;
  /** Temporal's status, such as RUNNING. Undefined when it has no such workflow. */
  workflow: string | undefined;
  /** When history got the result of each call that was answered, by the call's ID. */
  answered: Record<string, number>;
  /** When a worker finished a piece of work. */
  worked: number[];
  archived: Status | undefined;
  events: DebateEvent[];
  /** What a replay of its history gives, or why it gives nothing. */
  replayed: DebateEvent[] | string;
}

export interface Evidence {
  debates: Trace[];
  served: Served[];
  outages: Outage[];
  commands: Command[];
  acknowledged: Answer[];
  verification: Verification;
}

/** A command may return a moment before its workflow closes, or before the archive has caught up. */
const SETTLING_MS = 30_000;

function isAtRest({ workflow, archived }: Trace): boolean {
  return workflow !== 'RUNNING' || archived === 'waiting_for_review';
}

async function traceOf(stores: Stores, id: string): Promise<Trace> {
  const workflow = (await stores.temporal.describe(id))?.status.name;
  const history = workflow && (await (await stores.temporal.connect()).client.workflow.getHandle(id).fetchHistory());
  const calls = new Map<string, string>();
  const [answered, worked]: [Trace['answered'], number[]] = [{}, []];
  for (const event of (history && history.events) || []) {
    const at = Number(event.eventTime?.seconds) * 1000 + (event.eventTime?.nanos ?? 0) / 1e6;
    const { activityTaskScheduledEventAttributes: scheduled, activityTaskCompletedEventAttributes: completed } = event;
    if (scheduled?.activityType?.name === 'callModel') calls.set(String(event.eventId), scheduled.activityId ?? '');
    const call = calls.get(String(completed?.scheduledEventId));
    if (call) answered[call] = at;
    if (completed || event.workflowTaskCompletedEventAttributes || event.workflowExecutionStartedEventAttributes) {
      worked.push(at);
    }
  }
  const [head, events] = [await stores.archive.head(id), await stores.archive.events(id)];
  return { id, workflow, answered, worked, archived: head?.status, events, replayed: await replayOf(stores, id) };
}

/** A worker drops a workflow that has closed, so it answers this query by replaying it. */
function replayOf(stores: Stores, id: string): Promise<Trace['replayed']> {
  return stores.temporal.ask(id, (handle) => handle.query(eventsQuery, 0)).then(({ events }) => events, messageOf);
}

export async function readStores(stores: Stores, ids: string[]): Promise<Pick<Evidence, 'debates' | 'verification'>> {
  const debates: Trace[] = [];
  const deadline = Date.now() + SETTLING_MS;
  for (const id of ids) {
    let trace = await traceOf(stores, id);
    for (; !isAtRest(trace) && Date.now() < deadline; trace = await traceOf(stores, id)) await sleep(500);
    debates.push(trace);
  }
  return { debates, verification: await verifyArchive(stores.archive) };
}
