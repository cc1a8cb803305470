import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { configFromObject } from '../../config/load';
import { asTrial } from '../../domain/study/trials';
import { BRIEF, until, useHarness } from '../support/harness';
import { disputing } from './serving';

const SECRET = `whsec_${randomBytes(32).toString('base64')}`;
const h = useHarness({ HOOK_SECRET: SECRET });

let posts: { body: string; headers: Record<string, string> }[];
/** With none, the receiver never answers. */
let status: number | undefined;
const receiver = createServer(async (req, res) => {
  posts.push({ body: await text(req), headers: req.headers as Record<string, string> });
  if (status) res.writeHead(status).end('Thanks.');
});
beforeAll(() => new Promise<void>((resolve) => receiver.listen(0, '127.0.0.1', resolve)));
afterAll(() => receiver.close().closeAllConnections());

function listen(answer: number | undefined, more = {}) {
  [posts, status] = [[], answer];
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/secret-path`;
  h.workerConfig = {
    server: { public_url: 'https://moot.example.com/' },
    webhooks: { desk: { url, secret_env: 'HOOK_SECRET', ...more } },
  };
}

async function historyOf(id: string) {
  const handle = h.client.workflow.getHandle(id);
  await handle.result().catch(() => undefined);
  const { events } = await handle.fetchHistory();
  const children = events!.flatMap(
    (event) => event.childWorkflowExecutionStartedEventAttributes?.workflowExecution?.workflowId ?? [],
  );
  const words = JSON.stringify(events).replace(/"data":"([^"]*)"/g, (_, data) => atob(data));
  return { children, words };
}

test('a review and an end are announced, signed, with a link and no word of the debate', async () => {
  listen(204);
  const { moot, record } = await h.run({ script: disputing, brief: { ...BRIEF, client: 'acme' } });
  const { id } = record;
  await until(() => posts.length === 1);
  await moot.review(id, { reviewer: 'Risk', decision: 'approve' });
  await until(() => posts.length === 2);

  const url = `https://moot.example.com/#/debates/${id}`;
  const review = { review_id: 'review-1', reason: 'judges_disagree', decisions: record.reviews[0]!.decisions };
  expect(posts.map(({ body, headers }) => new Webhook(SECRET).verify(body, headers))).toEqual([
    { type: 'review.opened', timestamp: expect.any(String), data: { debate_id: id, ...review, url: `${url}/review` } },
    { type: 'debate.ended', timestamp: expect.any(String), data: { debate_id: id, status: 'completed', url } },
  ]);
  const { children, words } = await historyOf(id);
  for (const history of [words, (await historyOf(children[0]!)).words, h.logs.join()]) {
    expect(history).not.toContain(SECRET.slice(6));
    expect(history).not.toContain('secret-path');
  }
});

test('a receiver that hangs holds nothing up, and the same message comes again after the debate has closed', async () => {
  listen(undefined);
  const { record } = await h.run({ protocol: 'duel' });
  const { children } = await historyOf(record.id);
  await until(() => posts.length === 1);
  status = 500;
  receiver.closeAllConnections();
  await until(() => h.logs.join().includes('HTTP 500'));
  status = 200;
  await h.client.workflow.getHandle(children[0]!).result();
  expect(posts).toHaveLength(3);
  expect(new Set(posts.map(({ body, headers }) => headers['webhook-id'] + body)).size).toBe(1);
});

test('only the chosen events are sent, a cancelled debate has ended too, and 410 stops the retries', async () => {
  listen(410, { events: ['debate.ended'] });
  const { moot, record } = await h.run({ script: disputing });
  await moot.cancel(record.id);
  const { children } = await historyOf(record.id);
  await expect(h.client.workflow.getHandle(children[0]!).result()).rejects.toThrow();
  expect(posts.map(({ body }) => JSON.parse(body).data.status)).toEqual(['cancelled']);
});

test('with no webhook, nothing is started for one', async () => {
  const { record } = await h.run({ protocol: 'duel' });
  expect((await historyOf(record.id)).children).toEqual([]);
});

test("the gate's and experiments' debates are not announced", async () => {
  listen(204);
  h.workerConfig = { ...h.workerConfig, ...h.config() };
  const args = [{ brief: { question: 'Is it so?' }, protocol: 'duel', ...asTrial('experiment') }];
  await h.client.workflow.execute('debate', { workflowId: 'trial', taskQueue: 'moot', args });
  expect((await historyOf('trial')).children).toEqual([]);
});

test('a weak secret is an error in the config that does not repeat it', () => {
  const webhooks = { desk: { url: 'https://example.com', secret_env: 'HOOK' } };
  const load = () => configFromObject({ webhooks }, { baseDir: h.home, env: { HOOK: 'hunter2' } });
  expect(load).toThrow('24 bytes or more');
  expect(load).not.toThrow('hunter2');
});
