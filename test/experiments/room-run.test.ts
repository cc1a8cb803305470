import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { estimateStudy } from '../../experiments/estimate';
import { planStudy } from '../../experiments/plan';
import { toCsv, toHtml, toMarkdown } from '../../experiments/report/formats';
import { cancelStudy } from '../../experiments/run';
import { kindOf, until } from '../support/harness';
import type { Script } from '../support/model-server';
import { quiet } from '../support/stores';
import { useStudies } from './studies';

const { h, open, start, run } = useStudies();
const passes = () => h.requests('position', 'alone');
const usage = { input: 80, output: 20 };

const DOCUMENTS = {
  'deck.md': 'Retention was 94% in 2025. Our customers stay.',
  'accounts.md': 'The year went well. Retention was 86% in 2025.',
  'lease.md': 'The depot is in Leeds. The rent doubles in May.',
};
const KEY = [
  {
    id: 'rent',
    kind: 'buried',
    finding: 'PLANTED: the rent doubles.',
    says: ['rent', 'doubles'],
    receipts: [{ source: 'lease.md', quote: 'rent doubles' }],
  },
  {
    id: 'retention',
    kind: 'contradicted',
    finding: 'Retention was 86%.',
    says: ['retention', '86%'],
    receipts: [{ source: 'accounts.md', quote: '86%' }],
    false_claim: ['retention', '94%'],
  },
  { id: 'survey', kind: 'missing', finding: 'There is no roof survey.', says: ['roof survey'] },
];

function writeRoom(name: string, files: Record<string, unknown> = {}) {
  const all = {
    'brief.yaml': { question: 'Should we buy the depot?', options: ['buy', 'pass'], sources: ['documents/'] },
    'key.yaml': { findings: KEY },
    ...Object.fromEntries(Object.entries(DOCUMENTS).map(([file, text]) => [`documents/${file}`, text])),
    ...files,
  };
  mkdirSync(join(h.home, name, 'documents'), { recursive: true });
  for (const [file, content] of Object.entries(all))
    if (content)
      writeFileSync(join(h.home, name, file), typeof content === 'string' ? content : JSON.stringify(content));
  return name;
}

const cite = (source: string, quote: string, claim = quote) => ({ source, quote, claim });
const rent = cite('lease.md', 'The rent doubles in May.');
const panel = { protocol: 'decision', model: 'a/panel', seats: { grounder: 'a/checker', judge_b: 'b/judge' } };
const alone = { baseline: 'solo', of: 'panel', model: 'a/alone' };

/** The panel finds all three, and its judges differ. The solo model finds the rent, believes the deck and misquotes once. */
const script: Script = (request) => {
  const { model, text } = request;
  const pass = text.match(/Depot fact/g)?.length ?? 0;
  const survey = { action: 'Ask for a roof survey.', owner: 'Counsel', timeline: 'May' };
  const json = {
    grounding: { supported: true },
    score: { grounding: model === 'judge' ? 1 : 5 },
    critique: { evidence: [] },
    position: {
      evidence: [
        model === 'panel' ? rent : cite('lease.md', 'The depot is in Leeds.', `Depot fact ${'x'.repeat(pass + 1)}.`),
      ],
    },
    memo:
      model === 'panel'
        ? { evidence: [rent, cite('accounts.md', 'Retention was 86% in 2025.')], next_steps: [survey] }
        : { evidence: [rent, cite('deck.md', 'Retention was 94% in 2025.'), cite('deck.md', 'Nobody ever said so.')] },
  }[kindOf(request)];
  return { json, usage };
};

test('a panel and one model on its budget are marked against a key that no model sees', async () => {
  h.models.script = script;
  const study = { name: 'marked', rooms: [writeRoom('depot')], arms: { alone, panel } };
  const report = await run(study);
  const [one, many] = report.arms.map(({ rooms }) => rooms!);

  expect(report.headline).toMatch(/with a receipt: "alone" 1 of 3, "panel" 3 of 3\. There are too few cases/);
  expect(many).toMatchObject({ memos: 1, found: 3, false_claims: 0, failed_claims: 0, sent_to_review: 1 });
  expect(one).toMatchObject({ found: 1, missed: 2, false_claims: 1, failed_claims: 1, sent_to_review: 0 });
  expect(one!.tokens! / many!.tokens!).toBeGreaterThan(0.75);
  expect(one!.tokens! / many!.tokens!).toBeLessThan(1.1);
  expect(new Set(h.requests('grounding').map(({ model }) => model))).toEqual(new Set(['checker']));
  expect(passes()[0]!.text).toContain('The rent doubles in May.');
  expect(h.requests().filter(({ text }) => text.includes('PLANTED'))).toEqual([]);

  expect(toMarkdown(report)).toMatch(/depot +\| retention +\| contradicted +\| missed +\| found/);
  expect(toHtml(report)).toContain('<td>Retention was 94% in 2025.</td>');
  expect(toCsv(report)).toMatch(/planted,found,no_receipt[^]*,3,1,0,0,2,1,/);

  const paid = h.requests().length;
  writeRoom('depot', { 'key.yaml': { findings: KEY.slice(0, 1) } });
  expect((await run(study)).headline).toContain('"alone" 1 of 1, "panel" 1 of 1');
  expect(h.requests()).toHaveLength(paid);
});

test('one call is shown the room, and its memo is checked and marked like any other', async () => {
  h.models.script = script;
  const arms = { once: { baseline: 'single', model: 'a/alone' } };
  const report = await run({ name: 'once', rooms: [writeRoom('hut')], arms });

  expect(report.arms[0]!.rooms).toMatchObject({ memos: 1, found: 1, false_claims: 1, failed_claims: 1 });
  const written = h.requests().filter((request) => kindOf(request) !== 'grounding');
  expect(written).toMatchObject([{ text: expect.stringContaining('The rent doubles in May.') }]);
});

test('one call faces the grounder that the config seats, as the panel does', async () => {
  h.models.script = script;
  const arms = { once: { baseline: 'single' } };
  const config = { seats: { default: 'a/alone', grounder: 'a/grounder' } };
  await run({ name: 'checked', rooms: [writeRoom('shed')], arms }, { config });

  expect(new Set(h.requests('grounding').map(({ model }) => model))).toEqual(new Set(['grounder']));
});

test('a solo model that is cancelled carries on from its passes, and one that finds nothing new stops', async () => {
  h.models.script = (request) => (passes().length > 2 ? { fault: 'hang' } : script(request));
  const study = { name: 'halted', rooms: [writeRoom('yard')], arms: { panel, alone } };
  const { stores, report } = await start(study);
  await until(() => passes().length > 2);
  await cancelStudy(stores.temporal, 'halted');
  expect((await report()).headline).toContain('"alone" has no memo');
  expect(
    toCsv(await report())
      .trim()
      .split('\n')
      .at(-1),
  ).toContain(',,,,,,,,,,,');

  const stale = { json: { evidence: [cite('lease.md', 'The depot is in Leeds.', 'Depot fact x.')] }, usage };
  h.models.script = (request) => (kindOf(request) === 'position' ? stale : script(request));
  expect((await run(study)).arms[1]!.rooms).toMatchObject({ memos: 1, found: 1 });
  // Two that finished, one that was cut off, and two that brought nothing.
  expect(passes()).toHaveLength(5);
});

describe('the plan', () => {
  const models = { 'a/house': { price: { input: 1, output: 1 } } };
  async function plan(given: string | object) {
    if (typeof given === 'object')
      writeFileSync(join(h.home, 'plan.json'), JSON.stringify({ arms: { panel }, ...given }));
    const { archive, project } = await open({ seats: { default: 'a/house' }, models });
    return planStudy(archive, project, quiet, typeof given === 'string' ? given : 'plan.json');
  }

  test("of a room's folder has the preset's arms, and a cost", async () => {
    const study = await plan(`${writeRoom('shed')}/`);
    const { by_arm, tokens, cost_usd } = await estimateStudy(study, {});

    expect(study).toMatchObject({ name: 'shed', scenarios: [{ id: 'shed' }], warnings: [] });
    expect(by_arm.panel!.tokens).toBeGreaterThan(5000);
    expect(study.arms[1]).toMatchObject({ settings: { reading: { mode: 'search' } } });
    expect(by_arm.one_model).toEqual(by_arm.panel);
    expect(cost_usd).toBeCloseTo(tokens / 1e6, 5);
    expect((await estimateStudy({ ...study, repeats: 3 }, {})).tokens).toBe(3 * tokens);
    expect((await estimateStudy(await plan({ rooms: ['shed'] }), {})).cost_usd).toBeNull();
  });

  test("gives an arm its own settings, and a solo model its arm's", async () => {
    const strict = { ...panel, grounding: { unverified: 'remove' }, review: { gap: 2 } };
    const { arms } = await plan({
      rooms: [writeRoom('shed')],
      arms: { strict, one: { baseline: 'solo', of: 'strict' }, panel },
    });
    const settings = { grounding: { unverified: 'remove' }, review: { gap: 2 } };
    expect(arms).toMatchObject([
      { settings },
      { settings, models: ['a/panel', 'a/checker'] },
      { settings: { review: { gap: 1 } } },
    ]);
  });

  test.each([
    [{ rooms: ['nowhere'] }, 'nowhere is not a folder'],
    [{ rooms: ['keyless'] }, 'keyless has no key.yaml'],
    [{ rooms: ['bare'] }, "list the room's documents under sources"],
    [{ rooms: ['shed', './shed'] }, 'two rooms are called shed'],
    [{ rooms: ['shed'], sample: 1 }, 'sample is for scenarios'],
    [{ rooms: ['shed'], scenarios: [{ question: 'Is it?' }] }, 'give scenarios or rooms, not both'],
    [{ rooms: ['shed'], arms: { many: { protocol: 'council' } } }, 'council cites no sources'],
    [{ rooms: ['shed'], arms: { panel, vote: { baseline: 'vote', of: 'panel' } } }, 'Use baseline: single or solo'],
    [{ rooms: ['shed'], arms: { one: { baseline: 'solo' } } }, '"of" must name the arm'],
    [{ rooms: ['shed'], arms: { panel, alone: { ...alone, grounding: {} } } }, 'solo takes grounding from the arm'],
  ])('%j is refused', async (definition, message) => {
    writeRoom('shed');
    writeRoom('keyless', { 'key.yaml': undefined });
    writeRoom('bare', { 'brief.yaml': { question: 'Is it?' } });
    await expect(plan(definition)).rejects.toThrow(message);
  });
});

test('the report warns when one pass and the memo cost more than the budget', async () => {
  h.models.script = (request) => ({
    ...script(request),
    ...(request.model === 'alone' && { usage: { input: 9000, output: 20 } }),
  });
  const { warnings } = await run({ name: 'dear', rooms: [writeRoom('barn')], arms: { panel, alone } });

  expect(passes()).toHaveLength(1);
  expect(warnings).toEqual(['"alone" spent over a tenth more tokens than "panel" in 1 trial.']);
});
