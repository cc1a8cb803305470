import { setTimeout as sleep } from 'node:timers/promises';
import type { Verification } from '../../archive/verify/report';
import { verifyArchive } from '../../client/audit/verify';
import type { Stores } from '../../client/stores';
import { messageOf } from '../../domain/errors';
import type { DebateEvent } from '../../domain/debate/events';
import type { Status } from '../../domain/debate/record';
import { ASK_WORKFLOW_TYPE, eventsQuery } from '../../workflows/definitions';
import type { Served } from './providers';
import type { Outage } from './strikes';
import type { Answer, Command } from './users';

/** One debate or ask, as Temporal's history and the archive each tell it. */
export interface Trace {
  /** Its workflow's. */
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
  asks: Trace[];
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
  return { id, workflow, answered, worked, ...(await archivedOf(stores, id)), replayed: await replayOf(stores, id) };
}

async function archivedOf({ archive }: Stores, id: string): Promise<Pick<Trace, 'archived' | 'events'>> {
  const [debate = '', , ask] = id.split('/');
  if (!ask) return { archived: (await archive.head(id))?.status, events: await archive.events(id) };
  const events = (await archive.askEvents(debate)).flatMap((batch) => (batch.ask === ask ? batch.events : []));
  return { archived: events.find((event) => event.type === 'finished')?.status ?? 'running', events };
}

/** A worker drops a workflow that has closed, so it answers this query by replaying it. */
function replayOf(stores: Stores, id: string): Promise<Trace['replayed']> {
  return stores.temporal.ask(id, (handle) => handle.query(eventsQuery, 0)).then(({ events }) => events, messageOf);
}

export async function readStores(
  stores: Stores,
  ids: string[],
): Promise<Pick<Evidence, 'debates' | 'asks' | 'verification'>> {
  const deadline = Date.now() + SETTLING_MS;
  async function atRest(id: string): Promise<Trace> {
    let trace = await traceOf(stores, id);
    for (; !isAtRest(trace) && Date.now() < deadline; trace = await traceOf(stores, id)) await sleep(500);
    return trace;
  }
  const [debates, asks]: [Trace[], Trace[]] = [[], []];
  for (const id of ids) debates.push(await atRest(id));
  const { client } = await stores.temporal.connect();
  for await (const { workflowId } of client.workflow.list({ query: `WorkflowType = '${ASK_WORKFLOW_TYPE}'` }))
    asks.push(await atRest(workflowId));
  return { debates, asks, verification: await verifyArchive(stores.archive) };
}
