import { APIS, delta, event, faultOf, http, openStream, stream, until, useModels } from './harness';

const world = useModels();
const free = { format: undefined };
const user = (content: string) => ({ ...free, messages: [{ role: 'user' as const, content }] });

describe('streams', () => {
  test("Azure's chunks with no choice or no delta are passed over", async () => {
    const usage = {
      prompt_tokens: 10,
      completion_tokens: 2,
      total_tokens: 40,
      prompt_tokens_details: { cached_tokens: 8 },
    };
    world.always(
      stream(
        { choices: [] },
        delta({ content: 'Yes.' }, 'stop'),
        { choices: [{ finish_reason: null }] },
        { choices: [], usage },
      ),
    );
    expect(await world.ask('azure', free)).toMatchObject({
      value: 'Yes.',
      tokens: { input: 10, output: 30, cached: 8 },
    });
  });

  test.each([
    { reasoning: 'Hmm.', content: 'Yes.' },
    { reasoning_content: 'Hmm.', reasoning: 'Hmm.', content: 'Yes.' },
    { thinking: 'Hmm.', content: 'Yes.' },
    { content: '<think>Hmm.</think>Yes.' },
    {
      content: [
        { type: 'thinking', thinking: [{ text: 'Hmm.' }] },
        { type: 'text', text: 'Yes.' },
      ],
    },
  ])('reasoning is kept apart in %j', async (said) => {
    world.always(stream(delta(said, 'stop')));
    expect(await world.ask('openai', free)).toMatchObject({ value: 'Yes.', text: 'Yes.', reasoning: 'Hmm.' });
  });

  test('one JSON body in place of a stream is read', async () => {
    world.always(http(200, { choices: [{ message: { content: 'Yes.' }, finish_reason: 'stop' }] }));
    expect(await world.ask('openai', free)).toMatchObject({ value: 'Yes.' });
  });

  test('a finished answer is kept when the line drops before its token counts', async () => {
    world.always({
      raw: (res) => openStream(res).write(event(delta({ content: 'Yes.' }, 'stop')), () => res.destroy()),
    });
    expect(await world.ask('openai', free)).toMatchObject({ value: 'Yes.', tokens: { input: null, output: null } });
  });

  const dripping = (piece: string) =>
    world.always({
      raw(res) {
        openStream(res);
        let left = 100;
        const timer = setInterval(() => {
          if (left-- > 0) res.write(piece);
          else if (!res.writableEnded) res.end(event(delta({ content: 'Yes.' }, 'stop')));
        }, 25);
        res.on('close', () => clearInterval(timer));
      },
    });

  test('a slow reply is not timed out while it makes progress', async () => {
    dripping(event(delta({ reasoning: 'hm' })));
    expect(await world.ask('openai', { ...free, silenceMs: 2000 })).toMatchObject({ value: 'Yes.' });
  });

  test('keep-alive comments, blank lines and empty chunks are silence', async () => {
    dripping(`: keep-alive\n\n\n${event(delta({ content: '' }))}`);
    expect(faultOf(await world.ask('openai', { ...free, silenceMs: 200 }))?.kind).toBe('timeout');
  });
});

describe.each(APIS)('%s', (api) => {
  test.each([
    ['before the headers', { fault: 'hang' as const }],
    ['in the body', { raw: (res) => openStream(res).write('\n') }],
  ])('cancelling %s closes the request and rejects with the reason', async (_, reply) => {
    world.always(reply);
    const cancel = new AbortController();
    const result = world.ask(api, { signal: cancel.signal });
    await until(() => world.server.requests.length === 1);
    const reason = new Error('cancelled');
    cancel.abort(reason);
    await expect(result).rejects.toBe(reason);
    await until(() => world.server.requests[0]!.aborted);
  });

  test('max_concurrent holds, in order, and time in the queue is not silence', async () => {
    world.always({ delayMs: 200 });
    const names = [...'abcdefghijkl'];
    const limit = api === 'ollama' ? {} : { max_concurrent: 1 };
    const results = await Promise.all(names.map((name) => world.ask(api, { ...user(name), silenceMs: 2000 }, limit)));
    expect(results.map(faultOf).filter(Boolean)).toEqual([]);
    const seen = world.server.requests;
    expect(seen.map(({ text }) => text)).toEqual(names);
    seen.slice(1).forEach(({ at }, index) => expect(at).toBeGreaterThanOrEqual(seen[index]!.endedAt!));
  });
});

test('a cancelled request leaves the queue, and other providers do not wait in it', async () => {
  world.server.script = ({ text }) => (text === 'first' ? { fault: 'hang' } : undefined);
  const [first, second] = [new AbortController(), new AbortController()];
  const running = world.ask('ollama', { ...user('first'), signal: first.signal });
  const queued = world.ask('ollama', { ...user('second'), signal: second.signal });
  const last = world.ask('ollama', user('last'));
  second.abort('no longer wanted');
  await expect(queued).rejects.toBe('no longer wanted');
  await until(() => world.server.requests.length === 1);
  await world.ask('ollama', user('other'), { name: 'other' });
  first.abort('enough');
  await expect(running).rejects.toBe('enough');
  expect((await last).ok).toBe(true);
  expect(world.server.requests.map(({ text }) => text)).toEqual(['first', 'other', 'last']);
});
