import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import OpenAI from 'openai';
import type { ChatCompletionMessageParam } from 'openai/resources';
import { kindOf, until, useHarness } from '../support/harness';
import { disputing, NAMED, TOKENS, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const user = (content: string) => ({ role: 'user', content }) as const;
const clientOf = (url: string, apiKey = 'none', more = {}) => new OpenAI({ baseURL: `${url}/v1`, apiKey, ...more });
const duel = (question: string) => ({ model: 'moot/duel', messages: [user(question)] });
const idOf = (completion: object) => (completion as { moot: { debate: string } }).moot.debate;

test('a question is debated with its dispute flagged, and later messages are asks', async () => {
  h.models.script = disputing;
  const { url, stores } = await serve();
  const { chat, models } = clientOf(url);
  expect((await models.list()).data.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['moot/decision', 'moot/council']),
  );
  expect(await models.retrieve('moot/duel')).toMatchObject({ id: 'moot/duel', object: 'model' });

  const file = { filename: 'notes.md', file_data: `data:text/markdown;base64,${btoa('Northwind has 14 engineers.')}` };
  const messages: ChatCompletionMessageParam[] = [
    { role: 'system', content: 'We are a haulier.' },
    { role: 'assistant', content: 'How can I help?' },
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Should we buy Northwind?' },
        { type: 'file', file },
      ],
    },
  ];
  const request = { model: 'moot/decision', messages, temperature: 0.2 };
  const stream = chat.completions.stream({ ...request, stream_options: { include_usage: true } });
  let reasoning = '';
  for await (const { choices } of stream)
    reasoning += (choices[0]?.delta as { reasoning_content?: string })?.reasoning_content ?? '';
  const streamed = await stream.finalChatCompletion();
  const memo = streamed.choices[0]!.message.content!;

  const { id, status, brief, usage } = (await stores.archive.record(idOf(streamed)))!;
  expect([status, brief]).toMatchObject([
    'completed',
    {
      question: 'Should we buy Northwind?',
      background: expect.stringContaining('haulier'),
      sources: [{ name: 'notes.md' }],
    },
  ]);
  expect(reasoning).toContain('Optimist, round 1: position');
  expect(memo).toMatch(/Unreviewed:[^]*## Recommendation/);
  expect(streamed.usage).toMatchObject({ prompt_tokens: usage.input_tokens, completion_tokens: usage.output_tokens });

  // The debate is found by its ID in the memo, or by the messages before a reply that a front end has cut short.
  for (const [opening, content] of [
    [[{ role: 'system', content: 'It is now noon.' }, ...messages.slice(1)], memo],
    [messages, 'A memo.'],
  ] as [ChatCompletionMessageParam[], string][]) {
    const later = { ...request, messages: [...opening, { role: 'assistant', content } as const, user('Why?')] };
    const [answer, again] = [await chat.completions.create(later), await chat.completions.create(later)];
    const ask = (await stores.archive.record(id))!.asks.at(-1)!;
    expect(answer.choices[0]!.message.content).toContain(ask.answer.slice(0, 20));
    expect([answer.usage?.prompt_tokens, again.choices]).toEqual([ask.usage.input_tokens, answer.choices]);
  }
  expect([h.requests('response').length, (await stores.archive.list()).length]).toEqual([2, 1]);
});

test("a client's own retry joins the debate, a stream stays alive meanwhile, and a failure is carried on", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  h.models.script = (request) => held.then(() => (kindOf(request) === 'ruling' ? { fault: 'bad_key' } : undefined));
  const { url, stores } = await serve();
  let sent = 0;
  const counting: typeof fetch = (...request) => (sent++, fetch(...request));
  const impatient = clientOf(url, 'none', { timeout: 1000, maxRetries: 8, fetch: counting });
  const failing = impatient.chat.completions.create(duel('Move?')).catch((error) => error);
  await until(() => sent > 1 && h.models.requests.length);

  const response = await clientOf(url)
    .chat.completions.create({ ...duel('Move?'), stream: true })
    .asResponse();
  let heard = '';
  for await (const text of response.body!.pipeThrough(new TextDecoderStream()))
    if ((heard += text).includes('\n: open')) release();
  expect(heard).toMatch(/data: \{"error":\{"message":"The debate chat-\S+ failed.*"server_error".*\n\n$/);
  expect(await failing).toMatchObject({ status: 502, type: 'server_error' });

  h.models.script = undefined;
  const paid = h.requests('case').length;
  expect((await clientOf(url).chat.completions.create(duel('Move?'))).choices[0]!.message.content).toContain('Ruling');
  expect([(await stores.archive.list({ text: 'move' })).length, h.requests('case').length]).toEqual([1, paid]);
});

test("tokens and scopes apply, and errors have OpenAI's shape", async () => {
  const { url, stores } = await serve({ server: NAMED }, TOKENS);
  const send = (token: string, request: object) =>
    clientOf(url, token).chat.completions.create({ ...duel('Stay?'), ...request });
  const other = await send('risk', { metadata: { client: 'globex' } });
  const following = { messages: [user('Stay?'), other.choices[0]!.message, user('Why?')] };
  const picture = { type: 'image_url', image_url: { url: `${url}/icon.svg` } };

  for (const [token, request, refusal] of [
    ['wrong', {}, { status: 401, code: 'invalid_api_key' }],
    ['reader', {}, { status: 403, type: 'permission_error' }],
    ['acme', { metadata: { client: 'globex' } }, { status: 403 }],
    ['acme', following, { status: 404 }],
    ['risk', { model: 'gpt-4o', stream: true }, { status: 404, code: 'model_not_found' }],
    ['risk', { messages: [user(' ')], stream: true }, { status: 400, type: 'invalid_request_error' }],
    ['risk', { n: 2 }, { status: 400, message: expect.stringContaining('one result') }],
    [
      'risk',
      { messages: [{ role: 'user', content: [picture] }] },
      { status: 400, message: expect.stringContaining('data URL') },
    ],
  ] as const)
    await expect(send(token, request)).rejects.toMatchObject(refusal);
  expect(await stores.archive.record(idOf(await send('acme', { user: 'Mallory' })))).toMatchObject({
    started_by: 'Acme desk',
    brief: { client: 'acme' },
  });
});

// `.ci/run --all` installs the client, and sets the variable.
const PYTHON = process.env.MOOT_EXAMPLE_PYTHON;
(PYTHON ? test : test.skip)("OpenAI's Python client streams a debate and asks about it", async () => {
  const { url, stores } = await serve({}, { MOOT_API_TOKEN: 'token' });
  const run = (MOOT_API_TOKEN: string) =>
    promisify(execFile)(PYTHON!, ['examples/chat/python/chat.py', 'Should we lease?', 'Why?'], {
      env: { MOOT_URL: url, MOOT_API_TOKEN },
    });
  await expect(run('wrong')).rejects.toThrow('AuthenticationError (invalid_api_key)');

  const { stdout, stderr } = await run('token');
  const { asks, settings } = (await stores.archive.record((await stores.archive.list({ text: 'lease' }))[0]!.id))!;
  expect([settings.depth, stdout]).toEqual(['quick', expect.stringContaining(asks[0]!.answer)]);
  expect(stderr).toMatch(/moot\/council[^]*round 1: position[^]*The answer took \d+ tokens/);
});

test("a protocol of one's own is a model too, and can be asked", async () => {
  const protocols = [resolve('examples/protocols/premortem.ts')];
  h.workerConfig = { protocols };
  const { chat, models } = clientOf((await serve({ protocols, seats: { default: 'a/any' } })).url);
  expect((await models.list()).data.map(({ id }) => id)).toContain('moot/premortem');

  const [model, messages] = ['moot/premortem', [user('Should we launch in May?')]];
  const first = await chat.completions.create({ model, messages });
  const second = await chat.completions.create({
    model,
    messages: [...messages, first.choices[0]!.message, user('Why?')],
  });
  expect(second).toMatchObject({ moot: { debate: idOf(first), ask: expect.any(String) } });
});
