import { renderResult } from '../../client';
import { BRIEF, kindOf, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const sources = [
  { name: 'accounts.txt', text: 'Revenue was $1,202.9 million in 2024.\n\nRevenue was $1,496.5 million in 2025.' },
];
const GROWTH = { claim: 'Revenue grew 24%.', cites: ['D1.1', 'D1.2'], calculation: '(1496.5 - 1202.9) / 1202.9' };
const WRONG = { claim: 'Revenue was $2 billion in 2025.', cites: ['D1.2'], calculation: '' };

test('a seat is told why a claim failed and withdraws it, and the synthesizer mends a figure that has no receipt', async () => {
  const script: Script = (request) => {
    const kind = kindOf(request);
    if (kind === 'grounding') return { json: { supported: true } };
    if (kind === 'position') return { json: { evidence: request.model === 'optimist' ? [WRONG] : [GROWTH] } };
    if (kind === 'critique') return { json: { evidence: [], withdrawn: [WRONG.claim] } };
    if (kind !== 'memo') return undefined;
    const summary = request.text.includes('<failed_checks>')
      ? 'Buy it. Revenue grew 24% [D1.1, D1.2].'
      : 'Buy it. Profit is $9M.';
    const risks = [{ risk: 'Growth may slow.', likelihood: 'low', impact: 'high', mitigation: 'Wait.' }];
    return { json: { summary, risks, options: [], evidence: [GROWTH] } };
  };
  const { record } = await h.run({
    brief: { ...BRIEF, sources, constraints: ['budget: $10M'], as_of: '2031-04-05' },
    script,
  });

  expect(h.requests('critique', 'optimist')[0]!.text).toMatch(
    /your_failed_claims>\n- Revenue was \$2 billion.*FAILED.*"\$2 billion"/,
  );
  expect(h.requests('position')[0]!.text).toContain("Today's date: 2031-04-05");
  expect(h.requests('score').some(({ text }) => text.includes('[D1.2] Revenue was $1,496.5 million in 2025.'))).toBe(
    true,
  );
  expect(record.citations.find(({ claim }) => claim === WRONG.claim)).toMatchObject({
    verdict: 'unsupported',
    withdrawn: true,
  });
  expect(h.requests('memo').map(({ text }) => text.includes('No receipt for $9M'))).toEqual([false, true]);

  const memo = renderResult(record);
  expect(memo).toContain('Buy it. Revenue grew 24%.[^1]');
  expect(memo).toMatch(/\[\^1\]: accounts.txt: “Revenue was \$1,202.9 million in 2024.”.*Working: .*= 24/);
  expect(memo).not.toMatch(/2 billion|\$9M/);
});

test('a question that is no decision still runs, and points to council and ask', async () => {
  const script: Script = (request) =>
    kindOf(request) === 'framing' ? { json: { open: true, options: [], no_decision: true } } : undefined;
  const { record } = await h.run({ brief: { question: 'What is a covenant?' }, depth: 'quick', script });
  expect([record.status, record.options]).toEqual(['completed', []]);
  expect(record.warnings).toContainEqual(expect.stringMatching(/no decision.*council.*moot ask/));
});

test('an open question gets options, a role may raise its own, and a quick debate makes eight calls', async () => {
  const script: Script = (request) => {
    if (kindOf(request) === 'framing') return { json: { open: true, options: ['Alpha', 'Beta'] } };
    if (kindOf(request) === 'memo') return { json: { recommendation: 'Beta' } };
    return request.model === 'challenger'
      ? { json: { stance: 'another option', own_option: 'Build our own' } }
      : undefined;
  };
  const { moot, record } = await h.run({
    brief: { question: 'Welches CRM sollen wir kaufen?' },
    depth: 'quick',
    script,
  });

  expect([record.status, record.options, record.reviews, h.requests().length]).toEqual([
    'completed',
    ['Alpha', 'Beta'],
    [],
    8,
  ]);
  const memo = renderResult(record);
  expect(memo).toMatch(/## Empfehlung: Beta\n\n> \*\*No role argued for this recommendation/);
  expect(memo).toContain('The panel proposed the options');
  expect(memo).toContain('| Build our own (raised in the debate) |');

  const fork = await moot.watch((await moot.fork(record.id, {})).id);
  expect([fork.options, fork.settings.depth, h.requests('framing').length]).toEqual([
    [...record.options, 'Build our own'],
    'quick',
    1,
  ]);
  expect(await moot.verify()).toMatchObject({ ok: true });
});

test('a thorough debate has a third round, which settles what is open', async () => {
  const { record } = await h.run({ depth: 'thorough' });
  expect(
    record.turns
      .filter(({ kind }) => kind === 'critique')
      .map(({ round }) => round)
      .join(''),
  ).toBe('2222233333');
  expect(h.requests('critique').at(-1)!.text).toContain('settle what is still open');
  await expect(h.run({ depth: 'quick', protocol: 'duel' })).rejects.toThrow('duel has no depths');
});

test("a grounder that says yes to everything fails the doctor's test, and its memos say what a receipt means", async () => {
  h.models.script = (request) => ({
    json: { grounding: { supported: true }, position: { evidence: [GROWTH] } }[kindOf(request) as string],
  });
  const moot = await h.connect({ seats: { grounder: 'a/credulous' } });
  const run = () => moot.run({ brief: { ...BRIEF, sources }, depth: 'quick' });
  expect(renderResult(await run())).not.toContain('A receipt here means');

  const { checks } = await moot.doctor({ grounder: true });
  expect(checks.at(-1)).toMatchObject({
    name: 'grounder a/credulous',
    ok: false,
    detail: expect.stringContaining('Right on 8 of 16'),
  });
  expect(renderResult(await run())).toMatch(/failed moot doctor's test.*A receipt here means/);
});

test("an ID that a model names in an aside leaves the memo's prose, and still gives its receipt", async () => {
  const summary = 'Revenue was $1,496.5 million in 2025, as stated in D1.2.';
  const script: Script = (request) =>
    ({ grounding: { json: { supported: true } }, memo: { json: { summary } } })[kindOf(request)];
  const { record } = await h.run({ brief: { ...BRIEF, sources }, depth: 'quick', script });
  expect(renderResult(record)).toContain('Revenue was $1,496.5 million in 2025.[^1]');
});
