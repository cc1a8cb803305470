import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BRIEF, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';
import { SOURCE } from '../support/panel';

const h = useHarness();
const ROOT = resolve(__dirname, '../..');
const NAMES = ['decision', 'council', 'adversarial', 'duel'];

/** The server's own claims end in a counter, which may or may not be one of the source's figures. */
const script: Script = ({ schema }) =>
  'evidence' in (schema?.properties ?? {})
    ? { json: { evidence: [{ claim: 'It is growing.', cites: ['D1.1'] }] } }
    : undefined;

/** Copies the folders out of moot, as a user would who starts from a built-in protocol. */
function copyBuiltIns() {
  const folder = join(h.home, 'copies');
  for (const name of NAMES) cpSync(join(ROOT, 'workflows/protocols', name), join(folder, name), { recursive: true });
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((one) => one.endsWith('.ts'))) {
    const code = readFileSync(join(folder, file), 'utf8')
      .replace(/'(\.\.\/)+public'/g, "'moot/protocol'")
      .replace(/'(?:\.\.\/){3,}(domain|prompts)\//g, `'${ROOT}/$1/`);
    writeFileSync(join(folder, file), code);
  }
  return NAMES.map((name) => {
    const code = `import original from './copies/${name}';\nexport default { ...original, name: 'my_${name}' };\n`;
    writeFileSync(join(h.home, `${name}.ts`), code);
    return `${name}.ts`;
  });
}

test('each built-in protocol, loaded from a file of the user, takes the same turns to the same result', async () => {
  const protocols = copyBuiltIns();
  h.workerConfig = { protocols };
  const config = { protocols, seats: { default: ['a/one'] }, review: { mode: 'flag' } };

  async function outcomeOf(protocol: string) {
    h.models.requests.length = 0;
    const { record } = await h.run({ protocol, config, script, brief: { ...BRIEF, sources: [SOURCE] } });
    const { status, error, memo, ruling, answer, turns, citations } = record;
    return {
      status,
      error,
      // The scripted server's sentences differ from one reply to the next.
      result: [memo?.recommendation, ruling?.winner, answer && 'answer'],
      turns: turns.map(({ round, seat, kind }) => [round, seat, kind].join()).sort(),
      verdicts: citations.map(({ verdict }) => verdict),
      schemas: h.models.requests.map(({ schema }) => JSON.stringify(schema)).sort(),
    };
  }

  for (const name of NAMES) {
    const builtIn = await outcomeOf(name);
    expect(builtIn.status).toBe('completed');
    expect(await outcomeOf(`my_${name}`)).toEqual(builtIn);
  }
});
