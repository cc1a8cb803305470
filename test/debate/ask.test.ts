import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../../archive/archive';
import { ConflictError, InputError, renderAsk, renderResult, renderTranscript } from '../../client';
import { recordSchema } from '../../workflows/protocols/schemas';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script, SeenRequest } from '../support/model-server';
import { openProject } from '../support/stores';

const h = useHarness({ MOOT_ENCRYPTION_KEY: Buffer.alloc(32, 7).toString('base64') });
const CLAUSE = 'Harbourline may cancel on 30 days of notice.';
const sources = [
  { name: 'contract.md', text: `# Clause 9\n\n${CLAUSE}\n\nThe fee is $40,000 a year.` },
  { name: 'sales.csv', text: 'customer,revenue\nAcme,100\nAcme,312\nBolt,50\n' },
];
const quick = { brief: { ...BRIEF, sources }, depth: 'quick' } as const;
const asked = ({ text }: SeenRequest) => /<question>\n(.*)/.exec(text)?.[1] ?? '';
const idOf = ({ text }: SeenRequest, words: string) =>
  text
    .split('\n')
    .find((line) => /^\[[DT]/.test(line) && line.includes(words))!
    .match(/[DT][\d.]+/)![0];

async function withArchive(use: (archive: Archive) => Promise<unknown>) {
  const { archive, close } = await openProject({ config: h.config(), env: h.env, cwd: h.home });
  await use(archive).finally(close);
}

const answering: Script = (request) => {
  const [kind, question] = [kindOf(request), asked(request)];
  const customer = /from (\w+)/.exec(question)?.[1];
  if (kind === 'grounding') return { json: { supported: true } };
  if (kind === 'memo') return { json: { summary: 'The earn-out pays twice for the same growth.' } };
  if (kind === 'lookup' && customer && !request.messages.some(({ role }) => role === 'tool')) {
    const sql = `SELECT sum(revenue) AS total FROM sales WHERE customer = '${customer}'`;
    return { toolCalls: [{ name: 'query_tables', arguments: { sql } }] };
  }
  if (kind !== 'response') return undefined;
  const reply = (answer: string, evidence: object[], found_in = 'documents') => ({
    json: { found_in, evidence, answer },
  });
  if (customer) {
    const claim = `${customer} paid ${/total: (\d+)/.exec(request.text)![1]}.`;
    return reply(claim, [{ claim, cites: [idOf(request, 'total:')] }]);
  }
  if (!question.includes('clause 9')) return reply('The documents do not say.', [], 'neither');
  const [clause, fee] = [idOf(request, CLAUSE), idOf(request, 'The fee')];
  return reply(`They can leave in 30 days [${clause}]. The fee is $90,000 [${fee}]. Leaving costs $7 million.`, [
    { claim: CLAUSE, cites: [clause] },
  ]);
};

test('asks are answered with receipts, side by side, from the archive alone, and join the trail', async () => {
  const { moot, record: held } = await h.run({ ...quick, script: answering });
  // A copy under an ID that Temporal has never had.
  const id = 'dropped';
  await withArchive(async (archive) => {
    const events = await archive.events(held.id);
    await archive.append(
      id,
      events.map((event) => (event.type === 'started' ? { ...event, id } : event)),
    );
  });
  const record = await moot.show(id);
  h.models.requests.length = 0;

  const first = await moot.ask(id, 'What does clause 9 say?', { by: 'Dana' });
  expect(h.models.requests.map((request) => `${kindOf(request)} ${request.model}`)).toEqual([
    'lookup synthesizer',
    'response synthesizer',
    'grounding grounder',
  ]);
  expect(h.requests('response')[0]!.text).toContain('The earn-out pays twice');
  expect(first).toMatchObject({
    by: 'Dana',
    silent: false,
    usage: { calls: 3 },
    citations: [
      { verdict: 'verified', quotes: [{ source: 'contract.md', quote: CLAUSE }] },
      { verdict: 'unsupported' },
    ],
  });
  expect(renderAsk(record, first)).toMatch(
    /^They can leave in 30 days\. The fee is \\?\$90,000\. \*\(unverified.*7 million \*\(no receipt\)\*.*\[\^1\]: contract.md/s,
  );

  const totals = await Promise.all(['Acme', 'Bolt'].map((name) => moot.ask(id, `How much came from ${name}?`)));
  expect(totals).toMatchObject([
    { citations: [{ verdict: 'verified', quote: 'total: 412' }], lookups: [{ result: 'T1' }] },
    { citations: [{ verdict: 'verified', quote: 'total: 50' }], lookups: [{ result: 'T1' }] },
  ]);

  const last = await moot.ask(id, 'Who is the landlord?');
  expect(h.requests('response').at(-1)!.text).toContain('Q: What does clause 9 say?\nA: They can leave in 30 days.');
  expect([last.silent, renderAsk(record, last)]).toEqual([true, expect.stringContaining('the debate do not say')]);

  const after = recordSchema.parse(await moot.show(id));
  expect(after).toEqual({ ...record, asks: [first, expect.anything(), expect.anything(), last] });
  expect(renderResult(after)).toBe(renderResult(record));
  expect(renderTranscript(after)).toContain('### Who is the landlord?');
  const trail = join(h.home, 'trail.jsonl');
  await moot.exportTrail(id, trail);
  expect([await moot.verify(), await moot.verify(trail)]).toMatchObject([{ problems: [] }, { problems: [] }]);
  expect(readFileSync(trail, 'utf8')).toContain(JSON.stringify(h.requests('response')[0]!.messages.at(-1)!.content));
});

test('an answer that the documents do not say names those that could not be read', async () => {
  mkdirSync(join(h.home, 'room'));
  for (const { name, text } of sources) writeFileSync(join(h.home, 'room', name), text);
  writeFileSync(join(h.home, 'room', 'lease.pdf'), '%PDF-1.4 and no more');
  const { moot, record } = await h.run({ ...quick, brief: { ...BRIEF, sources: ['room'] }, script: answering });

  expect((await moot.ask(record.id, 'Who is the landlord?')).warnings).toEqual([expect.stringContaining('lease.pdf')]);
});

test("a figure from the brief's background needs no receipt in an answer", async () => {
  const brief = { ...quick.brief, background: 'Leaving costs $7 million.' };
  const { moot, record } = await h.run({ ...quick, brief, script: answering });
  expect((await moot.ask(record.id, 'What does clause 9 say?')).unbacked).toEqual([]);
});

test.each(['council', 'adversarial', 'duel'])('%s: a debate with no sources can be asked', async (protocol) => {
  const config = { council: { roles: [{ id: 'skeptic' }, { id: 'builder' }] }, seats: { default: 'a/any' } };
  const { moot, record } = await h.run({ protocol, config, review: 'flag' });
  const ask = await moot.ask('last', 'Why?');
  expect(h.requests('response')).toMatchObject([
    { text: expect.stringContaining(record.ruling?.decision ?? record.answer!) },
  ]);
  expect(renderAsk(record, ask)).toContain('Nothing in this answer was verified');
});

test('an ask outlives its caller and its worker, and is paid for once', async () => {
  const { moot, record } = await h.run({ ...quick, script: answering });
  h.models.requests.length = 0;
  const leaving = new AbortController();
  let held = true;
  h.models.script = (request) => (held && kindOf(request) === 'grounding' ? { delayMs: 60_000 } : answering(request));
  const left = moot.ask(record.id, 'What does clause 9 say?', { signal: leaving.signal }).catch(() => 'left');
  await until(() => h.requests('grounding').length);
  leaving.abort();
  await h.withoutWorker(async () => void (held = false));

  const ask = await moot.ask(record.id, 'What does clause 9 say?');
  expect([await left, h.requests('response').length, (await moot.show(record.id)).asks]).toEqual(['left', 1, [ask]]);
  expect(await moot.ask(record.id, ask.question, { id: ask.id })).toEqual(ask);
  await expect(moot.ask(record.id, 'Another?', { id: ask.id })).rejects.toThrow(ConflictError);
});

test('an ask keeps to trusted providers and the budget, and a failure is no answer', async () => {
  await withArchive(({ custody }) =>
    custody.changeContext('acme', { facts: [{ name: 'ceiling', value: 'nine million' }] }),
  );
  const seats = { default: 'c/inside' };
  const { record } = await h.run({
    ...quick,
    brief: { ...BRIEF, client: 'acme' },
    config: { seats },
    script: answering,
  });
  const ask = async (config: Record<string, object>, models?: string[]) =>
    (await h.connect(config)).ask(record.id, 'Who is the landlord?', { models });
  h.models.requests.length = 0;

  await expect(ask({}, ['a/outside'])).rejects.toThrow('a is not trusted');
  await expect(ask({ seats: { answerer: 'a/outside' } })).rejects.toThrow(InputError);
  await expect(ask({ budget: { max_tokens: 500 } })).rejects.toThrow('Over budget');
  await expect((await h.connect()).ask(record.id, ' ')).rejects.toThrow('the question is empty');
  expect(h.models.requests).toEqual([]);

  h.models.script = () => ({ fault: 'bad_key' });
  await expect(ask({})).rejects.toThrow('No model could fill the seat Answerer');
  h.models.script = answering;
  expect(await ask({})).toMatchObject({ model: 'c/inside' });
  const moot = await h.connect();
  expect([(await moot.show(record.id)).asks.length, (await moot.verify()).problems]).toEqual([1, []]);
});

test('sources that do not fit are searched, within a small window', async () => {
  const filler = Array.from({ length: 400 }, (_, n) => `Room ${n + 100} has plain, ordinary furniture in it.`).join(
    '\n\n',
  );
  const long = [{ name: 'contract.md', text: `${filler}\n\n${sources[0]!.text}` }];
  const config = { defaults: { context_tokens: 4096, max_tokens: 700 }, reading: { mode: 'search', lookups: 0 } };
  const { moot, record } = await h.run({ ...quick, brief: { ...BRIEF, sources: long }, config, script: answering });

  expect((await moot.ask(record.id, 'What does clause 9 say?')).citations[0]).toMatchObject({ verdict: 'verified' });
  expect((await moot.ask(record.id, 'Who is the landlord?')).warnings).toEqual([expect.stringContaining('searched')]);
  for (const { text } of h.requests('response')) expect(text.length / 3).toBeLessThan(4096 - 700);
});
