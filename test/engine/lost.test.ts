import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn } from '../support/panel';
import { newProject } from '../support/project';
import { afterTest, eventually } from './support';

/** A `moot run` whose first model calls are in flight, and stay so until `answer` is called. */
async function runInFlight() {
  const models = await startModelServer(() => ({ delayMs: 600_000 }));
  afterTest(() => models.close());
  const project = await newProject(panelConfig(models));
  afterTest(() => project.close());
  const run = project.background('run', questionOn('east'), '--id', 'east', '--protocol', 'council');
  await eventually(() => models.requests.length === 3 && run.seen.err.includes('Debate east'));
  const ended = () => eventually(() => run.child.exitCode !== null).then(() => run.ended);
  return { project, ended, answer: () => (models.script = panelReply) };
}

it('ends an attached command when the state folder is renamed, and the debate carries on in the new place', async () => {
  const { project, ended, answer } = await runInFlight();
  const [home, moved] = [join(project.cwd, '.moot'), join(project.cwd, 'moved')];
  renameSync(home, moved);
  project.env.MOOT_HOME = moved;

  expect(await ended()).toMatchObject({
    code: 1,
    err: expect.stringMatching(/\.moot was moved or deleted.*MOOT_HOME/),
  });
  expect(existsSync(home)).toBe(false);
  answer();
  expect((await project.json('watch', 'east')).status).toBe('completed');
});

it('keeps an attached command through down and up, and ends it when the engine stays down', async () => {
  const { project, ended } = await runInFlight();
  await project.moot('down');
  const { pids } = await project.json('up');
  // Only a command that has attached again brings a worker back.
  process.kill(pids.worker, 'SIGKILL');
  await eventually(async () => ![null, pids.worker].includes((await project.json('status')).pids.worker));

  await project.moot('down');
  expect(await ended()).toMatchObject({ code: 1, err: expect.stringMatching(/engine was stopped.*moot up/) });
  expect((await project.json('status')).pids).toEqual({ server: null, worker: null });
});
