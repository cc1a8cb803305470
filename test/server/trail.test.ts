import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openTrail } from '../../client/audit/open-trail';
import { renderResult } from '../../client/render/result';
import type { Temporal } from '../../client/temporal/temporal';
import { startHttpServer } from '../../server/http';
import { shownExample } from '../../server/routes/trail';
import { until } from '../support/harness';
import { newProject, type Project } from '../support/project';
import { openProject, quiet } from '../support/stores';
import { CHROMIUM, inspect, useBrowser } from './browser';

// Scripted replies, exported by the first release.
const TRAIL = gunzipSync(readFileSync(join(__dirname, '../fixtures/archive-v1/trail.jsonl.gz'))).toString();
const open = CHROMIUM ? useBrowser() : undefined;
let project: Project;
const inProject = (name: string) => join(project.cwd, name);

beforeAll(async () => {
  project = await newProject();
  project.write('trail.jsonl', TRAIL);
});
afterAll(() => project.close());

test('`moot show FILE` prints and writes the memo, and leaves no state', async () => {
  const { record, verification } = await openTrail(inProject('trail.jsonl'));
  const { code, out, err } = await project.moot('show', 'trail.jsonl', '-o', 'memo.html');
  expect([code, out, err]).toEqual([0, renderResult(record), expect.stringContaining('Its signatures hold')]);
  expect(readFileSync(inProject('memo.html'), 'utf8')).toMatch(new RegExp(`<mark[ >][^]*Trail ${verification.head}`));
  expect(existsSync(inProject('.moot'))).toBe(false);
});

test('a trail that was changed says so first, and what is no trail is refused', async () => {
  const { summary } = (await openTrail(inProject('trail.jsonl'))).record.memo!;
  project.write('changed.jsonl', TRAIL.replaceAll(summary, 'Pay anything.'));
  const { code, out, err } = await project.moot('show', 'changed.jsonl');
  expect([code, err]).toEqual([1, expect.stringContaining('FAILED verification')]);
  expect(out).toMatch(/FAILED verification[^]*Pay anything/);

  project.write('cut.jsonl', TRAIL.slice(0, TRAIL.indexOf('\n') + 50));
  project.write('other.jsonl', '{}\n');
  await expect(openTrail(inProject('cut.jsonl'))).rejects.toThrow('FAILED verification');
  await expect(openTrail(inProject('other.jsonl'))).rejects.toThrow('not the header');
  await expect(openTrail(inProject('absent.jsonl'))).rejects.toThrow('Cannot read');
});

(open ? test : test.skip)('with --web a receipt opens its source, and nothing can be changed', async () => {
  const { child, seen, ended } = project.background('show', 'trail.jsonl', '--web');
  const url = (await until(() => seen.out)).trim();
  const page = await open!(url);
  await page
    .getByRole('button', { name: /^Receipt 1:/ })
    .first()
    .click();
  expect(TRAIL).toContain(await page.locator('dialog mark').innerText());
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Debates', exact: true }).click();
  await page.getByRole('link', { name: 'Open the exported debate' }).waitFor();
  await inspect(page, 'trail');
  expect(await page.getByRole('link', { name: 'New debate' }).count()).toBe(0);
  expect((await fetch(new URL('/debates', url), { method: 'POST' })).status).toBe(403);
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});

test('a server offers the example beside its own debates, for reading only', async () => {
  const { archive, project: config, close } = await openProject({ cwd: project.cwd, env: project.env });
  const temporal = { connect: async () => ({}) } as Temporal;
  const example = shownExample(inProject('trail.jsonl'))!;
  const server = await startHttpServer({ archive, temporal }, config, quiet, { host: '127.0.0.1', port: 0 }, example);
  const get = async (path: string) => (await fetch(server.url + path)).json();
  try {
    expect(await get('/trail')).toEqual({ trail: { id: example.id, example: true } });
    expect(await get(`/debates/${example.id}`)).toMatchObject({ status: 'completed' });
    expect(await get(`/debates/${example.id}/sources/0?end=10`)).toMatchObject({
      text: expect.stringMatching(/^.{10}$/s),
    });
    expect(await get('/debates')).toMatchObject({ debates: [] });
    expect((await fetch(`${server.url}/debates/${example.id}/asks`, { method: 'POST' })).status).toBe(409);
  } finally {
    await server.close().finally(close);
  }
});

test("the example that ships verifies, and the README's sample is from its memo", async () => {
  const root = join(__dirname, '../..');
  const { record, verification } = await openTrail(join(root, 'examples/debate/trail.jsonl'));
  const [, sample] = /```markdown\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))!;

  expect(verification).toMatchObject({ ok: true });
  expect(renderResult(record).split('\n')).toEqual(
    expect.arrayContaining(sample!.split('\n').filter((line) => line !== '[…]')),
  );
});
