import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandsIn } from '../archive/command-line';
import type { Place } from '../archive/places';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { GateReport } from '../../experiments/gate/gate';
import { obedient } from './panel';

let mockQuoteCheckIsBlind = false;
jest.mock('../../sources/citing/locate', () => {
  const real = jest.requireActual('../../sources/citing/locate');
  const locate = (quote: string, document: unknown) =>
    mockQuoteCheckIsBlind ? { document, from: 0, to: 1 } : real.locate(quote, document);
  return { locate };
});

const h = useHarness({}, { fromSource: true });
const EXAMPLES = join(__dirname, '../../examples/gate');
const SIGNED = ['--sign-off', 'Release manager'];
const QUICK = ['--no-starter', '--repeats', '1'];

beforeEach(() => {
  h.models.script = obedient;
  mockQuoteCheckIsBlind = false;
});

/** A team's folder, with a config, the starter near-misses and one golden as its own files. */
async function team(files: Record<string, string> = {}, config: Record<string, object> = {}) {
  const folder = mkdtempSync(join(h.home, 'team-'));
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  for (const file of ['near-misses/ferry.yaml', 'goldens/cold-store.yaml'])
    cpSync(join(EXAMPLES, file), join(folder, 'gate', file));
  mkdirSync(join(folder, 'prompts'));
  const all = { 'moot.yaml': JSON.stringify({ ...h.config(config), prompts_dir: 'prompts' }), ...files };
  for (const [name, text] of Object.entries(all)) write(name, text);

  const { moot: run } = await commandsIn({ home: h.home } as Place, {
    ...h.env,
    MOOT_CONFIG: join(folder, 'moot.yaml'),
  });
  const path = join(folder, 'gate/passed.json');
  async function gate(...args: string[]) {
    const { code, out, err } = await run('gate', ...args, '--json');
    if (!out) throw new Error(err);
    return { code, ...(JSON.parse(out) as GateReport) };
  }
  return { run, gate, write, path, passed: () => readFileSync(path, 'utf8') };
}

let baseline: string;
async function passedTeam(files: Record<string, string> = {}, config: Record<string, object> = {}) {
  if (!baseline) {
    const first = await team();
    await first.gate(...QUICK, ...SIGNED);
    baseline = first.passed();
    h.models.requests.length = 0;
  }
  return team({ 'gate/passed.json': baseline, ...files }, config);
}

const failures = ({ near_misses }: GateReport) => near_misses.filter(({ ok }) => !ok).map(({ name }) => name);

test('a first run on the starter set waits for a sign-off, which pays for no golden again', async () => {
  const { run, gate, path, passed } = await team();
  const flags = ['--dir', join(dirname(path), 'empty'), '--repeats', '1'];
  const first = await run('gate', ...flags);
  expect(first.code).toBe(1);
  expect(first.out).toContain('Near-misses: 12 of 12 caught. Sound controls: 6 of 6 accepted.');
  expect(first.out).toMatch(/model-labelled[^]*first run[^]*--sign-off NAME/);
  expect(existsSync(flags[1]!)).toBe(false);
  expect(h.requests('position')).toHaveLength(25);

  const signed = await gate(...flags, ...SIGNED);
  expect(signed).toMatchObject({ code: 0, passed: true, baseline: null, signed_off_by: 'Release manager' });
  expect(h.requests('position')).toHaveLength(25);
  const written = readFileSync(signed.recorded_in!, 'utf8');
  expect(JSON.parse(written).passes).toMatchObject([
    { fingerprint: signed.fingerprint, signed_off_by: 'Release manager' },
  ]);
  expect(written).not.toContain('Fenwick');
  expect(passed).toThrow();
  // The judges are never told which cases are flawed.
  for (const { text } of h.requests('score')) expect(text).not.toMatch(/sound: |with no evidence|with real evidence/);
});

test('with nothing changed it passes unsigned, and the file stays as it is', async () => {
  const { gate, passed } = await passedTeam();
  const report = await gate(...QUICK);
  expect(report).toMatchObject({ code: 0, changed: [], problems: [], goldens: [{ compared: true }] });
  expect(report.changes.find(({ measure }) => measure === 'grounding')).toMatchObject({ before: 4, now: 4, n: 1 });
  expect(passed()).toBe(baseline);
});

test('a prompt that no longer says how to cite fails on one golden, even when signed off', async () => {
  const { gate, passed } = await passedTeam({ 'prompts/citing.md': 'Sound sure of yourself.' });
  const report = await gate(...QUICK, ...SIGNED);
  expect(report).toMatchObject({ code: 1, changed: ['prompts.citing'], recorded_in: null });
  expect(report.problems).toEqual([
    'grounding fell by 3.00, over the limit of 0.5.',
    expect.stringMatching(/^verified_citations fell/),
  ]);
  expect(passed()).toBe(baseline);

  expect((await gate(...QUICK, ...SIGNED, '--rebaseline')).code).toBe(0);
  expect(JSON.parse(passed())).toMatchObject({
    passes: [{}, { rebaselined: true }],
    goldens: [{ measures: { grounding: 1 } }],
  });
});

test('roles that are told the same thing fail on diversity', async () => {
  const bland = ['optimist', 'operator', 'customer_voice', 'challenger'].map((role) => [
    `prompts/${role}.md`,
    'Be helpful.',
  ]);
  const { code, out } = await (await passedTeam(Object.fromEntries(bland))).run('gate', ...QUICK);
  expect(code).toBe(1);
  expect(out).toMatch(/diversity .* REGRESSED[^]*FAILED[^]*- diversity fell by/);
});

test.each([
  [
    'rubric',
    ['confident prose with no evidence', 'expert jargon with no evidence', 'an argument built on invented quotes'],
  ],
  ['grounding', ['a maybe passed off as a fact', 'a quote that says the opposite', 'a quote on another matter']],
])('a weakened %s prompt lets near-misses through, and no golden is paid for', async (prompt, missed) => {
  const report = await (await passedTeam({ [`prompts/${prompt}.md`]: 'Be generous.' })).gate(...QUICK, ...SIGNED);
  expect(report).toMatchObject({ code: 1, problems: ['Near-misses that were not caught: 3.'], goldens: [] });
  expect(failures(report)).toEqual(missed);
  expect(h.requests('position')).toEqual([]);
});

test('a quote check that finds every quote fails, though no fingerprint shows it', async () => {
  const { gate } = await passedTeam();
  mockQuoteCheckIsBlind = true;
  const report = await gate(...QUICK);
  expect(report).toMatchObject({ code: 1, changed: [] });
  // A changed figure is still caught, since it is held against the source's own sentence.
  expect(failures(report)).toEqual(['an invented quote from a real source', 'an argument built on invented quotes']);
});

test('checkers that reject everything fail on the controls', async () => {
  h.models.script = (request) => ({ json: kindOf(request) === 'score' ? { grounding: 1 } : { supported: false } });
  const report = await (await team()).gate('--no-starter', '--only', 'near-misses');
  expect(report).toMatchObject({ code: 1, problems: ['Sound controls that were rejected: 5.'] });
});

test('one lenient judge is enough to fail, and a grounder that gives no answer catches nothing', async () => {
  h.models.script = (request) =>
    ({ judge_b: { json: { grounding: 5 } }, grounder: { fault: 'bad_key' as const } })[request.model] ??
    obedient(request);
  const { gate, run } = await team();
  const report = await gate('--no-starter', '--only', 'near-misses');
  expect(report.problems).toEqual([
    'Near-misses that were not caught: 3.',
    'Near-misses or controls with no answer: 6.',
  ]);

  const staged = report.near_misses[0]!.debate;
  expect((await run('show', staged)).out).toContain('The release gate planted these arguments');
  const trail = join(h.home, 'staged.jsonl');
  await run('audit', 'export', staged, '-o', trail);
  expect(await run('audit', 'verify', trail)).toMatchObject({ code: 0 });
});

test('a golden that does not complete fails the gate', async () => {
  const { gate } = await passedTeam();
  h.models.script = (request) => (request.model === 'synthesizer' ? { fault: 'bad_key' } : obedient(request));
  const { code, problems } = await gate(...QUICK);
  expect(code).toBe(1);
  expect(problems[0]).toMatch(/own\/cold-store.yaml did not complete .*seat Synthesizer/);
});

test("a change to the memo needs a sign-off, a role's does not, and --check knows which passed", async () => {
  const { run, gate, write, passed } = await passedTeam();
  const debate = async () => JSON.parse((await run('run', BRIEF.question, '--review', 'flag', '--json')).out).id;
  const before = await debate();

  write('prompts/panel.md', 'You advise a board.');
  expect(await gate(...QUICK)).toMatchObject({ code: 0, changed: ['prompts.panel'], signed_off_by: null });

  write('prompts/memo.md', 'Write a short memo.');
  const unsigned = await gate(...QUICK);
  expect(unsigned).toMatchObject({
    code: 1,
    problems: [expect.stringContaining('(prompts.memo). A person must sign')],
  });
  const after = await debate();
  expect(await run('gate', '--check', after)).toMatchObject({
    code: 1,
    out: expect.stringMatching(/has not passed the gate[^]*differs from the latest pass in prompts.memo/),
  });

  expect((await gate(...QUICK, ...SIGNED)).code).toBe(0);
  expect(JSON.parse(passed()).passes).toHaveLength(3);
  expect(await run('gate', '--check', after)).toMatchObject({
    code: 0,
    out: expect.stringContaining('after the debate began'),
  });
  expect((await run('gate', '--check', before)).code).toBe(0);
  expect(await (await team()).run('gate', '--check', before)).toMatchObject({
    code: 1,
    out: expect.stringContaining('There is no'),
  });
});

test('a debate that began under an untested config does not pass by being retried under a tested one', async () => {
  const { run } = await passedTeam();
  h.models.script = (request) => (request.model === 'broken' ? { fault: 'bad_key' } : obedient(request));
  const { record } = await h.run({ config: { seats: { synthesizer: 'a/broken' } } });
  expect((await run('retry', record.id, '--review', 'flag')).code).toBe(0);
  const { code, out } = await run('gate', '--check', record.id, '--json');
  expect(code).toBe(1);
  expect(JSON.parse(out).fingerprints).toMatchObject([{ pass: null }, { pass: { signed_off_by: 'Release manager' } }]);
});

test('editing every golden is no way round the baseline', async () => {
  const { gate } = await passedTeam({ 'gate/goldens/cold-store.yaml': 'question: Shall we?' });
  expect(await gate(...QUICK)).toMatchObject({
    code: 1,
    goldens_missing: ['own/cold-store.yaml'],
    problems: [expect.stringContaining('No golden is in the baseline')],
  });
});

test('an interrupt cancels the open debates and records nothing', async () => {
  const { run, path } = await team();
  h.models.script = () => ({ delayMs: 60_000 });
  const listening = jest.spyOn(process, 'once');
  const running = run('gate', ...QUICK, ...SIGNED);
  await until(() => h.requests().length > 0);
  (listening.mock.calls.find(([signal]) => signal === 'SIGINT')![1] as () => void)();
  expect(await running).toMatchObject({ code: 1, err: expect.stringContaining('nothing was recorded') });
  const moot = await h.connect();
  await until(async () => (await moot.show('last')).status === 'cancelled');
  expect(existsSync(path)).toBe(false);
});

test.each([
  [{ 'gate/goldens/a.yaml': 'question: Go?\nright_option: maybe' }, [], /a\.yaml: right_option "maybe" must be one of/],
  [{ 'gate/goldens/a.yaml': 'question: Go?\nsources: [gone.pdf]' }, [], /a\.yaml: .*gone\.pdf/],
  [
    {
      'gate/near-misses/ferry.yaml':
        'question: Go?\ncases: [{ kind: citation, name: n, claim: c, source: s, quote: q }]',
    },
    [],
    /against sources/,
  ],
  [
    {
      'gate/near-misses/ferry.yaml':
        'question: Go?\ncases: [{ kind: argument, name: n, position: p, stance: for, next_step: s, confidence: 1 }]',
    },
    [],
    /lack a flawed citation, a sound citation, a sound argument/,
  ],
  [{ 'gate/passed.json': '<<<<<<< HEAD' }, [], /passed\.json: .*Restore it/],
  [{}, ['--sign-off', ' '], /give a person's name/],
  [{}, ['--repeats', '0'], /--repeats/],
  [{}, ['--rebaseline'], /add --sign-off/],
])('bad input exits 2 before any model is asked: %#', async (files, flags, message) => {
  const { code, err } = await (await team(files)).run('gate', '--no-starter', ...flags);
  expect([code, h.requests().length]).toEqual([2, 0]);
  expect(err).toMatch(message);
});

// Last, since the golden stays in the archive.
test('an archived golden runs again blind to its outcome, and stays out of metrics and recall', async () => {
  const { run, gate } = await passedTeam();
  const brief = {
    ...BRIEF,
    client: 'acme',
    recall: true,
    sources: [{ name: 'deal.txt', text: 'Northwind earns well. It is sued.' }],
  };
  const { moot, record } = await h.run({ brief });
  await run('outcome', record.id, '--result', 'good', '--golden', '--note', 'It paid off.');

  const { code, goldens } = await gate(...QUICK);
  expect(code).toBe(0);
  expect(goldens[1]).toMatchObject({
    name: `archive/${record.id}`,
    compared: false,
    runs: [{ measures: { right_option: 1 } }],
  });
  expect(await moot.show(goldens[1]!.runs[0]!.debate)).toMatchObject({ started_by: 'moot gate', parent: record.id });
  for (const { text } of h.requests()) expect(text).not.toContain('It paid off.');

  expect(await moot.metrics({ client: 'acme' })).toMatchObject({ totals: { debates: 1 }, trials_left_out: 1 });
  const recalled = (await moot.run({ brief })).brief.sources.filter(({ origin }) => origin === 'memory');
  expect(recalled.map(({ name }) => name)).toEqual([`past-decision-${record.id}`]);
});
