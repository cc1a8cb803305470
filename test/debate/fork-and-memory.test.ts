import { comparisonSection } from '../../client/render/comparison';
import { toMarkdown } from '../../client/render/markdown';
import { subjectOf } from '../../prompts/briefing';
import { BRIEF, kindOf, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const brief = {
  ...BRIEF,
  client: 'acme',
  constraints: { budget: '$10M', timeline: 'Q2' },
  sources: [{ name: 'notes.txt', text: 'The asking price is $9M.' }],
};
const script: Script = (request) =>
  kindOf(request) === 'memo'
    ? {
        json: {
          recommendation: request.text.includes('$5M') ? 'walk away' : 'acquire',
          summary: 'The price decides it.',
        },
      }
    : undefined;

test('a fork with a changed constraint keeps the rest, and shows that the conclusion changed', async () => {
  const { moot, record } = await h.run({ brief, script });
  const { id } = await moot.fork(record.id, { changes: { constraints: { budget: '$5M' } }, models: ['b/other'] });
  const fork = await moot.watch(id);

  expect(fork).toMatchObject({
    parent: record.id,
    brief: { constraints: { budget: '$5M', timeline: 'Q2' }, sources: record.brief.sources },
  });
  const shown = toMarkdown(comparisonSection(await moot.compare(record.id, id)));
  expect(shown).toContain('**The conclusion changed** from “acquire” to “walk away”');
  expect(shown).toMatch(/Constraints: was budget: \$10M, now budget: \$5M[^]*now b\/other/);
});

test.each(['auto', 'search'])(
  'in the mode %s an added document reaches every role, and the comparison says what came of it',
  async (mode) => {
    const filler = Array.from({ length: 400 }, (_, n) => `Northwind's customer risk and growth plan ${n} has a cost.`);
    const NEWS = 'Zebras flooded the basement.';
    const config = { defaults: { context_tokens: 6000, max_tokens: 1000 }, reading: { lookups: 0, mode } };
    const citing: Script = (request) => {
      const lines = request.text.match(/^\[D\d+\.\d+\] .*/gm) ?? [];
      const claimOf = (line: string) => ({ claim: line.replace(/^\S+ /, ''), cites: [/D[\d.]+/.exec(line)![0]] });
      const [kind, news] = [kindOf(request), lines.filter((line) => line.includes(NEWS))];
      // The reader passes over the new document.
      if (kind === 'findings') return { json: { findings: news.length > 0 ? [] : lines.slice(0, 12).map(claimOf) } };
      if (kind === 'grounding') return { json: { supported: true } };
      return kind === 'position' ? { json: { evidence: news.slice(0, 1).map(claimOf) } } : undefined;
    };
    const sources = [{ name: 'plan.txt', text: filler.join('\n\n') }];
    const { moot, record } = await h.run({ brief: { ...BRIEF, sources }, script: citing, config, depth: 'quick' });
    const changes = { sources: [{ name: 'news.txt', text: NEWS }] };
    const fork = await moot.watch((await moot.fork(record.id, { changes })).id);

    const shown = toMarkdown(comparisonSection(await moot.compare(record.id, fork.id)));
    expect(shown).toContain(`**news.txt** is new, and 3 seats cited it: “${NEWS}”`);
    expect(shown).not.toContain('Models');
  },
);

test("forks of forks keep the reviewers' rulings and the first question's subject", async () => {
  const evidence = [{ claim: 'It is cheap.', cites: ['D1.1'] }];
  const { moot, record } = await h.run({
    brief,
    depth: 'quick',
    config: { grounding: { unverified: 'review' } },
    script: (request) =>
      kindOf(request) === 'grounding'
        ? { json: { supported: false } }
        : { json: kindOf(request) === 'score' ? {} : { evidence } },
  });
  const corrections = [{ citation: 'It is cheap.', verdict: 'verified' as const, reason: 'Rivals cost more.' }];
  await moot.review(record.id, { reviewer: 'Ann', decision: 'override', comment: 'Mind the debt.', corrections });
  let last = await moot.watch(record.id, { until: 'end' });
  for (const followUp of ['Who should lead it?', 'And when?'])
    last = await moot.watch((await moot.fork(last.id, { followUp })).id);

  expect(last).toMatchObject({ status: 'completed', reviews: [] });
  expect(last.citations[0]).toMatchObject({ verdict: 'verified', corrected: { reviewer: 'Ann' } });
  expect(h.requests('position').at(-1)!.text).toMatch(/reviewers said.*Mind the debt.*Rivals cost more/);
  expect(subjectOf(last.brief)).toBe(`And when? Who should lead it? ${BRIEF.question}`);
  expect(await moot.verify()).toMatchObject({ ok: true });
});

test("the framer's options hold for a what-if and an outcome, and a follow-up gets its own", async () => {
  const options = ['Leeds', 'York'];
  const { moot, record } = await h.run({
    brief: { question: 'Where should the depot go?' },
    script: (request) => (kindOf(request) === 'framing' ? { json: { open: true, options } } : undefined),
  });
  expect(await moot.outcome(record.id, { result: 'bad', right_option: 'york' })).toMatchObject({
    right_option: 'York',
  });

  const fork = await moot.watch((await moot.fork(record.id, { depth: 'quick' })).id);
  expect([fork.options, h.requests('framing').length]).toEqual([options, 1]);
  const { changes, conclusion_changed } = await moot.compare(record.id, fork.id);
  expect([changes[0], conclusion_changed]).toEqual(['Depth: was standard, now quick', false]);

  await moot.watch((await moot.fork(record.id, { followUp: 'Who should run it?', depth: 'quick' })).id);
  expect(h.requests('framing')).toHaveLength(2);
});

test('a follow-up hears the earlier conclusion, and stays with its client', async () => {
  const { moot, record } = await h.run({ brief, script });
  await moot.watch((await moot.fork(record.id, { followUp: 'Who should lead the integration?' })).id);

  expect(h.requests('position').at(-1)!.text).toMatch(
    /Who should lead[^]*It concluded: acquire\. The price decides it\./,
  );
  await expect(moot.fork(record.id, { changes: { client: 'rival' } })).rejects.toThrow('stays with the client acme');
});

test("recall brings the client's own related decisions and outcomes, never another's", async () => {
  const question = 'Should we lease a warehouse in Leeds?';
  const own = (await h.run({ brief: { question, client: 'north' } })).record;
  await h.run({ brief: { question, client: 'south' } });
  await (await h.connect()).outcome(own.id, { result: 'bad', note: 'The roof leaked.' });

  const { record } = await h.run({
    brief: { question: 'Should we lease a second warehouse?', client: 'north', recall: true },
  });
  expect(record.brief.sources).toMatchObject([{ name: `past-decision-${own.id}`, origin: 'memory' }]);
  expect(h.requests('position').at(-1)!.text).toMatch(/\] The outcome was bad\.\n\[D1\.\d+\] The roof leaked\./);
  const moot = await h.connect();
  const fork = await moot.watch((await moot.fork(record.id)).id);
  expect(fork.brief.sources.map(({ name }) => name)).toEqual([`past-decision-${own.id}`]);
  await expect(h.run({ brief: { question, recall: true } })).rejects.toThrow('recall needs a client');
});

test('the library exports a trail that verifies, as does the whole archive', async () => {
  const { moot, record } = await h.run({ brief });
  await moot.exportTrail(record.id, 'trail.jsonl');
  expect(await moot.verify('trail.jsonl')).toMatchObject({ ok: true, debates: 1 });
  expect((await moot.verify()).ok).toBe(true);
});
