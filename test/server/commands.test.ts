import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { newProject, type Project } from '../support/project';

let models: ModelServer;
let project: Project;
let url: string;

beforeAll(async () => {
  models = await startModelServer();
  project = await newProject({ providers: { a: { base_url: models.openaiUrl } }, seats: { default: 'a/one' } });
});
afterAll(async () => {
  await project.close();
  await models.close();
});

const statusOf = async (path: string, token = '') =>
  (await fetch(url + path, { headers: { authorization: `Bearer ${token}` } })).status;

test('`moot up` serves the page, a debate started there runs, and `show -o` writes its memo as HTML', async () => {
  url = (await project.json('up')).http_url;
  expect((await project.json('status')).http_url).toBe(url);
  expect(await (await fetch(url)).text()).toContain('<title>moot</title>');
  const body = new FormData();
  body.append('brief', JSON.stringify({ question: 'Should we <move>?' }));
  body.append('files', new Blob([readFileSync('examples/acquisition/documents/financial-review.pdf')]), 'review.pdf');
  expect((await fetch(`${url}/debates`, { method: 'POST', body })).status).toBe(201);

  expect(await project.json('watch', 'last')).toMatchObject({ status: 'completed' });
  expect((await project.moot('show', 'last', '-o', 'memo.html')).code).toBe(0);
  const html = readFileSync(join(project.cwd, 'memo.html'), 'utf8');
  expect(html).toMatch(/^<!doctype html>[^]*<h1>Should we &lt;move>\?<\/h1>[^]*class="matrix"/);
  expect(html).not.toMatch(/<script|<link|src=/);
});

test("the page's retry takes up a mended config and key, and so does its next debate", async () => {
  const post = (path: string, body = {}) =>
    fetch(url + path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  const start = () => post('/debates', { brief: { question: 'Should we mend it?' }, protocol: 'duel' });
  const statusOfLast = async () => (await project.json('watch', 'last')).status;
  models.script = ({ model }) => (model === 'one' ? { fault: 'refusal' } : undefined);
  const { id } = (await (await start()).json()) as { id: string };
  expect(await statusOfLast()).toBe('failed');

  project.write('moot.yaml', 'seats: [');
  expect(await (await post(`/debates/${id}/retry`)).text()).toContain('moot.yaml');
  project.write('.env', 'B_KEY=mended');
  project.write('moot.yaml', {
    providers: { b: { base_url: models.openaiUrl, api_key_env: 'B_KEY' } },
    seats: { default: 'b/two' },
    protocol: 'council',
  });
  models.key = 'mended';
  expect((await post(`/debates/${id}/retry`)).status).toBe(200);
  expect(await statusOfLast()).toBe('completed');
  await start();
  expect(await statusOfLast()).toBe('completed');
  expect(await (await fetch(`${url}/session`)).json()).toMatchObject({ protocol: 'council' });
});

test('the tokens of the last `moot up` hold over a crash, whatever shell brings the engine back', async () => {
  project.env.MOOT_API_TOKEN = 'planted-token';
  const { pids } = await project.json('up');
  expect([await statusOf('/debates'), await statusOf('/debates', 'planted-token')]).toEqual([401, 200]);

  delete project.env.MOOT_API_TOKEN;
  process.kill(pids.worker, 'SIGKILL');
  expect((await project.moot('run', 'Should we stay?', '-p', 'duel')).code).toBe(0);
  await until(async () => (await project.json('status')).http_url === url, 'the page');
  expect([await statusOf('/debates'), await statusOf('/debates', 'planted-token')]).toEqual([401, 200]);
  expect(project.filesWith('planted-token')).toEqual([]);
});

test('`moot serve` refuses a port that is taken, and stops on a signal', async () => {
  const taken = await project.moot('serve', '--port', new URL(url).port);
  expect(taken).toMatchObject({ code: 2, err: expect.stringContaining('Choose another --port') });

  const { child, seen, ended } = project.background('serve', '--port', '0');
  url = (await until(() => seen.out)).trim();
  expect(await statusOf('/healthz')).toBe(200);
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});
