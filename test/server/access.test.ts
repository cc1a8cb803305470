import { randomBytes } from 'node:crypto';
import { request } from 'undici';
import { setFact } from '../../client/audit/context';
import { attestedText } from '../../domain/review/review';
import { BRIEF, until, useHarness } from '../support/harness';
import { disputing, NAMED, TOKENS, useServers } from './serving';

const h = useHarness({ MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64') });
const serveWith = useServers(h);
const serve = (config = {}, env = {}) => serveWith({ server: NAMED, ...config }, { ...TOKENS, ...env });
const duelFor = (client?: string) => ({ brief: { ...BRIEF, client }, protocol: 'duel' });
const APPROVE = { reviewer: 'Someone else', decision: 'approve' };

test('without a token it serves only loopback, and a token that is not set stops it', async () => {
  await expect(serveWith({}, {}, '0.0.0.0')).rejects.toThrow('needs a token');
  await expect(serveWith({ server: { public_url: 'https://moot.example.com' } })).rejects.toThrow('needs a token');
  await expect(serve({}, { T_ACME: '' })).rejects.toThrow('Acme desk: T_ACME is not set');
  await expect(serve({}, { T_ACME: 'risk' })).rejects.toThrow('the same token');
});

test('every route in the OpenAPI document but /healthz needs a token, and its right', async () => {
  const { call } = await serve();
  const paths = Object.entries<object>((await call('/openapi.json', { token: '' })).json.paths);
  const routes = paths.flatMap(([path, methods]) => Object.keys(methods).map((method) => [method.toUpperCase(), path]));
  expect(routes.length).toBeGreaterThan(15);
  for (const [method, path] of routes as [string, string][]) {
    const status = async (token: string) => [
      path,
      (await call(path.replace(/\{\w+\}/g, '0'), { method, token })).status,
    ];
    for (const token of ['', 'wrong']) expect(await status(token)).toEqual([path, path === '/healthz' ? 200 : 401]);
    if (method === 'POST' && !path.startsWith('/codec')) expect(await status('reader')).toEqual([path, 403]);
  }
});

test("a scoped token sees nothing of another client's, on any route", async () => {
  h.models.script = disputing;
  const { call, run, stores } = await serve({ seats: { default: 'c/judge_a', judge_b: 'c/judge_b' } });
  await setFact(stores.archive, 'globex', 'reserve', 'SECRET-RESERVE');
  const headers = { 'idempotency-key': 'shared' };
  const other = await run({ brief: { ...BRIEF, client: 'globex' } });
  const keyed = (await call('/debates', { body: duelFor(), headers })).json;
  const own = await run(duelFor('acme'), 'acme');
  const asAcme = (path: string, options = {}) => call(path, { token: 'acme', ...options });

  for (const id of [other.id, keyed.id, 'absent', 'last']) {
    const posts = {
      '/reviews': { body: APPROVE },
      '/asks': { body: { question: 'Why?' } },
      '/cancel': { method: 'POST' },
      '/retry': { method: 'POST' },
    };
    const routes = Object.entries({
      '': {},
      '/events': {},
      '/memo': {},
      '/memo.docx': {},
      '/memo.pdf': {},
      '/sources/0': {},
      ...posts,
    });
    for (const [route, options] of routes)
      expect((await asAcme(`/debates/${id}${route}`, options)).json).toEqual({
        error: `There is no debate called ${id}.`,
      });
  }
  expect((await asAcme('/debates')).json.debates).toMatchObject([{ id: own.id }]);
  expect((await asAcme('/reviews')).json).toMatchObject({ reviews: [], total: 0 });
  expect((await asAcme('/figures')).json.by_client).toMatchObject([{ client: 'acme' }]);
  expect((await asAcme('/metrics')).text).toContain('moot_debates{status="waiting_for_review"} 0');
  expect((await call('/metrics')).text).toContain('moot_debates{status="waiting_for_review"} 1');
  for (const path of ['/debates', '/reviews', '/figures'])
    expect((await asAcme(`${path}?client=globex`)).status).toBe(403);
  for (const path of ['/debates', '/estimates'])
    for (const client of ['globex', undefined])
      expect((await asAcme(path, { body: duelFor(client) })).status).toBe(403);
  expect((await asAcme('/debates', { body: { ...duelFor('acme'), parent: other.id } })).status).toBe(404);
  expect((await asAcme('/codec/decode', { body: { payloads: [] } })).status).toBe(403);
  expect((await asAcme('/session')).json).toMatchObject({ name: 'Acme desk', clients: ['acme'], codec_path: null });
  expect((await asAcme('/debates', { body: duelFor('acme'), headers })).status).toBe(201);
  expect((await call(`/debates/${other.id}/sources/0`)).text).toContain('SECRET-RESERVE');
});

test("a named token's holder is on record, and cannot review a debate of their own", async () => {
  h.models.script = disputing;
  const { call, run, ended } = await serve({ review: { independent: true } });
  const { id, started_by } = await run({ brief: { ...BRIEF, client: 'acme' }, started_by: 'Nobody' }, 'risk');
  expect(started_by).toBe('Head of Risk');

  expect((await call(`/debates/${id}/reviews`, { token: 'risk', body: APPROVE })).status).toBe(403);
  const body = { decision: 'override', comment: '', scores: [{ grounding: 1, subject: 'optimist' }] };
  expect((await call(`/debates/${id}/reviews`, { token: 'acme', body })).status).toBe(200);
  expect((await ended(id)).reviews[0]!.resolution).toMatchObject({ reviewer: 'Acme desk', identity: 'token' });
});

test('of two signed-in reviewers who answer at once, one counts and the other gets a 409', async () => {
  h.models.script = disputing;
  const { call, run, ended } = await serve();
  for (const decision of ['approve', 'reject']) {
    const { id } = await run({ brief: { ...BRIEF, client: 'acme' } });
    const both = await Promise.all(
      ['risk', 'acme'].map((token) => call(`/debates/${id}/reviews`, { token, body: { decision } })),
    );
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await ended(id)).reviews).toEqual([both.find(({ status }) => status === 200)!.json]);
  }
});

test('a signal cannot pass for a token, even with the attestation of another answer or debate', async () => {
  h.models.script = disputing;
  const { call, run, ended, stores } = await serve();
  const { id } = await run();
  const answer = { reviewer: 'Head of Risk', decision: 'approve' } as const;
  const attest = (debate: string, what: typeof answer | { reviewer: string; decision: 'reject' }) =>
    stores.archive.authenticate('attestation', attestedText(debate, what));
  const handle = h.client.workflow.getHandle(id);

  for (const attestation of [
    'made up',
    await attest('other', answer),
    await attest(id, { ...answer, decision: 'reject' }),
  ])
    await handle.signal('review', { ...answer, attestation });
  await handle.signal('review', { ...answer, identity: 'token' });
  await until(async () => (await call(`/debates/${id}`)).text.includes('Ignored review signal 4'));
  await handle.signal('review', answer);
  expect((await ended(id)).reviews[0]!.resolution).toMatchObject({ identity: 'claimed' });
});

test('another site can neither read nor post, and may only link to the page', async () => {
  const { url } = await serveWith();
  const status = async (path: string, headers: Record<string, string>, method: 'GET' | 'POST' = 'GET') => {
    const reply = await request(url + path, { method, headers });
    await reply.body.dump();
    expect(reply.headers['access-control-allow-origin']).toBeUndefined();
    return reply.statusCode;
  };
  expect(await status('/debates', { origin: url })).toBe(200);
  expect(await status('/debates', { host: 'rebound.example:80' })).toBe(403);
  for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    for (const method of ['GET', 'POST'] as const) expect(await status('/debates', { origin }, method)).toBe(403);
  const linked = { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' };
  expect([await status('/', linked), await status('/debates', linked)]).toEqual([200, 403]);
});

test('each token has a rate limit, and so do wrong tokens', async () => {
  const { call } = await serve({ server: { ...NAMED, requests_per_minute: 2 } });
  const statuses = [];
  for (const token of ['a', 'b', 'c', 'reader', 'reader', 'reader', 'risk'])
    statuses.push((await call('/debates', { token })).status);
  expect(statuses).toEqual([401, 401, 429, 200, 200, 429, 200]);
  expect(Number((await call('/debates', { token: 'reader' })).headers.get('retry-after'))).toBeGreaterThan(0);
});

test("the codec decrypts history for a token's holder, also from Temporal's Web UI", async () => {
  const origin = h.temporalUrls.ui;
  const { call, run } = await serve({}, { MOOT_TEMPORAL_UI_URL: origin });
  const { id } = await run(duelFor());
  const history = await fetch(
    `${h.temporalUrls.http}/api/v1/namespaces/default/workflows/${id}/history?noPayloadShorthand`,
  );
  const body = ((await history.json()) as ReturnType<typeof JSON.parse>).history.events[0]
    .workflowExecutionStartedEventAttributes.input;
  expect(atob(body.payloads[0].data)).not.toContain('Northwind');

  const decoded = await call('/codec/decode', { token: 'reader', body });
  expect(JSON.parse(atob(decoded.json.payloads[0].data)).brief.question).toBe(BRIEF.question);
  const { codec_path } = (await call('/session', { token: 'reader' })).json;
  const fromUi = { token: '', headers: { origin } };
  expect((await call(`${codec_path}/decode`, { ...fromUi, method: 'OPTIONS' })).status).toBe(204);
  const ticketed = await call(`${codec_path}/decode`, { ...fromUi, body });
  expect([ticketed.json, ticketed.headers.get('access-control-allow-origin')]).toEqual([decoded.json, origin]);
  expect((await call(`${codec_path}x/decode`, { ...fromUi, body })).status).toBe(401);
  expect((await call('/debates', { headers: { origin } })).status).toBe(403);
  const encoded = (await call('/codec/encode', { body: decoded.json })).json;
  expect((await call('/codec/decode', { body: encoded })).json).toEqual(decoded.json);
  expect((await (await serveWith()).call('/codec/decode', { body })).status).toBe(403);
});
