import { setTimeout as sleep } from 'node:timers/promises';
import { followDebate } from '../../client/debates/follow';
import { readRecord } from '../../client/debates/read';
import { Temporal } from '../../client/temporal/temporal';
import { MootError } from '../../domain/errors';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import { openProject, quiet, type Opened } from '../support/stores';

const h = useHarness();
let stores: Opened;

beforeEach(async () => {
  stores = await openProject({ config: h.config(), env: h.env, cwd: h.home });
});
afterEach(() => stores.close());

/** Starts a debate whose judges do not answer until the returned function is called. */
async function heldAtScoring(id: string) {
  let released = false;
  h.models.script = async (request) => void (kindOf(request) === 'score' && (await until(() => released)));
  await (await h.connect()).start({ id, brief: BRIEF });
  await until(() => h.models.requests.some((request) => kindOf(request) === 'score'));
  return () => void (released = true);
}

test('a follower leaves the archive alone while nothing happens, and then hears every event once', async () => {
  const release = await heldAtScoring('quiet');
  const heard: number[] = [];
  const head = jest.spyOn(stores.archive, 'head');
  const following = followDebate(stores, quiet, 'quiet', { onEvent: ({ seq }) => heard.push(seq) });
  await until(() => heard.length > 1);
  head.mockClear();
  await sleep(1500);
  const reads = head.mock.calls.length;
  release();

  expect((await following).status).toBe('completed');
  expect(reads).toBeLessThan(4);
  expect(heard).toEqual((await stores.archive.events('quiet')).map(({ seq }) => seq));
});

test("an open debate's record is the archive's, with the workflow's later events folded on", async () => {
  const release = await heldAtScoring('open');
  const archived = (await stores.archive.record('open'))!;
  jest.spyOn(stores.archive, 'record').mockResolvedValueOnce({ ...archived, started_by: 'the archive' });
  const record = await readRecord(stores, 'open');
  const queried: object = await h.client.workflow.getHandle('open').query('record');
  release();

  expect(record.turns.length).toBeGreaterThan(archived.turns.length);
  expect(record).toEqual({ ...queried, started_by: 'the archive' });
  const finished = await followDebate(stores, quiet, 'open');
  await stores.temporal.close();
  expect(await readRecord(stores, 'open')).toEqual(finished);
});

test('every wait rejects with the reason once the engine is lost', async () => {
  const release = await heldAtScoring('lost');
  let lose: (reason: unknown) => void = quiet;
  const connect = (onLost: typeof lose) => ((lose = onLost), stores.temporal.connect());
  const temporal = new Temporal({ ...stores.temporal.locator, connect });
  const losing = { archive: stores.archive, temporal };
  const onEvent = jest.fn();
  const waits = [
    followDebate(losing, quiet, 'lost', { onEvent }),
    followDebate(losing, quiet, 'lost', { until: 'end' }),
    temporal.request((client) => client.workflow.getHandle('lost').result()),
  ];
  await until(() => onEvent.mock.calls.length > 1);
  const reason = new MootError('The disk is full.');
  lose(reason);

  const ends = await Promise.allSettled([...waits, readRecord(losing, 'lost')]);
  release();
  expect(ends).toEqual(Array(4).fill({ status: 'rejected', reason }));
  await followDebate(stores, quiet, 'lost');
});
