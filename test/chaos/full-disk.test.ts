import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureHome } from '../../engine/home';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, subjectOf } from '../support/panel';
import { newProject, type Project } from '../support/project';

const MEGABYTES = 24;
const mount = (folder: string) =>
  spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${MEGABYTES}m,mode=700`, 'tmpfs', folder]).status === 0;
const disk = mkdtempSync(join(tmpdir(), 'moot-disk-'));
const mounted = mount(disk);
if (!mounted) rmSync(disk, { recursive: true });

const ballast = join(disk, 'ballast');
const fill = () => expect(() => writeFileSync(ballast, Buffer.alloc((MEGABYTES + 1) * 2 ** 20, 1))).toThrow('ENOSPC');
const free = () => rmSync(ballast);
const FULL = /full disk: free some space/;

// Mounting takes root. Elsewhere test/archive/faults.test.ts still fills the archive.
(mounted ? describe : describe.skip)('on a disk that fills up', () => {
  let models: ModelServer;
  let project: Project;

  beforeAll(async () => {
    models = await startModelServer(panelReply);
    project = await newProject(panelConfig(models), { MOOT_HOME: join(disk, 'home') });
  });

  afterAll(async () => {
    await Promise.all([project.close(), models.close()]);
    spawnSync('umount', ['--lazy', disk]);
    rmSync(disk, { recursive: true });
  });

  const council = (id: string) => ['run', questionOn(id), '--id', id, '--protocol', 'council'];
  const requestsOn = (id: string) => models.requests.filter(({ text }) => subjectOf(text) === id);

  async function expectRefusal(id: string) {
    const { code, err } = await project.moot(...council(id));
    expect(err).toMatch(FULL);
    expect(err).not.toContain('MOOT_DEBUG');
    expect(code).toBe(1);
    expect(requestsOn(id)).toEqual([]);
  }

  test('a first command says so', async () => {
    fill();
    await expectRefusal('first').finally(free);
  });

  test('a debate in flight says so, and carries on if there is soon room', async () => {
    let full = false;
    models.script = async (request) => (await until(() => full)) && panelReply(request);
    const run = project.background(...council('open'), '--json');
    await until(() => requestsOn('open').length === 3);
    fill();
    full = true;
    await until(() => FULL.test(run.seen.err), `the command to name the disk`).finally(free);

    const { code, out } = await run.ended;
    expect(code).toBe(0);
    expect(JSON.parse(out)).toMatchObject({ status: 'completed', usage: { calls: requestsOn('open').length } });
  });

  test('if the disk stays full a run ends, status and a new run say why, and all is sound once there is room', async () => {
    let [full, freed] = [false, false];
    // The databases may have room left inside their files, so the later calls wait: the debate must not finish early.
    models.script = async (request) => {
      const isOpening = requestsOn('stuck').length <= 3;
      return (await until(() => (isOpening ? full : freed))) && panelReply(request);
    };
    const run = project.background(...council('stuck'));
    await until(() => requestsOn('stuck').length === 3);
    fill();
    full = true;
    try {
      await until(() => run.child.exitCode !== null, 'the run to end');
      const { code, err } = await run.ended;
      expect(code).toBe(1);
      expect(err.slice(err.lastIndexOf('Waiting:')).split('\n').slice(1).join()).toMatch(FULL);
      expect(await project.json('status')).toMatchObject({ running: false, problem: expect.stringMatching(FULL) });
      expect((await project.moot('status')).out).toMatch(FULL);
      await expectRefusal('second');
    } finally {
      free();
      freed = true;
    }

    expect((await project.moot(...council('second'))).code).toBe(0);
    expect(requestsOn('second')).toHaveLength(5);
    expect((await project.json('watch', 'stuck')).status).toBe('completed');
  });

  test('an engine that is down stays down, and its debates are whole', async () => {
    await project.moot('down');
    fill();
    await expectRefusal('later').finally(free);

    expect((await project.moot(...council('later'))).code).toBe(0);
    expect(await project.json('audit', 'verify')).toMatchObject({ ok: true, debates: 4, open: 0 });
  });

  test('a disk that has become read-only is named, with the variable to change', async () => {
    await project.moot('down');
    ensureHome(join(disk, 'unused'));
    expect(spawnSync('mount', ['-o', 'remount,ro', disk]).status).toBe(0);

    for (const command of [['up'], council('frozen')]) {
      const { code, err } = await project.moot(...command);
      expect(err).toMatch(/read-only\. .*MOOT_HOME/);
      expect(err).not.toMatch(/EROFS|MOOT_DEBUG/);
      expect(code).toBe(2);
    }
    expect(await project.moot('down')).toMatchObject({ code: 0, err: '' });

    // One folder has no archive yet, and the other does not exist.
    for (const home of ['unused', 'new/home']) {
      project.env.MOOT_HOME = join(disk, home);
      expect((await project.moot('list')).err).toMatch(/read-only\. .*MOOT_HOME/);
    }
  });
});
