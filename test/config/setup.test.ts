import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { readBriefFile } from '../../config/brief-file';
import { discoverModels } from '../../config/discover';
import { loadConfig } from '../../config/load';
import { starterConfig } from '../../config/templates';
import { configOf, folderWith } from './folder';

const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
const ollamaWith = (models: object[]) => serve((_, response) => response.end(JSON.stringify({ models })));

describe('discovering models', () => {
  const discover = async (env: NodeJS.ProcessEnv) => discoverModels(await configOf('', env));

  it("lists one for each key, then Ollama's local chat models, largest first", async () => {
    const OLLAMA_HOST = await ollamaWith([
      { name: 'tiny:latest', details: { parameter_size: '360M' } },
      { name: 'nomic-embed-text:latest', details: { family: 'nomic-bert' } },
      { name: 'vectors', capabilities: ['embedding'] },
      { name: 'huge:cloud', remote_host: 'https://example.com' },
      { name: 'qwen3:8b', capabilities: ['completion'], details: { parameter_size: '8.2B' } },
    ]);
    expect(await discover({ OLLAMA_HOST, MISTRAL_API_KEY: 'k', OPENAI_API_KEY: 'sk-...', GROQ_API_KEY: '' })).toEqual([
      'mistral/mistral-medium-latest',
      'ollama/qwen3:8b',
      'ollama/tiny',
    ]);
  });

  it('finds none at a server that is silent or is not Ollama', async () => {
    expect(await discover({ OLLAMA_HOST: await serve(() => {}) })).toEqual([]);
    expect(await discover({ OLLAMA_HOST: await serve((_, response) => response.end('<html>')) })).toEqual([]);
  });
});

describe('the setup commands', () => {
  const MAIN = join(__dirname, '../../cli/main.ts');

  async function moot(cwd: string, args: string[], keys = {}) {
    const env = { PATH: process.env.PATH, OLLAMA_HOST: await ollamaWith([]), ...keys };
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
      execFile(process.execPath, [require.resolve('tsx/cli'), MAIN, ...args], { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }

  it('init seats what it finds, and writes a brief that loads', async () => {
    const cwd = folderWith({ '.env': 'MISTRAL_API_KEY=hunter2' });
    const { written, models } = JSON.parse((await moot(cwd, ['init', '--json'], { OPENAI_API_KEY: 'hunter2' })).stdout);
    expect(written).toEqual(['moot.yaml', 'brief.yaml']);
    expect(models).toHaveLength(2);
    expect((await loadConfig({ cwd, env: {} })).settings.seats).toEqual({
      default: { model: models },
      judge_b: { model: models.toReversed() },
    });
    expect(readFileSync(join(cwd, 'moot.yaml'), 'utf8')).not.toContain('hunter2');
    expect((await readBriefFile('brief.yaml', cwd)).brief.options).toHaveLength(3);
  });

  it('init overwrites nothing without --force, and mends a broken config with it', async () => {
    const cwd = folderWith({ 'moot.yml': 'broken: [' });
    expect(await moot(cwd, ['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    expect(readdirSync(cwd)).toEqual(['moot.yml']);
    expect(await moot(cwd, ['init', '--force'])).toMatchObject({ code: 0, stderr: expect.stringContaining('--local') });
    expect((await loadConfig({ cwd, env: {} })).settings.seats).toEqual({});
  });

  it('init keeps a brief that is there', async () => {
    const cwd = folderWith({ 'brief.yaml': 'question: Mine?' });
    expect((await moot(cwd, ['init'])).code).toBe(0);
    expect((await readBriefFile('brief.yaml', cwd)).brief.question).toBe('Mine?');
  });

  it("every setting that init's config comments out is valid", async () => {
    const { settings, providers } = await configOf(starterConfig([]).replace(/# (?= *[a-z_]+:)/g, ''));
    expect(Object.keys(settings.seats)).toEqual(['default', 'judge_b', 'challenger']);
    expect(providers.gateway?.api_key_env).toBe('GATEWAY_KEY');
  });

  it('init-config and init-env write files that load', async () => {
    const cwd = folderWith({ '.env': 'A=1' });
    await moot(cwd, ['init-config']);
    expect((await moot(cwd, ['init-env', '-o', '.env'])).code).toBe(2);
    expect(readFileSync(join(cwd, '.env'), 'utf8')).toBe('A=1');
    await moot(cwd, ['init-env', '-o', '.env', '-f']);
    expect(readFileSync(join(cwd, '.env'), 'utf8')).toContain('\nOPENAI_API_KEY=\n');
    const config = await loadConfig({ cwd, path: 'config.example.yaml', env: {} });
    expect(config.protocol).toBe('council');
    expect(config.providers.openai?.api_key).toBeUndefined();
  });
});
