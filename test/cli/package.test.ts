import { execFileSync, execFile } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { dependencies } from '../../package.json';
import { startModelServer } from '../support/model-server';
import { panelConfig, panelReply } from '../support/panel';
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

test('the tarball, with only its declared dependencies, debates a PDF and serves the page', async () => {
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
  } finally {
    await Promise.all([project.close(), models.close()]);
  }
});
