import { execFileSync, execFile } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { dependencies } from '../../package.json';
import { startModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, SOURCE } from '../support/panel';
import { newProject } from '../support/project';

const root = join(__dirname, '../..');
/** Under this, the package's `prepare` leaves the build alone, which other tests are using. */
const AS_NPX = { ...process.env, npm_command: 'exec' };

test('npx in a clone does not build again', () => {
  const builtAt = () => statSync(join(root, 'dist/build-id')).mtimeMs;
  const before = builtAt();
  execFileSync(process.execPath, ['scripts/prepare.js'], { cwd: root, env: AS_NPX });
  expect(builtAt()).toBe(before);
});

test('the tarball, with only its declared dependencies, debates a PDF, serves the page and runs the example protocols', async () => {
  const models = await startModelServer(panelReply);
  const project = await newProject(panelConfig(models));
  const { cwd, env } = project;
  const main = join(cwd, 'package/dist/cli/main.js');
  const moot = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [main, ...args], { cwd, env })).stdout;
  try {
    const packed = execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', cwd], {
      cwd: root,
    });
    execFileSync('tar', ['-xzf', String(packed).trim()], { cwd });
    for (const name of Object.keys(dependencies)) {
      mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
      symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name));
    }

    const { http_url } = JSON.parse(await moot('up', '--json'));
    await moot('run', '-f', 'package/examples/acquisition/brief.yaml', '-o', 'memo.html');
    expect(readFileSync(join(cwd, 'memo.html'), 'utf8')).toContain('Northwind');
    for (const [name, start] of [
      ['memo.docx', 'PK'],
      ['memo.pdf', '%PDF'],
    ] as const) {
      await moot('show', 'last', '-o', name);
      expect(readFileSync(join(cwd, name), 'latin1').slice(0, start.length)).toBe(start);
    }
    expect(await (await fetch(http_url)).text()).toContain('<script');

    const { providers } = panelConfig(models);
    const examples = ['delphi', 'premortem'].map((name) => `package/examples/protocols/${name}.ts`);
    project.write('own.yaml', { providers, protocols: examples, seats: { default: 'a/any', insider: 'a/insider' } });
    models.script = (request) =>
      request.schema?.properties?.probability
        ? { json: { probability: request.model === 'insider' && !request.text.includes('<panel>') ? 90 : 40 } }
        : panelReply(request);
    const forecast = await moot('run', '-c', 'own.yaml', '-p', 'delphi', 'Will it rain?');
    expect(forecast).toContain('| 1 | 40% | 40% | 90% |\n| 2 | 40% | 40% | 40% |\n\n');
    project.write(SOURCE.name, SOURCE.text);
    await moot(
      'run',
      '-c',
      'own.yaml',
      '-p',
      'premortem',
      '--source',
      SOURCE.name,
      questionOn('west'),
      '-o',
      'own.html',
    );
    expect(readFileSync(join(cwd, 'own.html'), 'utf8')).toMatch(/Why it failed[^]*3 of 3 citations/);
    const exported = "console.log(typeof require('moot/protocol').defineProtocol)";
    expect(String(execFileSync(process.execPath, ['-e', exported], { cwd: join(cwd, 'package') }))).toBe('function\n');
  } finally {
    await Promise.all([project.close(), models.close()]);
  }
});
