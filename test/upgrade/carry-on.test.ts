import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject, type Opened } from '../support/stores';
import { Moot } from '../../client';
import type { DebateEvent } from '../../domain/debate/events';
import { isOpen } from '../../domain/debate/record';
import { startServer, type Server } from '../../engine/temporal/server';
import { eventsQuery } from '../../workflows/definitions';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { panelConfig, panelReply } from '../support/panel';
import { newProject, type Project } from '../support/project';
import { readRecorded, recordedRuns, releases } from './recordings';

/** All that places an event and ties it to others. Its wording may change from one build to the next. */
const outline = (event: DebateEvent) =>
  JSON.stringify(event, [
    'seq',
    'type',
    'at',
    'call',
    'turn',
    'review',
    'id',
    'key',
    'seat',
    'round',
    'model',
    'status',
  ]);

describe.each(releases())("on the engine's state that %s left", (release) => {
  let models: ModelServer;
  let project: Project;
  let temporal: Server;
  let stores: Opened;
  let moot: Moot;

  beforeAll(async () => {
    models = await startModelServer(panelReply);
    project = await newProject(panelConfig(models));
    const { cwd, env } = project;
    mkdirSync(join(cwd, '.moot'));
    for (const name of ['temporal.db', 'archive.db'])
      writeFileSync(join(cwd, '.moot', name), readRecorded(release, name));
    temporal = await startServer({ binary: env.MOOT_TEMPORAL_BIN!, dbFile: join(cwd, '.moot/temporal.db') });
    env.TEMPORAL_ADDRESS = temporal.address;
    [stores, moot] = [await openProject({ cwd, env }), await Moot.connect({ cwd, env })];
    const worker = project.background('worker');
    await until(() => worker.seen.err.includes('worker started'), 'the worker');
  });

  afterAll(async () => {
    await Promise.all([stores.close(), moot.close()]);
    await Promise.all([temporal.stop(), project.close(), models.close()]);
  });

  // Temporal compares only commands. An event more or fewer would shift every later one against the archive.
  test('replay gives each debate the events that the archive has, in the same places', async () => {
    const debates = await moot.list();
    const recorded = recordedRuns(release).map(({ workflowId }) => workflowId.split('/')[0]);
    expect(new Set(debates.map(({ id }) => id))).toEqual(new Set(recorded));

    for (const { id, status } of debates) {
      const archived = await stores.archive.events(id);
      const from = archived.findLast(({ type }) => type === 'started' || type === 'resumed')!.seq + 1;
      const events: DebateEvent[] = [];
      for (let more = true; more;) {
        const page = await stores.temporal.ask(id, (handle) => handle.query(eventsQuery, from + events.length));
        events.push(...page.events);
        more = from + events.length < page.next;
      }
      // A running debate has gone on since, and its archive lags.
      const replayed = status === 'running' ? events.slice(0, archived.length - from) : events;
      expect([id, replayed.map(outline)]).toEqual([id, archived.slice(from).map(outline)]);
    }
  });

  test('every open debate finishes, with its turns kept and none asked for again', async () => {
    const open = (await moot.list()).filter(({ status }) => isOpen(status));
    const waiting = open.filter(({ status }) => status === 'waiting_for_review');
    expect(new Set(waiting.map(({ protocol }) => protocol)).size).toBe(4);

    for (const { id } of open) {
      const before = (await stores.archive.record(id))!;
      let record = await moot.watch(id);
      // A further round where the review allows one, so that this build's prompts meet the old build's turns.
      for (let nth = 0; record.status === 'waiting_for_review'; nth++) {
        const { id: review_id, decisions } = record.reviews.at(-1)!;
        const decision = nth === 0 && decisions.includes('revise') ? 'revise' : 'approve';
        await moot.review(id, { reviewer: `R${nth}`, decision, comment: 'And the lease?', review_id });
        record = await moot.watch(id);
      }

      expect(record).toMatchObject({ id, status: 'completed' });
      expect(record.turns).toEqual(expect.arrayContaining(before.turns));
      if (before.status === 'waiting_for_review' && before.reviews.at(-1)!.reason !== 'sign_off') {
        const made = record.calls.slice(before.calls.length);
        expect(made.length).toBeGreaterThan(0);
        expect(made.filter(({ turn }) => before.turns.some(({ key }) => key === turn))).toEqual([]);
      }
    }
    const cited = await Promise.all((await moot.list()).map(({ id }) => moot.show(id)));
    const { id } = cited.find(({ citations }) => citations.some(({ verdict }) => verdict === 'verified'))!;
    expect(await project.json('ask', id, 'Is it growing?', '--by', 'Dana')).toMatchObject({
      by: 'Dana',
      citations: [{ verdict: 'verified', quotes: [{ id: 'D1.1' }] }],
    });
    expect(await project.json('audit', 'verify')).toMatchObject({ ok: true, open: 0 });
  });
});
