import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openProject, quiet, type Opened } from '../support/stores';
import { InputError } from '../../domain/errors';
import { optionsOf } from '../../domain/models/seats';
import { planStudy } from '../../experiments/plan';

let cwd: string;
let stores: Opened;
const arms = { once: { baseline: 'single' } };
const scenarios = [{ question: 'Is it?', answer: 'yes' }];

function plan(definition: object, files: Record<string, string | Buffer> = {}) {
  for (const [name, content] of Object.entries({ ...files, 'study.json': JSON.stringify(definition) }))
    writeFileSync(join(cwd, name), content);
  return planStudy(stores.archive, stores.project, quiet, 'study.json');
}

beforeAll(async () => {
  cwd = mkdtempSync(join(tmpdir(), 'moot-'));
  const config = { seats: { default: 'ollama/house' }, models: { 'ollama/mistral:7b': { temperature: 1 } } };
  stores = await openProject({ config, env: {}, cwd });
});
afterAll(async () => {
  await stores.close();
  rmSync(cwd, { recursive: true });
});

test("the preset is the paper's design", async () => {
  const study = await planStudy(stores.archive, stores.project, quiet, 'ensemble-debates');
  const seated = study.arms.map(({ name, control, models }) => [
    name,
    control,
    models.join(' ').replace(/ollama\/(deepseek-)?/g, ''),
  ]);

  expect(seated).toEqual([
    ['lightweight', false, 'r1:7b mistral:7b phi3:3.8b'],
    ['balanced', false, 'r1:14b r1:8b r1:7b'],
    ['heavyweight', false, 'r1:32b r1:14b r1:8b'],
    ['reasoning_focused', false, 'r1:32b r1:14b r1:8b'],
    ['creative_mix', false, 'gpt-oss:20b r1:14b r1:8b'],
    ['r1_7b', true, 'r1:7b'],
    ['r1_8b', true, 'r1:8b'],
    ['r1_14b', true, 'r1:14b'],
    ['mistral_7b', true, 'mistral:7b'],
    ['phi3', true, 'phi3:3.8b'],
  ]);
  expect([study.scenarios.length, new Set(study.scenarios.map(({ category }) => category)).size]).toEqual([15, 10]);
  for (const { brief } of study.scenarios) expect(brief.background).toMatch(/^Ethical frameworks: .+\nFocus areas: .+/);
  expect(optionsOf('opponent', 'ollama/mistral:7b', (study.arms[0] as never)['settings'])).toMatchObject({
    temperature: 0.1,
    top_p: 0.9,
    max_tokens: 512,
  });
  expect(study.warnings).toEqual([expect.stringContaining('deepseek-r1:14b is also a contestant')]);
});

test('a file cuts a preset down, and a larger sample holds the smaller', async () => {
  const small = await plan({ preset: 'ensemble-debates', sample: 3, arms, evaluator: 'ollama/other' });
  const large = await plan({ preset: 'ensemble-debates', sample: 5 });

  expect(small).toMatchObject({
    name: 'study',
    arms: [{ name: 'once' }],
    evaluator: { reads: 'transcript', models: ['ollama/other'] },
  });
  expect(large.scenarios.slice(0, 3)).toEqual(small.scenarios);
  expect((await plan({ preset: 'fair-baselines' })).scenarios).toHaveLength(8);
  expect((await plan({ preset: 'fair-baselines', scenarios })).scenarios).toHaveLength(1);
});

test.each([
  ['a.csv', 'Text,Right,Category\n"Is café, here?",TRUE,food\n\n,,\n'],
  ['b.csv', Buffer.from('\ufeffText;Right;Category\r\nIs café, here?;Yes;food\r\n', 'utf16le')],
  ['titled.csv', 'sep=;\nOur questions\n\n TEXT ;right;Category;\nIs café, here?;Yes;food;\n'],
  ['c.json', '[{"Text": "Is café, here?", "Right": true, "category": "food", "other": {}}]'],
  ['d.jsonl', '{"Text": "Is café, here?", "Right": "yes", "category": "food", "id": null}\n\n'],
  ['e.yaml', '- Text: Is café, here?\n  Right: yes\n  category: food\n'],
])('scenarios are read from %s', async (file, content) => {
  const study = await plan(
    { arms, scenarios_from: { file, columns: { question: 'Text', answer: 'Right' } } },
    { [file]: content },
  );

  expect(study.scenarios).toMatchObject([{ category: 'food', answer: 'yes', brief: { question: 'Is café, here?' } }]);
});

test('numbers in a YAML file stay as they were written', async () => {
  const files = { 'n.yaml': '- id: 007\n  question: Which version?\n  options: [1.10, 1.1]\n  answer: 1.10\n' };

  expect((await plan({ arms, scenarios_from: 'n.yaml' }, files)).scenarios).toMatchObject([
    { id: '007', answer: '1.10' },
  ]);
});

test('options from several columns are shuffled, so the right one has no fixed place', async () => {
  const rows = Array.from({ length: 40 }, (_, index) => `Q${index},right,wrong`).join('\n');
  const scenarios_from = { file: 'two.csv', columns: { options: ['Best', 'Worst'], answer: 'Best' } };
  const study = await plan({ arms, scenarios_from }, { 'two.csv': `question,Best,Worst\n${rows}` });

  expect(Math.abs(study.scenarios.filter(({ brief }) => brief.options[0] === 'right').length - 20)).toBeLessThan(9);
});

test("a scenario's sources are archived", async () => {
  const study = await plan(
    { arms, scenarios: [{ ...scenarios[0], sources: ['lease.txt'] }] },
    { 'lease.txt': 'It ends in March.' },
  );

  expect((await stores.archive.snapshot(study.scenarios[0]!.brief.sources[0]!.hash))!.text).toContain('March');
});

const duel = { protocol: 'duel' };
const from = (file: string) => ({ scenarios: undefined, scenarios_from: file });
test.each([
  [{ arms: {} }, 'list what is compared'],
  [{ repeat: 2 }, 'repeats'],
  [{ preset: '../x' }, 'Choose from: data-rooms, ensemble-debates, fair-baselines'],
  [{ arms: { a: {} } }, 'arms.a: give either a protocol or a baseline'],
  [{ arms: { a: { baseline: 'vote', of: 'a' } } }, '"of" must name the arm'],
  [{ arms: { duel, a: { baseline: 'first_round', of: 'duel' } } }, 'only decision and council open with a vote'],
  [{ arms: { duel }, scenarios: [{ question: 'Q', options: ['a', 'b', 'c'], answer: 'a' }] }, 'between two options'],
  [{ scenarios: [{ question: 'Q' }] }, 'nothing would be measured'],
  [
    { scenarios: [{ question: 'Q', options: ['a', 'b'], answer: 'c' }] },
    'scenario 1: the answer "c" is none of the options',
  ],
  [{ scenarios: [...scenarios, ...scenarios] }, 'scenarios 1 and 2 have the same ID'],
  [from('none.csv'), 'none.csv: there is no such file'],
  [from('columns.csv'), 'has no column "question". Under scenarios_from.columns, name one of: Text, answer'],
  [from('ragged.csv'), 'line 3'],
  [from('footer.csv'), 'line 3: one cell'],
  [from('blank.csv'), 'blank.csv, scenario 2: question'],
  [from('torn.jsonl'), 'torn.jsonl, line 2'],
])('%j is refused with the cause', async (change, message) => {
  const files = {
    'columns.csv': 'Text,answer\nQ,yes',
    'ragged.csv': 'question,answer\nQ,yes\nR,no,more',
    'footer.csv': 'question,answer\nQ,yes\nExported on Monday',
    'blank.csv': 'question,answer\nQ,yes\n,no',
    'torn.jsonl': '{"question": "Q"}\n{"quest',
  };
  const error = await plan({ arms, scenarios, ...change }, files).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a higher budget keeps an arm's finished trials, and another temperature does not", async () => {
  const versionOf = async (more: object) =>
    (await plan({ scenarios, arms: { duel: { protocol: 'duel', ...more } } })).arms[0]!.version;
  const version = await versionOf({ budget: { max_tokens: 1000 } });
  expect(await versionOf({ budget: { max_tokens: 9000, max_cost: 1 } })).toBe(version);
  expect(await versionOf({ defaults: { max_wait: '2h', timeout: '9m' } })).toBe(version);
  expect(await versionOf({ defaults: { temperature: 0.2 } })).not.toBe(version);
});
