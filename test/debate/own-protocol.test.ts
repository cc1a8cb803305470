import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { renderResult } from '../../client/render/result';
import { renderTranscript } from '../../client/render/transcript';
import { planStudy } from '../../experiments/plan';
import { loadProtocols } from '../../loader/protocols';
import { useServers } from '../server/serving';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';
import { SOURCE } from '../support/panel';
import { openProject, quiet } from '../support/stores';

const h = useHarness();
const serve = useServers(h);

const define = (name: string, body: string, top = '') =>
  `import { defineProtocol } from 'moot/protocol';\n${top}\nexport default defineProtocol({\n  name: '${name}',\n${body}\n});\n`;

/** Writes the files, and gives the worker and the caller a config that lists those at the top. */
function use(files: Record<string, string>, more: Record<string, object> = {}) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(h.home, name)), { recursive: true });
    writeFileSync(join(h.home, name), text);
  }
  const protocols = Object.keys(files).filter((name) => !name.includes('/'));
  h.workerConfig = { protocols };
  return { protocols, seats: { default: ['a/one'] }, ...more };
}

const WHOLE = `import { defineProtocol, renderAnswer, section, table, type Debate } from 'moot/protocol';
import { z } from 'zod';
import { even } from './lib/even.js';

let runs = 0;
export default defineProtocol({
  name: 'whole',
  description: 'uses everything',
  seats: ['bull', 'bear', 'mute', 'judge_a', 'judge_b'],
  cites: true,
  settings: z.object({ word: z.string().default('plain') }),
  async run(debate: Debate, { word }) {
    const View = z.object({ view: z.string().transform((view) => view.toUpperCase()), odds: z.int().nullable() });
    const views = await debate.askAll(['bull', 'bear', 'mute'], (seat) => 'Argue as ' + seat, View, { cite: true });
    const scores = await debate.judge(views.map(({ seat }) => seat));
    const count = await debate.ask('bull', 'Pick a number.', z.int().refine(even, 'it must be even'), { round: 2 });
    const twice = await Promise.all([1, 2].map(() => debate.say('bear', 'Again.', { round: 2, sources: false, system: 'Be a bear.' })));
    const person = await debate.askPerson('Is it so?', { draft: 'A draft.' });
    const verdicts = views.map(({ reply }) => reply.view + ' ' + reply.evidence[0].verdict);
    return { answer: [++runs, word, ...verdicts, scores[0].grounding, count, twice.length, person?.comment].join(' / ') };
  },
  render: (record) => [...renderAnswer(record), ...section('Tally', table(['Turns'], [[record.turns.length]]))],
});
`;

test('a protocol from a file has the whole debate, ends on the code that it began with, and outlives its file', async () => {
  const files = { 'whole.ts': WHOLE, 'lib/even.ts': 'export const even = (n: number) => n % 2 === 0;' };
  const seats = { default: ['a/one'], bull: ['a/down', 'a/bull'], bear: 'a/bear', mute: 'a/down', judge_b: 'b/strict' };
  const config = use(files, { seats, defaults: { attempts: 1 }, protocol_settings: { whole: { word: 'mine' } } });
  h.models.script = (request) => {
    const { model, text, schema } = request;
    if (model === 'down') return { fault: 'reset' };
    if (kindOf(request) === 'grounding') return { json: { supported: true } };
    if (kindOf(request) === 'score') return { json: { grounding: model === 'strict' ? 1 : 5 } };
    if (text.includes('Pick a number.')) return { json: { answer: text.includes('it must be even') ? 4 : 3 } };
    const evidence = [{ claim: `Revenue grew ${model === 'bull' ? 12 : 90}%.`, cites: ['D1.1'], calculation: '' }];
    return schema ? { json: { view: model, odds: null, evidence } } : undefined;
  };
  const { call, settled, ended, stores } = await serve(config);
  expect((await call('/session')).json.protocols).toContainEqual({
    name: 'whole',
    description: 'uses everything',
    depths: false,
  });
  expect((await call('/v1/models')).json.data).toContainEqual(expect.objectContaining({ id: 'moot/whole' }));
  const brief = { ...BRIEF, sources: [SOURCE] };
  expect((await call('/estimates', { body: { brief, protocol: 'whole' } })).json.by_seat).toHaveProperty('bull');
  for (const protocol of ['./whole.ts', 'hole'])
    expect((await call('/debates', { body: { brief, protocol } })).status).toBe(400);

  const { id } = (await call('/debates', { body: { brief, protocol: 'whole' } })).json;
  expect((await settled(id)).reviews).toMatchObject([{ reason: 'judges_disagree', subjects: ['bull', 'bear'] }]);
  const scores = [{ subject: 'bull', grounding: 2 }];
  await call(`/debates/${id}/reviews`, { body: { reviewer: 'Ana', decision: 'override', scores } });
  await until(async () => (await stores.archive.record(id))?.reviews.length === 2);
  expect(await settled(id)).toMatchObject({
    answer: 'A draft.',
    reviews: [{}, { reason: 'question', question: 'Is it so?' }],
  });

  await h.withoutWorker(async () => rmSync(join(h.home, 'whole.ts')));
  const answer = { reviewer: 'Ana', decision: 'approve', comment: 'It is.', review_id: 'review-2' };
  await h.client.workflow.getHandle(id).signal('review', answer);
  const record = await ended(id);
  expect(record).toMatchObject({
    status: 'completed',
    answer: '1 / mine / BULL verified / BEAR unsupported / 2 / 4 / 2 / It is.',
    absent: [{ seat: 'mute' }],
    routing: expect.arrayContaining([expect.objectContaining({ seat: 'bull', cause: 'fallback' })]),
  });
  expect(h.requests('text').map(({ messages }) => messages.map(({ content }) => content))).toEqual(
    Array(2).fill(['Be a bear.', 'Again.']),
  );
  expect(h.requests('reply', 'bear')[0]!.text).toMatch(/\[D1\.1\] Revenue grew[^]*"odds": a whole number or null/);
  expect(renderResult(record)).toMatch(/## The judges' scores[^]*Revenue grew 12% to \$4\.1M[^]*## Tally/);
  expect(renderTranscript(record)).toContain('- **View:** bull\n- **Odds:** null');
  expect((await call(`/debates/${id}`)).json.rendering).toEqual(record.rendering);
  expect((await call(`/debates/${id}/memo.docx`)).status).toBe(200);
  expect(JSON.parse((await stores.archive.snapshot(record.outline!.source!))!.text)).toEqual(files);

  const moot = await h.connect(config);
  expect(await moot.verify()).toMatchObject({ ok: true });
  const trail = join(h.home, 'trail.jsonl');
  await moot.exportTrail(id, trail);
  expect(readFileSync(trail, 'utf8')).toContain('uses everything');
  expect(await moot.verify(trail)).toMatchObject({ ok: true });
  await expect(moot.fork(id, {})).rejects.toThrow('whole.ts: there is no such file');
});

test('a retry takes up the mended file and pays for no turn again; budgets, forks and experiments apply', async () => {
  const body = (last: string) =>
    `  seats: ['coroner'],\n  async run(debate) {\n    const cause = await debate.say('coroner', 'Why?');\n    ${last}\n  },`;
  const config = use({ 'short.js': define('short', body('return { answer: cause.nothing.more };')) });
  const { moot, record } = await h.run({ protocol: 'short', config, script: () => ({ text: 'Cash.' }) });
  expect(record.error).toMatch(/^short\.js:8: TypeError: Cannot read properties of undefined/);

  const mended = define(
    'short',
    body("return { answer: cause + (await debate.say('coroner', 'And?'.repeat(999), 2)) };"),
  );
  use({ 'short.js': mended });
  const retried = await moot.watch((await moot.retry(record.id)).id);
  const hash = createHash('sha256')
    .update(readFileSync(join(h.home, 'short.js')))
    .digest('hex');
  expect(retried).toMatchObject({
    answer: 'Cash.Cash.',
    outline: { hash },
    warnings: [expect.stringContaining('was changed')],
  });
  expect(h.requests()).toHaveLength(2);
  expect(await moot.watch((await moot.fork(record.id, { followUp: 'What next?' })).id)).toMatchObject({
    protocol: 'short',
    status: 'completed',
  });

  const budget = { max_tokens: 2500, on_exceed: 'review' };
  const poor = await h.run({ protocol: 'short', config: { ...config, budget } });
  await poor.moot.review(poor.record.id, { reviewer: 'Ana', decision: 'conclude' });
  expect((await poor.moot.watch(poor.record.id)).answer).toMatch(/concluded before[^]*Coroner, round 1\n\nCash\./);

  const stores = await openProject({ config: h.config(config), env: h.env, cwd: h.home });
  const scenarios = [{ id: 'one', ...BRIEF, answer: 'acquire' }];
  writeFileSync(
    join(h.home, 'study.yaml'),
    JSON.stringify({ name: 'own', scenarios, arms: { own: { protocol: 'short' } } }),
  );
  const plan = async () => (await planStudy(stores.archive, stores.project, quiet, 'study.yaml')).arms[0]!;
  const before = await plan();
  use({ 'short.js': `${mended}// Edited.\n` });
  expect((await plan().finally(() => stores.close())).version).not.toBe(before.version);
  const args = [{ brief: BRIEF, protocol: 'short', protocol_hash: hash }];
  const stale = h.client.workflow.execute('debate', { workflowId: 'stale', taskQueue: 'moot', args });
  await expect(stale).rejects.toMatchObject({ cause: { message: expect.stringContaining('its file has changed') } });
});

const MISTAKES: [code: string, error: string][] = [
  ["throw new Error('Not today.');", 'Not today.'],
  ["await debate.say('one', 'Well?'); JSON.parse('{');", 'SyntaxError'],
  ["for (;;) await debate.say('one', 'Again.');", 'the protocol has reached its limit of 5 turns'],
  ["for (;;) try { await debate.say('one', 'Again.'); } catch {}", 'the protocol has reached its limit of 5 turns'],
  ["while (!(await debate.askPerson('Now?')));", 'the protocol has reached its limit of 20 questions'],
  ['while (true) {}', 'this loop does not end'],
  ['for (;;) await null;', 'this loop does not end'],
  ['const deep = (): number => deep() + 1; deep();', 'RangeError'],
  ['await new Promise(() => undefined);', 'this waits for something that will never happen'],
  ['await new Promise((done) => setTimeout(done, 1e9));', 'a protocol has no timers'],
  ["[1].forEach(async () => { await debate.say('one', 'Well?'); throw new Error('Lost.'); });", 'Lost.'],
  ["await fetch('data:,');", 'ReferenceError: fetch is not defined. A protocol has no files'],
  ["await debate.say('onne', 'Well?').catch(() => '');", 'the protocol has no seat "onne". Did you mean "one"?'],
  [
    "await debate.ask('one', 'Well?', { type: 'object' });",
    'debate.ask(seat, prompt, schema, options): schema: expected a schema',
  ],
  ["debate.note({ type: 'finished' });", 'debate.note takes'],
  ["return 'Yes.';", '`run` must return { answer }'],
  ["return { answer: debate.say('one', 'Well?') };", 'what `run` returned is wrong: answer'],
];

test('a mistake in `run` fails the debate with its file and line, and nothing that ends a debate can be caught', async () => {
  const cases = MISTAKES.map(([code], nth) => `    if (which === ${nth}) { ${code} }`);
  const stubborn = "    if (which < 0) for (;;) await debate.say('one', 'Slowly.').catch(() => '');";
  const lines = [
    "  seats: ['one'], maxTurns: 5,",
    '  async run(debate) { const which = Number(debate.brief.question);',
  ];
  const config = use({
    'wrong.ts': define('wrong', [...lines, ...cases, stubborn, "    return { answer: 'Fine.' };", '  },'].join('\n')),
  });
  const script: Script = ({ text }) => ({ delayMs: text === 'Slowly.' ? 60_000 : 0 });
  h.models.script = script;
  const moot = await h.connect(config);
  const start = (which: number) => ({ protocol: 'wrong', review: 'flag' as const, brief: { question: String(which) } });
  const records = await Promise.all(MISTAKES.map((_, nth) => moot.run(start(nth))));
  expect(records.map(({ status, error }) => `${status} ${error}`)).toEqual(
    MISTAKES.map(([, error], nth) => expect.stringContaining(`failed wrong.ts:${nth + 7}: ${error}`)),
  );

  const { id } = await moot.start(start(-1));
  await until(() => h.requests().some(({ text }) => text === 'Slowly.'));
  await moot.cancel(id);
  expect((await moot.watch(id)).status).toBe('cancelled');
  const poor = await h.run({ ...start(-1), config: { ...config, budget: { max_tokens: 10 } } });
  expect(poor.record.error).toMatch(/^Over budget/);
});

test('a debate whose code fails every workflow task, unseen by the supervisor, is ended and names the file', async () => {
  const run =
    "async run(debate) { globalThis.Promise.reject(new Error()); return { answer: await debate.say('one', 'Well?') }; },";
  const moot = await h.connect(use({ 'sly.js': define('sly', `seats: ['one'], ${run}`) }));
  const { id } = await moot.start({ protocol: 'sly', brief: BRIEF });

  expect(await moot.watch(id)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/^sly\.js: its code hangs, or throws where nothing can catch it/),
  });
  expect((await h.client.workflow.getHandle(id).describe()).status.name).toBe('TERMINATED');
});

test('a file that cannot be loaded is named with its line, and stops no other protocol', async () => {
  const sound = "  seats: ['coroner'],\n  run: async () => ({ answer: 'Fine.' }),";
  const config = use({
    'syntax.ts': define('syntax', `${sound}\n  oops: (,`),
    'node.mjs': define('node', sound, "import fs from 'node:fs';"),
    'deep.ts': define('deep', sound, "import './lib/deep';"),
    'lib/deep.ts': "// A helper.\n\nimport 'left-pad';",
    'throws.ts': define('throws', sound, "throw new Error('Early.');"),
    'awaits.ts': define('awaits', sound, 'await null;'),
    'typo.ts': define('typo', `${sound}\n  cite: true,`),
    'taken.ts': define('council', sound),
    'none.js': 'export const protocol = {};',
    'old.cjs': `module.exports = require('moot/protocol').defineProtocol({ name: 'old',\n${sound} });`,
    'twin.ts': define('old', sound),
  });
  const stores = await openProject({ config: h.config(config), env: h.env, cwd: h.home });
  const { problems } = await loadProtocols(stores.project).finally(() => stores.close());
  expect(problems).toEqual(
    [
      /^syntax\.ts:7: syntax error: \w/,
      /^node\.mjs:2: a protocol cannot import 'node:fs'/,
      /^lib\/deep\.ts:3: there is no 'left-pad'/,
      /^throws\.ts:2: Early\.$/,
      /^awaits\.ts:2: a protocol cannot await/,
      /^typo\.ts:3: unknown key "cite"\. Did you mean "cites"/,
      /^taken\.ts:3: name: a built-in/,
      /^none\.js: it exports no protocol/,
      /^twin\.ts: old\.cjs is called "old" too/,
    ].map((problem) => expect.stringMatching(problem)),
  );
  await expect(h.run({ protocol: 'syntax', config })).rejects.toThrow('syntax.ts:7');
  expect((await h.run({ protocol: 'old', config })).record.answer).toBe('Fine.');

  const misspelt = { protocols: ['old.cjs'], seats: { default: ['a/one'], coronor: 'a/two' } };
  await expect(h.run({ config: misspelt })).rejects.toThrow('unknown seat "coronor". Did you mean "coroner"?');
});

test("a seat of one's own calls the tools that the config gives it", async () => {
  const body =
    "  seats: ['scout'],\n  run: async (debate) => ({ answer: await debate.say('scout', 'What does Harbour pay?') }),";
  const config = use({ 'scouting.ts': define('scouting', body) });
  const crm = {
    command: ['node', require.resolve('../support/crm-server')],
    allow: ['find_account'],
    seats: ['scout'],
  };
  h.workerConfig = { ...h.workerConfig, tools: { crm } };
  const script: Script = ({ tools, messages }) =>
    tools && !messages.some(({ role }) => role === 'tool')
      ? { toolCalls: [{ name: 'find_account', arguments: { name: 'Harbour' } }] }
      : 'Ready.';
  const { record } = await h.run({ protocol: 'scouting', config, script });

  expect(record).toMatchObject({ status: 'completed', lookups: [{ seat: 'scout', server: 'crm' }] });
  expect(h.models.requests.at(-1)!.text).toMatch(/\[T1\.1\] .*412/);
});
