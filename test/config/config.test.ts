import { join } from 'node:path';
import { configFromObject, loadConfig } from '../../config/load';
import { nearest } from '../../domain/text/nearest';
import { settingsSchema } from '../../workflows/protocols/schemas';
import { configOf, folderWith, refusal, SAVED_AS } from './folder';

const seating = (model: string) => `seats: { default: a/${model} }`;

describe('finding the config', () => {
  const files = { 'x.yaml': seating('flag'), 'y.yaml': seating('variable'), 'config.yaml': seating('config') };
  const seated = async (options: Parameters<typeof loadConfig>[0]) =>
    (await loadConfig(options)).settings.seats.default?.model?.[0];

  it('prefers the flag, then MOOT_CONFIG, then moot.yaml, then config.yaml', async () => {
    const cwd = folderWith({ ...files, 'Moot.YML': seating('moot') });
    expect(await seated({ cwd, path: 'x.yaml', env: { MOOT_CONFIG: 'y.yaml' } })).toBe('a/flag');
    expect(await seated({ cwd, env: { MOOT_CONFIG: 'y.yaml' } })).toBe('a/variable');
    expect(await seated({ cwd, env: {} })).toBe('a/moot');
    expect(await seated({ cwd: folderWith(files), env: {} })).toBe('a/config');
  });

  it.each(['title: Blog\noutput: public', 'models:\n  - name: x', 'roles: [admin]\nhosts: all', '{{ x', '', '- a'])(
    "leaves another tool's config.yaml alone: %j",
    async (text) => {
      const config = await loadConfig({ cwd: folderWith({ 'config.yaml': text }), env: {} });
      expect(config.path).toBeUndefined();
      expect(config.settings).toEqual(settingsSchema.parse({}));
    },
  );

  it.each(['roles: [\nchairman:\n', 'seats:\n  default: gpt'])('reports a broken config.yaml of ours', async (text) => {
    const cwd = folderWith({ 'config.yaml': text });
    expect(await refusal(() => loadConfig({ cwd, env: {} }))).toMatch(/^config.yaml, line \d/);
  });

  it('refuses a missing file, and a choice of two', async () => {
    const cwd = folderWith({ 'moot.yaml': '', 'moot.yml': '' });
    expect(await refusal(() => loadConfig({ cwd, env: { MOOT_CONFIG: 'no.yaml' } }))).toMatch(/MOOT_CONFIG.*no such/);
    expect(await refusal(() => loadConfig({ cwd, env: {} }))).toMatch(/moot.yaml and moot.yml/);
  });

  it('takes paths and a .env from beside the config', async () => {
    const cwd = folderWith({
      '.env': 'MOOT_CONFIG=etc/m.yaml\nGROQ_API_KEY=near',
      'etc/.env': 'GROQ_API_KEY=far\nOPENAI_API_KEY=beside',
      'etc/m.yaml': 'prompts_dir: words\narchive: { signing_key: key.pem }',
      'etc/words/Optimist.MD': 'Look up.\r\n',
      'etc/words/judge.txt': 'Be fair.',
      'etc/words/README.md': 'For people.',
    });
    const { settings, providers, archive } = await loadConfig({ cwd, env: {} });
    expect(settings.prompts).toEqual({ optimist: 'Look up.', judge: 'Be fair.' });
    expect([providers.groq?.api_key, providers.openai?.api_key]).toEqual(['near', 'beside']);
    expect(archive.signing_key).toBe(join(cwd, 'etc/key.pem'));
  });

  it.each([
    [{ 'p/a.md': ' ' }, /a.md: this prompt is empty/],
    [{ 'p/a.md': 'x', 'p/a.txt': 'y' }, /keep one/],
    [{ 'p/a.md': 'x'.repeat(20_001) }, /20,000/],
    [{}, /line 1: prompts_dir: there is no such folder/],
  ])('refuses bad prompts (%#)', async (prompts, message) => {
    const cwd = folderWith({ 'moot.yaml': 'prompts_dir: p', ...prompts });
    expect(await refusal(() => loadConfig({ cwd, env: {} }))).toMatch(message);
  });
});

describe('a config', () => {
  const TIDY = `seats:
  judge_a:
    model: [Gateway/Big:8B]
    max_tokens: 2000
review:
  mode: flag
  independent: true
grounding:
  allowed: [example.com]
decision:
  roles:
    - id: Légal
      instructions: "Weigh risk #1: fines in €"
`;
  const tidy = async () => (await configOf(TIDY)).settings;

  it.each(SAVED_AS)('reads the same saved as %s', async (_, save) => {
    expect((await configOf(save(TIDY))).settings).toEqual(await tidy());
  });

  it.each([
    ['tabs', TIDY.replace(/^( {2})+/gm, (indent) => '\t'.repeat(indent.length / 2))],
    ['one tab among spaces', TIDY.replace('    max_tokens', '\tmax_tokens')],
    ['capitals', TIDY.replace(/^[ -]*\w+:|flag/gm, (key) => key.toUpperCase())],
    ['camel case', TIDY.replace('max_tokens', 'maxTokens').replace('judge_a', 'Judge-A')],
    ['trailing comments', TIDY.replaceAll('\n', ' # note\n')],
    ['tight comments', TIDY.replaceAll('\n', ' #note\n')],
    ['no brackets or quotes', TIDY.replace(/["[\]]/g, '')],
    ['yes, and a quoted number', TIDY.replace('true', 'Yes').replace('2000', '"2000"')],
    ['empty sections', `${TIDY}budget:\nproviders:\n  # none\nmodels: ~\n`],
  ])('reads the same with %s, and keeps the case of chosen names', async (_, yaml) => {
    const { settings } = await configOf(yaml);
    expect(settings).toEqual(await tidy());
    expect(settings.seats.judge_a?.model).toEqual(['Gateway/Big:8B']);
    expect(settings.decision.roles[0]?.id).toBe('Légal');
  });

  it('follows anchors and merges', async () => {
    const yaml = 'seats:\n  judge_a: &j { model: a/b, seed: 1 }\n  judge_b: { seed: 2, <<: *j }\n  judge: *j';
    expect((await configOf(yaml)).settings.seats).toMatchObject({
      judge_b: { model: ['a/b'], seed: 2 },
      judge: { model: ['a/b'], seed: 1 },
    });
  });

  it('takes auto in any letter case', async () => {
    expect((await configOf('seats: { operator: Auto }')).settings.seats.operator?.model).toEqual(['auto']);
  });

  it('seats a role of its own', async () => {
    const yaml = 'seats: { legal: a/b }\ndecision: { roles: [{ id: legal, instructions: x, replaces: Optimist }] }';
    expect((await configOf(yaml)).settings).toMatchObject({
      seats: { legal: { model: ['a/b'] } },
      decision: { roles: [{ replaces: 'optimist' }] },
    });
  });

  it.each([
    ['\nbugdet: {}', 'moot.yaml, line 2: unknown key "bugdet". Did you mean "budget"?'],
    [
      'seats:\n  judge:\n    temprature: 1',
      'line 3: seats.judge: unknown key "temprature". Did you mean "temperature"?',
    ],
    ['seats:\n  optimst: a/b', 'line 2: seats.optimst: unknown seat "optimst". Did you mean "optimist"?'],
    ['seats:\n  judge: a/b\n  Judge: a/c', 'line 3: seats.Judge: this seat is set twice'],
    ['seats:\n  default: gpt-4', 'line 2: seats.default.model[1]: expected PROVIDER/MODEL'],
    ['seats:\n  __proto__: a/b', 'line 2: seats: unknown key "__proto__"'],
    ['models:\n  gpt: { tier: 1 }', 'line 2: models.gpt: expected PROVIDER/MODEL'],
    ['models:\n  a/b:\n    price: { input: 1 }', 'line 3: models.a/b.price.output: this is missing'],
    ['routing:\n  xyzzy: 1', 'Use one of: escalate_below.'],
    ['review:\n  mode: later', 'line 2: review.mode: expected one of: wait, flag'],
    ['seats:\n  judge:\n\tjudge_a: a/b\n\tzzz: a/b', 'line 4: seats.zzz: unknown seat'],
    [
      'seats:\n  judge:\n\tmodel: a/b\ndecision: { roles: [{ id: model, instructions: x }] }',
      'line 3: tabs and spaces are mixed',
    ],
    ['review: flag', 'line 1: review: expected "key: value" pairs'],
    ['defaults:\n  temperature: 3', 'line 2: defaults.temperature: expected at most 2'],
    ['defaults:\n  temperature: 0,7', 'line 2: defaults.temperature: expected a number'],
    ['defaults:\n  think: hard', 'expected true or false, or one of: low, medium, high'],
    ['defaults:\n  timeout: soon', 'line 2: defaults.timeout: expected a duration'],
    [
      'decision:\n  roles:\n    - { id: judge_a, instructions: x }',
      'line 3: decision.roles[1].id: "judge_a" is a seat',
    ],
    ['decision: { roles: [{ id: a, instructions: x, replaces: optimst }] }', 'Did you mean "optimist"?'],
  ])('refuses %j and says why', async (yaml, message) => {
    expect(await refusal(() => configOf(yaml))).toContain(message);
  });

  it('comes from an object too, with the same checks', async () => {
    const place = { baseDir: '.', env: {} };
    const { settings } = configFromObject({ seats: { default: 'a/b' }, budget: undefined }, place);
    expect(settings.seats).toEqual({ default: { model: ['a/b'] } });
    expect(await refusal(() => configFromObject({ seat: {} }, place))).toBe(
      'config: unknown key "seat". Did you mean "seats"?',
    );
    expect(await refusal(() => configFromObject({ budget: { max_cost: NaN } }, place))).toMatch(/expected a number/);
  });
});

it('suggests a name only when one is near', () => {
  const names = ['openai', 'openrouter', 'ollama'];
  expect(['opneai', 'OLAMA', 'router', 'bedrock', ''].map((word) => nearest(word, names))).toEqual([
    'openai',
    'ollama',
    'openrouter',
    undefined,
    undefined,
  ]);
});

it.each([
  ['tmieout', 'timeout'],
  ['mdoe', 'mode'],
  ['gpa', 'gap'],
])('suggests a name for the swapped letters of %s', (typed, name) => {
  expect(nearest(typed, ['model', 'mode', 'gap', 'timeout', 'on_timeout'])).toBe(name);
});
