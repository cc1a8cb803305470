import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderResult } from '../../client';
import { BRIEF, kindOf, useHarness } from '../support/harness';
import type { Script, SeenRequest } from '../support/model-server';
import { tokenCap } from '../support/model-server-wire';

const h = useHarness();
const filler = (name: string, count: number) =>
  Array.from({ length: count }, (_, n) => `The ${name} lists the furniture of room ${n} in plain, ordinary words.`);
const NEEDLE = 'Harbourline may cancel on a change of control.';
const room = [
  { name: 'deck.txt', text: ['Retention was 94%.', ...filler('deck', 150)].join('\n\n') },
  { name: 'ledger.txt', text: [...filler('ledger', 150), 'Retention was 86%.', NEEDLE].join('\n\n') },
];
const SMALL = { defaults: { context_tokens: 6000, max_tokens: 1000 }, reading: { lookups: 0 } };
const idOf = ({ text }: SeenRequest, words: string) =>
  text
    .split('\n')
    .find((line) => /^\[D/.test(line) && line.includes(words))
    ?.match(/D[\d.]+/)![0];
const quick = (sources: object[] = room) => ({ brief: { ...BRIEF, sources } as never, depth: 'quick' as const });

const careful: Script = (request) => {
  const kind = kindOf(request);
  const cite = (claim: string) =>
    idOf(request, claim) ? [{ claim, cites: [idOf(request, claim)], calculation: '' }] : [];
  if (kind === 'findings')
    return { json: { findings: [NEEDLE, 'Retention was 94%.', 'Retention was 86%.'].flatMap(cite) } };
  if (kind === 'grounding') return { json: { supported: true } };
  if (kind === 'comparison')
    return { json: { relation: request.text.includes(`] ${NEEDLE}`) ? 'different things' : 'contradict' } };
  if (kind === 'cross_check') {
    const sides = ['Retention was 94%.', 'Retention was 86%.'].flatMap(cite);
    const invented = { about: 'Profit', sides: [sides[0], { claim: 'Profit was $9 million.', cites: ['D2.1'] }] };
    const unrelated = { about: 'Leaving', sides: [sides[0], ...cite(NEEDLE)] };
    return {
      json: {
        conflicts: sides.length > 1 ? [{ about: 'Retention', sides }, invented, unrelated] : [],
        gaps: ['The audited accounts', 'the audited accounts']
          .reverse()
          .map((question) => ({ question, why: 'None is there.' })),
      },
    };
  }
  return kind === 'score'
    ? undefined
    : {
        json: {
          evidence: [...cite('Retention was 94%.'), { claim: 'It has a start.', cites: ['D2.1'] }],
          ...(kind === 'memo' && { summary: 'Buy it.' }),
        },
      };
};

test('sources that fit are shown whole, first and the same for every seat, with no reader', async () => {
  const { record } = await h.run({ ...quick(), script: careful, config: { defaults: { context_tokens: 100_000 } } });

  expect([record.coverage, h.requests('findings'), h.requests('lookup')]).toEqual([
    { share: 1, sources: room.map(({ name }) => ({ name, share: 1 })), unread: [] },
    [],
    [],
  ]);
  const prefixes = [...h.requests('cross_check'), ...h.requests('position')].map(
    ({ text }) => text.split('<brief>')[0],
  );
  expect([prefixes.length, new Set(prefixes).size]).toEqual([4, 1]);
  expect(prefixes[0]).toContain(`[D2.152] ${NEEDLE}`);
  expect(JSON.stringify(h.requests('position')[0]!.schema)).toContain('"D2.152"');

  expect(record.conflicts).toMatchObject([
    { about: 'Retention', sides: [{ source: 'deck.txt' }, { source: 'ledger.txt' }] },
  ]);
  expect(record.gaps).toHaveLength(1);
  const memo = renderResult(record);
  expect(memo).toMatch(
    /\[\^1\]: deck.txt: “Retention was 94%.” \*\*The documents disagree:.*ledger.txt: “Retention was 86%.”/,
  );
  expect(memo).toContain('**The audited accounts**');
  expect(memo).not.toContain('Not everything was read');
});

test('what does not fit is read once, reaches every seat, and is not read again by a fork', async () => {
  const { moot, record } = await h.run({ ...quick(), script: careful, config: SMALL });

  const read = h.requests('findings').flatMap(({ text }) => text.match(/^\[D[\d.]+\]/gm)!);
  expect([read.length, new Set(read).size, record.coverage!.share]).toEqual([303, 303, 1]);
  expect(record.findings.map(({ verdict }) => verdict)).toEqual(['verified', 'verified', 'verified']);
  for (const { text } of h.requests('position')) expect(text).toContain(`[D2.152] ${NEEDLE}`);
  for (const { text } of h.requests()) expect(text.length / 3 + 1000).toBeLessThanOrEqual(6000);

  h.models.requests.length = 0;
  const newer = { name: 'deck.txt', text: 'The deck was withdrawn.' };
  const fork = await moot.watch((await moot.fork(record.id, { changes: { sources: [newer] } })).id);
  expect(h.requests('findings').flatMap(({ text }) => text.match(/^\[D.*/gm))).toEqual([`[D3.1] ${newer.text}`]);
  expect(h.requests('position')[0]!.text).toContain(`[D2.152] ${NEEDLE}`);
  expect(h.requests('position')[0]!.text).not.toContain('94%');
  expect(fork.coverage!.share).toBe(1);
  expect(await moot.verify()).toMatchObject({ ok: true });
});

test('a finding that only repeats the brief ranks last, however much its reader says that it matters', async () => {
  const echo = 'We should acquire Northwind.';
  const script: Script = (request) => {
    const reply = careful(request) as { json: { findings: object[] } };
    if (kindOf(request) === 'findings' && request.text.includes('[D1.2] '))
      reply.json.findings.unshift({ claim: echo, cites: ['D1.2'], importance: 'decisive' });
    return reply;
  };
  const { record } = await h.run({ ...quick(), script, config: SMALL });
  expect(record.findings.map(({ claim }) => claim === echo)).toEqual([false, false, false, true]);
});

test('a part that no model reads, and a file that was skipped, are named at the top of the memo', async () => {
  mkdirSync(join(h.home, 'room'));
  for (const { name, text } of room) writeFileSync(join(h.home, 'room', name), text);
  writeFileSync(join(h.home, 'room', 'broken.pdf'), '%PDF-1.4 and no more');
  const script: Script = (request) =>
    kindOf(request) === 'findings' && request.text.includes(NEEDLE) ? { fault: 'refusal' } : careful(request);
  const { record } = await h.run({ ...quick(['room' as never]), script, config: SMALL });

  expect(record.coverage!.unread).toEqual([
    { name: 'broken.pdf', reason: expect.stringContaining('damaged') },
    { name: 'ledger.txt', reason: expect.stringContaining('no model could read it') },
  ]);
  expect(renderResult(record).split('## Recommendation')[0]).toMatch(/Not everything was read.*broken.pdf, ledger.txt/);
});

test('a retry reads no part again', async () => {
  const script: Script = (request) => (kindOf(request) === 'memo' ? { fault: 'refusal' } : careful(request));
  const { moot, record } = await h.run({ ...quick(), script, config: SMALL });
  expect(record.status).toBe('failed');

  Object.assign(h.models, { script: careful }).requests.length = 0;
  await moot.retry(record.id);
  expect(await moot.watch(record.id)).toMatchObject({ status: 'completed', coverage: { share: 1 } });
  expect(new Set(h.requests().map(kindOf))).toEqual(new Set(['memo']));
});

test('a retry that reads the parts which had failed has the documents compared again', async () => {
  const script: Script = (request) =>
    kindOf(request) === 'memo' || (kindOf(request) === 'findings' && request.text.includes(NEEDLE))
      ? { fault: 'refusal' }
      : careful(request);
  const { moot, record } = await h.run({ ...quick(), script, config: SMALL });
  expect([record.status, record.conflicts]).toEqual(['failed', []]);

  h.models.script = careful;
  await moot.retry(record.id);
  expect((await moot.watch(record.id)).conflicts).toMatchObject([{ about: 'Retention' }]);
});

test('a reading with no sound finding is warned of', async () => {
  const invented = { findings: [{ claim: 'All is well.', cites: ['D9.9'] }] };
  const script: Script = (request) => (kindOf(request) === 'findings' ? { json: invented } : careful(request));
  const { record } = await h.run({ ...quick(), script, config: SMALL });
  expect(record.warnings).toContainEqual(expect.stringContaining('The reader gave no finding'));
});

test('a conflict that the grounder could not compare is warned of', async () => {
  const script: Script = (request) => (kindOf(request) === 'comparison' ? { fault: 'refusal' } : careful(request));
  const { record } = await h.run({ ...quick(), script, config: { defaults: { context_tokens: 100_000 } } });
  expect(record.warnings).toContainEqual(expect.stringContaining('rests on the analyst alone'));
});

test('known conflicts and gaps stay when the analyst fails on an added source', async () => {
  const config = { defaults: { context_tokens: 100_000 }, review: { sign_off: 1 } };
  const { moot, record } = await h.run({ ...quick(), script: careful, config });

  h.models.script = (request) => (kindOf(request) === 'cross_check' ? { fault: 'refusal' } : careful(request));
  const sources = [{ name: 'note.txt', text: 'The audit is in May.' }];
  await moot.review(record.id, { reviewer: 'Bo', decision: 'revise', comment: 'See the note.', sources });
  const revised = await moot.watch(record.id);
  expect([revised.brief.sources.length, revised.conflicts.length, revised.gaps.length]).toEqual([3, 1, 1]);
});

test('a finding that a reviewer rules against is gone from the case file of the next round', async () => {
  const claim = 'Harbourline has already left.';
  const script: Script = (request) =>
    kindOf(request) === 'findings' && request.text.includes(NEEDLE)
      ? { json: { findings: [{ claim, cites: [idOf(request, NEEDLE)] }] } }
      : careful(request);
  const { moot, record } = await h.run({ ...quick(), script, config: { ...SMALL, review: { sign_off: 1 } } });
  const caseFiles = (kind: string) => h.requests(kind).map(({ text }) => /<findings[^]*<\/findings>/.exec(text)![0]);
  expect(caseFiles('position')[0]).toContain(claim);

  const citation = record.findings.find((finding) => finding.claim === claim)!.id!;
  const corrections = [{ citation, verdict: 'unsupported' as const, reason: 'It only may.' }];
  await moot.review(record.id, { reviewer: 'Bo', decision: 'revise', comment: 'Argue it again.', corrections });
  await moot.watch(record.id);
  expect(caseFiles('critique').map((text) => text.includes(claim))).toEqual([false, false, false]);
});

test('options and constraints in other words than the brief’s are matched, and a broken one is never dropped', async () => {
  const brief = { ...BRIEF, options: ['buy', 'wait'], constraints: { budget: '$10M', timeline: 'May' } };
  const json = {
    options: [{ option: 'BUY', for: 'It grows.', against: 'It is dear.' }],
    constraints: [
      { constraint: 'Budget of $10M', met: 'no', why: 'It costs more.' },
      { constraint: 'The deadline', met: 'no', why: 'It ends in June.' },
    ],
  };
  const { record } = await h.run({
    brief,
    depth: 'quick',
    script: (request) => (kindOf(request) === 'memo' ? { json } : undefined),
  });

  expect(record.memo!.options).toMatchObject([{ option: 'buy' }]);
  expect(record.memo!.constraints!.map(({ constraint, met }) => [constraint, met])).toEqual([
    ['budget: $10M', 'no'],
    ['timeline: May', 'unknown'],
    ['The deadline', 'no'],
  ]);
});

test.each([
  ['reading.max_tokens', { reading: { lookups: 0, max_tokens: 3500 } }],
  ['the budget', { budget: { max_tokens: 47_000 } }],
])('at the limit of %s, the likeliest part is read, and the rest is named', async (limit, config) => {
  const long = [{ name: 'long.txt', text: [...filler('annex', 1500), NEEDLE, ...filler('index', 300)].join('\n\n') }];
  const brief = { ...BRIEF, question: 'May Harbourline cancel?', sources: long };
  const { record } = await h.run({ brief, depth: 'quick', script: careful, config: { ...SMALL, ...config } });

  expect(record.status).toBe('completed');
  expect(h.requests('findings').some(({ text }) => text.includes(NEEDLE))).toBe(true);
  expect(record.coverage!.share).toBeLessThan(0.9);
  expect(record.coverage!.unread).toEqual([{ name: 'long.txt', reason: expect.stringContaining(limit) }]);
});

test('a seat adds up a table and cites the result; a bad call goes back as an error; a made-up number earns nothing', async () => {
  const sales = {
    name: 'Sales by customer.csv',
    text: 'Customer,Revenue (EUR)\nHarbour,120\nKestrel,50\nHarbour,190\n',
  };
  const sum = "SELECT sum(revenue_eur) AS total, count(*) AS sales FROM sales_by_customer WHERE customer = 'Harbour'";
  const query = (sql: string) => ({ name: 'query_tables', arguments: { sql } });
  const script: Script = (request) => {
    const kind = kindOf(request);
    if (kind === 'grounding') return { json: { supported: true } };
    if (request.model !== 'optimist')
      return kind === 'position' || kind === 'memo'
        ? { json: { evidence: [{ claim: 'Kestrel buys.', cites: ['D1.2'] }] } }
        : undefined;
    const results = request.messages.filter(({ role }) => role === 'tool').length;
    if (kind === 'lookup')
      return {
        toolCalls:
          results === 0
            ? [query('DROP TABLE sales_by_customer')]
            : [
                query(sum),
                query('SELECT 999 AS total FROM sales_by_customer'),
                { name: 'search', arguments: { query: 'Kestrel' } },
                query(sum),
              ],
      };
    return {
      json: {
        evidence: [
          { claim: 'Harbour brings 310.', cites: ['T2.1'] },
          { claim: 'Harbour brings 999.', cites: ['T3.1'] },
        ],
      },
    };
  };
  const { moot, record } = await h.run({ ...quick([sales]), script, config: { seats: { embedder: 'a/vectors' } } });

  expect(h.requests('lookup', 'optimist')[1]!.messages.at(-1)).toMatchObject({
    role: 'tool',
    content: expect.stringContaining('Only a SELECT'),
  });
  expect(record.lookups.map(({ tool, result }) => `${tool} ${result}`)).toEqual([
    'query_tables T1',
    'query_tables T2',
    'query_tables T3',
    'search T4',
  ]);
  expect(record.lookups[2]!.note).toContain('no evidence. 999 comes from the query');
  expect(record.citations.filter(({ seat }) => seat === 'optimist').map(({ verdict }) => verdict)).toEqual([
    'verified',
    'unsupported',
  ]);
  expect(renderResult(record).replaceAll('\\', '')).toContain(`\`${sum}\` gave “total: 310 | sales: 2”`);
  expect(record.usage.by_seat.embedder!.calls).toBe(2);
  expect(await moot.verify()).toMatchObject({ ok: true });
});

test('a weak model that talks in place of a tool call is stopped early, asked once, and still speaks', async () => {
  const script: Script = (request) =>
    kindOf(request) === 'lookup' ? { text: 'In my view the panel should', finish: 'length' } : careful(request);
  const config = { defaults: { short_lists: true }, reading: { mode: 'search' }, grounding: { passage_tokens: 1000 } };
  const { record } = await h.run({ ...quick(), script, config });

  expect([record.status, record.absent, record.lookups]).toEqual(['completed', [], []]);
  expect(h.requests('lookup', 'optimist').map(tokenCap)).toEqual([200]);
});

test('a reader with short lists is asked one narrow question of each part, and its answers reach the panel', async () => {
  const config = { ...SMALL, defaults: { ...SMALL.defaults, short_lists: true } };
  const { record } = await h.run({ ...quick(), script: careful, config });

  const [{ text, schema }] = h.requests('findings');
  expect(text).toMatch(/worst news[^]*a list of 0 to 3 items/);
  expect(JSON.stringify(schema)).toContain('"required":["claim","cites"]');
  expect(record.coverage.share).toBe(1);
  expect(h.requests('position')[0]!.text).toContain(NEEDLE);
});

test('a model without tool calls still debates, on the passages that were found for it', async () => {
  h.models.refuseTools = true;
  const { record } = await h
    .run({ ...quick(), script: careful, config: { reading: { mode: 'search' }, grounding: { passage_tokens: 1000 } } })
    .finally(() => (h.models.refuseTools = false));

  expect([record.status, record.absent, h.requests('findings')]).toEqual(['completed', [], []]);
  expect(h.requests('position')[0]!.text).toMatch(/You see only some passages[^]*\[D\d\.\d+\] /);
  expect(renderResult(record)).toMatch(/Not everything was read.*The panel saw \d\d?% /);
});
