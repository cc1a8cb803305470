import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallRequest } from '../../activities/calls/call-model';
import { Corpora } from '../../activities/reading/corpora';
import type { Services } from '../../activities/dependencies';
import { ModelChecks } from '../../activities/prepare/model-checks';
import { withSources } from '../../activities/calls/passages';
import { prepare } from '../../activities/prepare/debate';
import { openArchive, type Archive } from '../../archive/archive';
import { configFromObject } from '../../config/load';
import { debateInputSchema } from '../../workflows/protocols/schemas';
import { singleProfile } from '../../engine/own-profile';
import { signal } from '../../engine/processes';
import { readRecord } from '../../engine/state';
import { createModels } from '../../providers/models';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, SOURCE } from '../support/panel';
import { startPostgres, type Postgres } from '../support/postgres';
import { newProject, type Project } from '../support/project';

let models: ModelServer;
let postgres: Postgres;
let project: Project;
let archive: Archive;
const clients = createModels({});

beforeAll(async () => {
  [models, postgres] = await Promise.all([startModelServer(), startPostgres()]);
  project = await newProject(panelConfig(models), { MOOT_DATABASE_URL: await postgres.createDatabase() });
  archive = await openArchive({ home: project.cwd, env: project.env });
}, 600_000);

afterAll(async () => {
  await Promise.all([archive.close(), clients.close(), project.close()]);
  await Promise.all([postgres.stop(), models.close()]);
});

function servicesWith(more: object = {}) {
  const config = configFromObject({ ...panelConfig(models), ...more }, { baseDir: project.cwd, env: {} });
  const shared = { corpora: new Corpora(archive), checks: new ModelChecks(clients) };
  return {
    archive,
    home: project.cwd,
    models: clients,
    profiles: singleProfile(config),
    searchable: false,
    ...shared,
  } as Services;
}

function opening(id: string) {
  const input = debateInputSchema.parse({ brief: { question: 'Is revenue growing?', sources: [SOURCE] } });
  return { id, runId: 'run', at: new Date().toISOString(), input };
}

test('a debate that a dying worker has opened goes on as archived, whatever has changed since', async () => {
  const first = await prepare(servicesWith(), opening('opened'));
  models.models = ['none of those seated'];
  const second = await prepare(servicesWith({ review: { gap: 4 } }), opening('opened'));
  models.models = undefined;
  expect([second.record, second.next]).toEqual([first.record, 1]);
});

test('a call waits for the database that holds its sources, and fails no run', async () => {
  const services = servicesWith();
  await prepare(services, opening('sourced'));
  const request = {
    debate: { id: 'sourced', sources: 1 },
    model: 'a/optimist',
    messages: [{ role: 'user', parts: [{ query: 'revenue', share: 1 }] }],
    options: { max_tokens: 100, context_tokens: 8000 },
    passageTokens: 1000,
  } as CallRequest;
  const provider = (await services.profiles.get()).config.providers.a!;

  await postgres.halt();
  const filled = withSources(services, provider, request, new AbortController().signal);
  await sleep(300);
  await postgres.resume();
  expect((await filled).messages[0]!.content).toContain(SOURCE.text);
});

test('a command outlasts the database, and brings back a worker that could not start without it', async () => {
  let away = false;
  models.script = async (request) => (await until(() => away)) && panelReply(request);
  const run = project.background('run', questionOn('east'), '--protocol', 'council', '--json');
  await until(() => run.seen.err.startsWith('Debate ') && models.requests.length === 3);

  await postgres.halt();
  await until(() => /Waiting: the archive at .* cannot be reached/.test(run.seen.err));
  signal(readRecord(join(project.cwd, '.moot'), 'worker')?.process, 'SIGKILL');
  away = true;
  await until(() => run.seen.err.includes('Waiting: The worker did not start'));
  await postgres.resume();

  const { code, out } = await run.ended;
  expect([code, JSON.parse(out).status]).toEqual([0, 'completed']);
});
