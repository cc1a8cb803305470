import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { kindOf, until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { newProject, type Project } from '../support/project';

const SECRET = 'Zanzibar';
let models: ModelServer;
let project: Project;
const newKey = () => randomBytes(32).toString('base64');

beforeAll(async () => {
  models = await startModelServer();
  const base_url = models.openaiUrl;
  const config = {
    providers: { open: { base_url }, safe: { base_url, trusted: true } },
    models: {
      'open/cheap': { tier: 3, price: { input: 0, output: 0 } },
      'safe/vetted': { tier: 1, price: { input: 1, output: 1 } },
    },
    seats: { default: ['open/cheap', 'safe/vetted'], operator: 'auto' },
    budget: { max_tokens: 1_000_000, on_exceed: 'downgrade' },
  };
  project = await newProject(config, { MOOT_ENCRYPTION_KEY: newKey() });
  await project.json('context', 'set', 'acme', 'codename', `Project ${SECRET} closes in May`);
});
afterEach(() => void (models.requests.length = 0));
afterAll(async () => {
  await project.close();
  await models.close();
});

test("a client's context reaches only trusted providers, and a plain signal works under encryption", async () => {
  models.script = (request) => {
    if (request.text.includes('You are the Optimist')) {
      return {
        raw: (res) => res.writeHead(400).end(JSON.stringify({ error: { message: `Cannot discuss ${SECRET}` } })),
      };
    }
    const grounding = models.requests.indexOf(request) % 2 ? 5 : 1;
    return {
      reasoning: `About ${SECRET}`,
      json: kindOf(request) === 'score' ? { grounding } : { position: SECRET, summary: SECRET, confidence: 0.1 },
    };
  };
  project.write('plan.txt', `The ${SECRET} plan is sound.`);
  const record = await project.json(
    'run',
    `Should ${SECRET} go ahead?`,
    '--client',
    'acme',
    '--source',
    'plan.txt',
    '--id',
    'secret',
  );

  expect(record).toMatchObject({ confidential: true, status: 'waiting_for_review', absent: [{ seat: 'optimist' }] });
  expect(new Set(models.requests.map(({ model }) => model))).toEqual(new Set(['vetted']));
  expect(models.requests.find((request) => kindOf(request) === 'position')!.text).toContain(
    `Project ${SECRET} closes in May`,
  );

  const { temporal_http_url } = await project.json('status');
  const body = JSON.stringify({ input: [{ reviewer: 'R', decision: 'approve' }] });
  await fetch(`${temporal_http_url}/api/v1/namespaces/default/workflows/secret/signal/review`, {
    method: 'POST',
    body,
  });
  await until(async () => (await project.json('show', 'secret')).status === 'completed');
});

test("another client's debate gets none of it", async () => {
  models.script = undefined;
  expect((await project.json('run', 'Should we go ahead?', '--client', 'rival')).confidential).toBe(false);
  expect(models.requests.filter(({ text }) => text.includes(SECRET))).toEqual([]);
});

test('with no trusted model nothing is sent', async () => {
  const refused = await project.moot('run', 'Q', '--client', 'acme', '-m', 'open/cheap');
  expect(refused).toMatchObject({ code: 2, err: expect.stringContaining('trusted provider') });
  expect(models.requests).toEqual([]);
});

test('no state file holds the secret, after a failed debate too, and all are private', async () => {
  models.script = () => ({
    raw: (res) => res.writeHead(400).end(JSON.stringify({ error: { message: `No ${SECRET}` } })),
  });
  expect((await project.json('run', `Is ${SECRET} doomed?`)).error).toContain(`No ${SECRET}`);

  expect(project.filesWith(SECRET)).toEqual([]);
  await project.moot('down');
  expect([...project.filesWith(SECRET), ...project.filesWith(SECRET.toLowerCase())]).toEqual([]);
  // The search can find things: a debate's ID is not secret.
  expect(project.filesWith('secret')).not.toEqual([]);
  const home = join(project.cwd, '.moot');
  expect(
    ['.', ...readdirSync(home, { recursive: true })].filter((name) => statSync(join(home, String(name))).mode & 0o077),
  ).toEqual([]);
});

test('a wrong or missing key is a clear error and damages nothing', async () => {
  const key = project.env.MOOT_ENCRYPTION_KEY;
  for (const wrong of [newKey(), undefined]) {
    project.env.MOOT_ENCRYPTION_KEY = wrong;
    for (const args of [
      ['show', 'secret'],
      ['run', 'Q'],
    ]) {
      expect(await project.moot(...args)).toMatchObject({
        code: 2,
        err: expect.stringContaining('MOOT_ENCRYPTION_KEY'),
      });
    }
  }
  project.env.MOOT_ENCRYPTION_KEY = key;

  await project.json('audit', 'export', 'secret', '-o', 'trail.jsonl');
  const trail = readFileSync(join(project.cwd, 'trail.jsonl'), 'utf8');
  expect(trail).toContain(`About ${SECRET}`);
  expect(trail).toContain(`<source name=\\"plan.txt\\">\\n[D1.1] The ${SECRET} plan is sound.`);
  expect((await project.moot('audit', 'verify', 'trail.jsonl')).code).toBe(0);
});
