import { getEventListeners } from 'node:events';
import pino from 'pino';
import type { Archive } from '../../archive/archive';
import { abortable } from '../../client/temporal/abortable';
import { sweepTerminated } from '../../workers/sweep';
import { until, useHarness } from '../support/harness';

const h = useHarness({}, { fromSource: true });
afterEach(() => jest.restoreAllMocks());

test("a worker's sweeps do not pile their requests on one signal", async () => {
  const timers = jest.spyOn(globalThis, 'setInterval');
  const scopes = jest.spyOn(h.client, 'withAbortSignal');
  const sweep = sweepTerminated(h.client, {} as Archive, pino({ enabled: false }));
  const [tick] = timers.mock.lastCall!;
  await until(() => {
    tick();
    return scopes.mock.calls.length >= 12;
  });
  await sweep.close();

  const listeners = scopes.mock.calls.map(([signal]) => getEventListeners(signal, 'abort').length);
  expect(Math.max(...listeners)).toBe(1);
});

test('finished requests leave nothing on the signal, and aborting it cancels an open one', async () => {
  const stop = new AbortController();
  const handle = await h.client.workflow.start('debate', { workflowId: 'open', taskQueue: 'nobody' });
  await abortable(h.client, stop.signal, () => handle.describe());
  expect(getEventListeners(stop.signal, 'abort')).toEqual([]);

  const waiting = abortable(h.client, stop.signal, () => handle.result());
  await handle.describe();
  stop.abort();
  await expect(waiting).rejects.toMatchObject({ cause: { details: 'Cancelled on client' } });
});
