import { log, ParentClosePolicy, startChild } from '@temporalio/workflow';
import type { Prepared } from '../../activities/prepare/debate';
import type { DebateEvent } from '../../domain/debate/events';
import { rootMessage } from '../../domain/failure';
import { webhookEventOf } from '../../domain/debate/webhook';
import type { webhook } from '../webhook';

/** Starts a delivery for each webhook that wants one of these archived events. It does not wait for any to end. */
export function announce({ webhooks, profile, record }: Prepared, events: DebateEvent[]): Promise<unknown>[] {
  return events.flatMap((event) =>
    webhooks
      .filter(({ events: wanted }) => wanted.some((type) => type === webhookEventOf(event)))
      .map(({ name }) =>
        startChild<typeof webhook>('webhook', {
          workflowId: `${record.id}/webhook/${name}/${event.seq}`,
          args: [{ profile, webhook: name, debate: record.id, seq: event.seq }],
          parentClosePolicy: ParentClosePolicy.ABANDON,
        }).catch((error: unknown) => log.warn(`The webhook ${name} was not started: ${rootMessage(error)}`)),
      ),
  );
}
