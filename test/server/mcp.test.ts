import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BRIEF, useHarness } from '../support/harness';
import { disputing } from './serving';

const h = useHarness();
const agent = new Client({ name: 'test', version: '1' });

beforeAll(async () => {
  const cwd = join(h.home, 'project');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'moot.yaml'), JSON.stringify(h.config()));
  writeFileSync(join(cwd, 'notes.md'), 'Northwind has fourteen engineers.');
  for (const file of ['project/.private.md', 'outside.md']) writeFileSync(join(h.home, file), 'Private.');
  symlinkSync(join(h.home, 'outside.md'), join(cwd, 'link.md'));
  const args = [resolve('dist/cli/main.js'), 'mcp'];
  await agent.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: h.env as Record<string, string> }),
  );
});
afterAll(() => agent.close());

async function use(name: string, input: object, onprogress?: (progress: object) => void) {
  const result = await agent.callTool({ name, arguments: { ...input } }, undefined, { onprogress });
  return {
    ...(result.structuredContent as Record<string, string>),
    failed: result.isError,
    text: (result.content as [{ text: string }])[0].text,
  };
}

test('the official client starts a debate, follows it and reads the memo', async () => {
  const brief = { ...BRIEF, files: ['notes.md'] };
  expect(JSON.parse((await use('estimate_debate', brief)).text).calls).toBeGreaterThan(20);
  await use('start_debate', { ...brief, id: 'by-agent' });
  const progress: object[] = [];
  expect(await use('follow_debate', { id: 'by-agent' }, (step) => progress.push(step))).toMatchObject({
    status: 'completed',
  });

  expect(progress.length).toBeGreaterThan(5);
  expect(h.requests('position')[0]!.text).toContain('fourteen engineers');
  expect((await use('read_memo', { id: 'last' })).text).toContain('## Recommendation: acquire');
  expect(await use('list_debates', { search: 'northwind' })).toMatchObject({ debates: [{ id: 'by-agent' }] });
  await agent.listTools();
  expect(await use('ask_debate', { id: 'last', question: 'Why?' })).toMatchObject({
    question: 'Why?',
    citations: [{ source: 'notes.md' }],
  });
});

test('an agent chooses the depth, the date and the language', async () => {
  const brief = { ...BRIEF, depth: 'quick', as_of: '2024-02-29', language: 'de' };
  expect(JSON.parse((await use('estimate_debate', brief)).text).calls).toBe(7);
  await use('start_debate', { ...brief, id: 'quick' });
  expect(await use('follow_debate', { id: 'quick' })).toMatchObject({ status: 'completed', turns: 7 });
  expect(h.requests('position')[0]!.text).toMatch(/2024-02-29[^]*German|German[^]*2024-02-29/);
});

test('an agent waits only as long as it asks, and cannot give or skip the review', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  h.models.script = (request) => held.then(() => disputing(request));
  expect((await use('start_debate', { ...BRIEF, review: 'flag' })).failed).toBe(true);
  await use('start_debate', BRIEF);
  expect(await use('follow_debate', { id: 'last', wait_seconds: 0.2 })).toMatchObject({ status: 'running' });
  release();
  expect(await use('follow_debate', { id: 'last' })).toMatchObject({
    status: 'waiting_for_review',
    next_step: expect.stringContaining('A person must review'),
  });
  const { tools } = await agent.listTools();
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name)).toEqual([
    'start_debate',
    'ask_debate',
  ]);
});

test.each(['../outside.md', 'link.md', '.private.md', 'absent.md', '.'])('the file %s is refused', async (file) => {
  expect(await use('start_debate', { ...BRIEF, files: [file] })).toMatchObject({
    failed: true,
    text: expect.stringContaining('is not a file within'),
  });
});
