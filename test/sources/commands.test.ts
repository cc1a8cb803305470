import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadProject } from '../../client/project';
import { searchSources } from '../../client/sources';
import { startModelServer } from '../support/model-server';

const cwd = mkdtempSync(join(tmpdir(), 'moot-read-'));
writeFileSync(join(cwd, 'lease.md'), '# Term\n\nThe lease ends in May.\n\n# Rent\n\nThe tenant pays monthly.\n');
writeFileSync(join(cwd, 'fees.csv'), 'Client,Fee\nAcme,5\n');
afterAll(() => rmSync(cwd, { recursive: true }));

const moot = async (...words) =>
  (await promisify(execFile)(process.execPath, [join(__dirname, '../../dist/cli/main.js'), ...words], { cwd, env: {} }))
    .stdout;

test('read and search need no model or engine, and leave nothing behind', async () => {
  expect(JSON.parse(await moot('read', 'fees.csv', '--json'))).toEqual([
    { name: 'fees.csv', text: expect.stringContaining('Client: Acme | Fee: 5'), warnings: [] },
  ]);
  expect(await moot('read', '.')).toMatch(/\[D2\.2\] The lease ends in May\.[^]*fees: 1 row/);
  expect(JSON.parse(await moot('search', 'monthly', '--source', '.', '--limit', '1', '--json'))).toEqual([
    { id: 'D2.3', source: 'lease.md', location: 'Rent', text: '# Rent\nThe tenant pays monthly.' },
  ]);
  expect(readdirSync(cwd)).toEqual(['fees.csv', 'lease.md']);
});

test('search finds by meaning with an embedder, falls back to its next model, and fails when none answers', async () => {
  const server = await startModelServer();
  try {
    server.models = ['good'];
    server.embedScript = ({ texts }) => ({ vectors: texts.map((text) => (/expiry|May/.test(text) ? [1, 0] : [0, 1])) });
    const project = await loadProject({ cwd, env: {}, config: { providers: { p: { base_url: server.openaiUrl } } } });
    const search = async (...model) => {
      const config = { ...project.config, settings: { ...project.config.settings, seats: { embedder: { model } } } };
      return (await searchSources({ ...project, config }, () => {}, 'expiry', { sources: ['lease.md'] })).items;
    };
    expect(await search()).toEqual([]);
    expect(await search('p/gone', 'p/good')).toMatchObject([{ location: 'Term' }]);
    await expect(search('p/gone')).rejects.toThrow('No model of the embedder answered');
  } finally {
    await server.close();
  }
});
