import { setTimeout as sleep } from 'node:timers/promises';
import { askWorker, NoWorkerError, TemporalAwayError } from '../../client/temporal/connection';
import { useHarness } from '../support/harness';

const h = useHarness({}, { fromSource: true });

test("a request cancelled as its time runs out is the worker's silence, and one cancelled sooner is an outage", async () => {
  const handle = await h.client.workflow.start('debate', { workflowId: 'open', taskQueue: 'nobody' });
  const cancelled = await h.client.withAbortSignal(AbortSignal.timeout(100), () => handle.result()).catch((e) => e);
  const cancelledAfter = (ms: number) =>
    askWorker({ client: h.client, patient: false }, 'open', () => sleep(ms).then(() => Promise.reject(cancelled)));

  await expect(cancelledAfter(0)).rejects.toThrow(TemporalAwayError);
  await expect(cancelledAfter(5100)).rejects.toThrow(NoWorkerError);
});
