import { BRIEF, until, useHarness } from '../support/harness';

/** While it is pending, a debate is open in the archive and its workflow has not heard so, as when a worker dies. */
let mockReport: Promise<void> | undefined;
/** While it is pending, a workflow has started and the archive does not show it, as while its seats are checked. */
let mockChecks: Promise<void> | undefined;

jest.mock('../../activities/prepare/debate', () => {
  const { prepare } = jest.requireActual('../../activities/prepare/debate');
  return {
    prepare: (...args: unknown[]) =>
      Promise.resolve(mockChecks)
        .then(() => prepare(...args))
        .finally(() => mockReport),
  };
});

const h = useHarness({}, { fromSource: true });
const brief = { ...BRIEF, sources: [{ name: 'note', text: 'Cash lasts a year.' }] };
const sourced = { brief: { sources: [{ name: 'note' }] } };

async function whileHalfOpened(meanwhile: () => Promise<void>) {
  let report = () => {};
  mockReport = new Promise((resolve) => (report = resolve));
  await meanwhile().finally(report);
}

test('a half-opened debate is attached to by the same brief, and by no other', async () => {
  const moot = await h.connect();
  const request = { id: 'again', brief, protocol: 'duel' } as const;
  await whileHalfOpened(async () => {
    await moot.start(request);
    expect(await moot.start(request)).toEqual({ id: 'again', attached: true });
    await expect(moot.start({ ...request, brief: BRIEF })).rejects.toThrow('another brief');
  });
  expect(await moot.watch('again')).toMatchObject({ status: 'completed', ...sourced });
});

test('a half-opened debate is shown and forked with its sources', async () => {
  const moot = await h.connect();
  await whileHalfOpened(async () => {
    await moot.start({ id: 'parent', brief, protocol: 'duel' });
    await moot.fork('parent', { id: 'child' });
    for (const id of ['parent', 'child']) expect(await moot.show(id)).toMatchObject({ status: 'running', ...sourced });
  });
  for (const id of ['parent', 'child']) expect(await moot.watch(id)).toMatchObject({ status: 'completed', ...sourced });
});

test('a retry can be cancelled before the archive shows it', async () => {
  const moot = await h.connect();
  h.models.script = () => ({ fault: 'hang' });
  await moot.start({ id: 'retried', brief, protocol: 'duel' });
  await moot.cancel('retried');

  let pass = () => {};
  mockChecks = new Promise((resolve) => (pass = resolve));
  const describe = () => h.client.workflow.getHandle('retried').describe();
  const first = (await describe()).runId;
  const retrying = moot.retry('retried');
  await until(async () => (await describe()).runId !== first);
  const cancelling = moot.cancel('retried');
  const asked = until(async () => (await describe()).raw.workflowExtendedInfo?.cancelRequested);
  await Promise.race([asked, cancelling]).finally(pass);

  await Promise.all([retrying, cancelling]);
  await until(async () => (await describe()).status.name === 'CANCELLED');
});
