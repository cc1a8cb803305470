import { readFileSync } from 'node:fs';
import { BRIEF, until, useHarness } from '../support/harness';
import { disputing, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const DUEL = { brief: BRIEF, protocol: 'duel' };

const eventsIn = (stream: string) =>
  [...stream.matchAll(/^id: (\d+)\nevent: (\w+)\ndata: (.*)$/gm)].map(([, id, type, data]) => ({
    id: Number(id),
    type,
    data: JSON.parse(data!),
  }));

test('an upload and a text become sources, and an excerpt of each can be read', async () => {
  const { call, settled } = await serve();
  const form = new FormData();
  form.append('brief', JSON.stringify({ ...BRIEF, sources: [{ name: 'note', text: 'Cash lasts a year.' }] }));
  form.append('protocol', 'duel');
  form.append(
    'files',
    new Blob([readFileSync('examples/acquisition/documents/legal-review.docx')]),
    '../../legal.docx',
  );
  expect((await call('/estimates', { body: form })).json).toMatchObject({ protocol: 'duel', cost_usd: null });
  expect(h.requests()).toEqual([]);

  const { status, json, headers } = await call('/debates', { body: form });
  expect([status, headers.get('location')]).toEqual([201, `/debates/${json.id}`]);
  await settled(json.id);
  const record = (await call(`/debates/${json.id}`)).json;
  expect(record).toMatchObject({ status: 'completed', brief: { sources: [{ name: 'legal.docx' }, { name: 'note' }] } });
  const excerpt = await call(`/debates/${json.id}/sources/1?start=5&end=10&context=3`);
  expect(excerpt.json).toMatchObject({ name: 'note', before: 'sh ', text: 'lasts', after: ' a ' });
  expect((await call(`/debates/${json.id}/sources/2`)).status).toBe(404);
  expect((await call(`/debates/${json.id}/memo`)).text).toContain('## Ruling');
});

test('a request chooses the depth, which only a decision has', async () => {
  const { call, settled } = await serve();
  const body = { brief: BRIEF, depth: 'quick' };
  expect((await call('/estimates', { body })).json.calls).toBe(7);
  await settled((await call('/debates', { body })).json.id);
  expect(h.requests()).toHaveLength(7);
  expect((await call('/debates', { body: { ...body, protocol: 'duel' } })).status).toBe(400);
});

test.each([
  ['a path', { brief: { ...BRIEF, sources: ['package.json'] } }, 'brief.sources.0'],
  [
    'a URL',
    { brief: { ...BRIEF, sources: [{ name: 'a', url: 'http://127.0.0.1:1/' }] } },
    'cannot name a path or a URL',
  ],
  [
    'a hash',
    { brief: { ...BRIEF, sources: [{ name: 'a', hash: 'a'.repeat(64), characters: 1, pages: 1 }] } },
    'sources.0',
  ],
  ...['settings', 'providers', 'profile', 'resume', 'local', 'baseDir'].map((key) => [
    key,
    { brief: BRIEF, [key]: {} },
    key,
  ]),
  ['no question', { brief: {} }, 'the question is empty'],
  ['broken JSON', '{"brief":', 'JSON'],
] as [string, unknown, string][])('a request with %s is refused, with the reason', async (_, body, reason) => {
  const { status, json } = await (await serve()).call('/debates', { body });
  expect([status, json.error]).toEqual([400, expect.stringContaining(reason)]);
  expect(h.requests()).toEqual([]);
});

test('a body or a file over its limit, another media type and another method are refused', async () => {
  const { call } = await serve();
  const form = new FormData();
  form.append('brief', JSON.stringify(BRIEF));
  form.append('files', new Blob([Buffer.alloc(50_000_001)]), 'large.txt');
  expect(await call('/debates', { body: form })).toMatchObject({ status: 413, text: expect.stringContaining('50 MB') });
  expect((await call('/debates', { body: ' '.repeat(10_000_001) })).status).toBe(413);
  expect((await call('/debates', { body: DUEL, headers: { 'content-type': 'text/plain' } })).status).toBe(415);
  expect((await call('/debates', { method: 'DELETE' })).status).toBe(405);
  expect((await call('/nothing')).status).toBe(404);
});

test('an Idempotency-Key starts one debate however often it is sent, and refuses another brief', async () => {
  const { call, settled } = await serve();
  const headers = { 'idempotency-key': 'order 17' };
  const replies = await Promise.all([1, 2, 3].map(() => call('/debates', { body: DUEL, headers })));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
  expect(new Set(replies.map(({ json }) => json.id)).size).toBe(1);
  expect((await settled(replies[0]!.json.id)).usage.calls).toBe(h.requests().length);
  expect((await call('/debates', { body: { brief: { question: 'Another?' } }, headers })).status).toBe(409);
});

test('a list is paged, filtered and searched', async () => {
  const { call, run } = await serve();
  for (const fruit of ['apples', 'pears', 'plums'])
    await run({ brief: { question: `Sell ${fruit}?`, client: 'grocer' }, protocol: 'duel' });
  const page = async (query: string) => {
    const { debates, next_offset } = (await call(`/debates?client=grocer&${query}`)).json;
    return [debates.map(({ question }: { question: string }) => question), next_offset];
  };
  expect(await page('limit=2')).toEqual([['Sell plums?', 'Sell pears?'], 2]);
  expect(await page('limit=2&offset=2')).toEqual([['Sell apples?'], null]);
  expect(await page(`search=pears&until=${new Date().toISOString().slice(0, 10)}`)).toEqual([['Sell pears?'], null]);
  expect(await page('status=failed')).toEqual([[], null]);
  expect((await call('/debates?limit=201')).status).toBe(400);
});

test('events stream through a review to the end, and resume after Last-Event-ID', async () => {
  h.models.script = disputing;
  const { call, settled } = await serve();
  const { id } = (await call('/debates', { body: { brief: BRIEF } })).json;
  const streaming = call(`/debates/${id}/events`);
  await settled(id);
  await call(`/debates/${id}/reviews`, { body: { reviewer: 'Risk', decision: 'approve' } });

  const events = eventsIn((await streaming).text);
  expect(events.map(({ id }) => id)).toEqual([...events.keys()]);
  expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(['started', 'review_closed', 'finished']));
  expect(events.find(({ type }) => type === 'call')!.data).not.toHaveProperty('prompt');
  const after = (seq: number) => call(`/debates/${id}/events`, { headers: { 'last-event-id': String(seq) } });
  expect(eventsIn((await after(40)).text)).toEqual(events.slice(41));
  expect((await after(events.length - 1)).status).toBe(204);
});

test('a review is 400 when malformed, 404 for no debate, and 409 once answered', async () => {
  h.models.script = disputing;
  const { call, run } = await serve();
  const { id } = await run();
  const answer = (body: object, to = id) => call(`/debates/${to}/reviews`, { body });
  expect((await call('/reviews')).json.reviews).toMatchObject([{ id, review: { reason: 'judges_disagree' } }]);

  expect((await answer({ decision: 'approve' })).status).toBe(400);
  expect((await answer({ reviewer: 'Risk', decision: 'override' })).status).toBe(400);
  expect((await answer({ reviewer: 'Risk', decision: 'approve', attestation: 'x' })).status).toBe(400);
  expect((await answer({ reviewer: 'Risk', decision: 'approve' }, 'no-such-debate')).status).toBe(404);
  const both = await Promise.all(['One', 'Two'].map((reviewer) => answer({ reviewer, decision: 'reject' })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(both.find(({ status }) => status === 200)!.json.resolution.identity).toBe('claimed');
});

test('a debate can be cancelled and carried on, and closing the server ends its streams', async () => {
  h.models.script = () => ({ delayMs: 60_000 });
  const { call, ended, close, url } = await serve();
  const { id } = (await call('/debates', { body: DUEL })).json;
  expect((await call(`/debates/${id}/cancel`, { method: 'POST' })).json).toEqual({ id, status: 'cancelled' });
  h.models.script = undefined;
  expect((await call(`/debates/${id}/retry`, { method: 'POST' })).status).toBe(200);
  expect((await ended(id)).status).toBe('completed');

  h.models.script = () => ({ delayMs: 60_000 });
  const open = (await call('/debates', { body: DUEL })).json.id;
  const stream = await fetch(`${url}/debates/${open}/events`);
  await close();
  expect(await stream.text()).toContain('event: started');
  await h.client.workflow.getHandle(open).cancel();
  // The archive is shared, and the next test reads its totals twice.
  expect((await ended(open)).status).toBe('cancelled');
});

test('health, metrics and the OpenAPI document are served', async () => {
  const { call, run } = await serve();
  await run(DUEL);
  expect((await call('/healthz')).json).toEqual({ status: 'ok' });
  const { by_status, usage } = (await call('/figures')).json.totals;
  await until(async () =>
    (await call('/metrics')).text.includes(`moot_debates{status="completed"} ${by_status.completed}\n`),
  );
  // No model has a price, so the cost is known only if a debate was cancelled before its first call.
  expect((await call('/metrics')).text.includes('moot_cost_usd')).toBe(usage.cost_usd.total !== null);

  const { paths } = (await call('/openapi.json')).json;
  const { content } = paths['/debates'].post.requestBody;
  expect(Object.keys(content)).toEqual(['application/json', 'multipart/form-data']);
  expect(content['application/json'].schema.properties.brief.required).toEqual(['question']);
  expect(Object.keys(paths['/debates/{id}/reviews'].post.responses)).toEqual(
    expect.arrayContaining(['400', '404', '409']),
  );
});
