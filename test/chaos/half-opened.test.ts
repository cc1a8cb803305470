import { BRIEF, useHarness } from '../support/harness';

/** While it is pending, a debate is open in the archive and its workflow has not heard so, as when a worker dies. */
let mockReport: Promise<void> | undefined;

jest.mock('../../activities/prepare', () => {
  const { prepare } = jest.requireActual('../../activities/prepare');
  return { prepare: (...args: unknown[]) => prepare(...args).finally(() => mockReport) };
});

const h = useHarness();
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
