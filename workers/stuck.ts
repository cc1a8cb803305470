import type { Client } from '@temporalio/client';
import type { Archive } from '../archive/archive';
import { builtIn } from '../workflows/protocols';

/** A starved worker may overrun once, and then go on. */
const MAX_ATTEMPTS = 3;
/** The SDK's words for code that does not yield, and for a rejection that nothing waits for. */
const HOPELESS = /TMPRL1101|Unhandled Promise rejection/;

/**
 * Ends the debates whose protocol, from a file, fails each workflow task in a way that its supervisor cannot see, as a
 * regular expression does that takes for ever. Temporal would try the task without end, and hold up other debates.
 */
export async function endStuck(client: Client, archive: Archive): Promise<void> {
  const open = await archive.list({ status: ['running', 'waiting_for_review'] });
  for (const { id } of open.filter(({ protocol }) => !builtIn(protocol))) {
    const head = await archive.head(id);
    const handle = client.workflow.getHandle(id, head?.run_id);
    // Temporal may have lost the workflow.
    const described = await handle.describe().catch(() => undefined);
    if (!head || (described?.raw.pendingWorkflowTask?.attempt ?? 0) < MAX_ATTEMPTS) continue;
    const { events } = await handle.fetchHistory();
    const last = events?.findLast(
      (event) =>
        event.workflowTaskFailedEventAttributes ||
        event.workflowTaskTimedOutEventAttributes ||
        event.workflowTaskCompletedEventAttributes,
    );
    // Node may abort when the SDK interrupts such code, and the task then times out with no word of why.
    const why = last?.workflowTaskFailedEventAttributes?.failure?.message ?? '';
    if (!last?.workflowTaskTimedOutEventAttributes && !HOPELESS.test(why)) continue;

    const file = (await archive.record(id))?.outline?.file;
    const error =
      `${file}: its code hangs, or throws where nothing can catch it. Look for a slow regular expression or a very ` +
      `large string, and run \`moot retry ${id}\`. The last turns before this may be missing from the record.`;
    await handle.terminate("The protocol's code hangs.");
    await archive.append(id, [
      { type: 'finished', status: 'failed', error, seq: head.next_seq, at: new Date().toISOString() },
    ]);
  }
}
