import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { openArchive } from '../../archive/archive';
import { renderResult } from '../../client';
import { setFact } from '../../client/audit/context';
import { configFromObject } from '../../config/load';
import { rowsIn } from '../../sources/tool-result';
import { crm as crmServer } from '../support/crm-server';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const TOKEN = 'crm-0123456789abcdef';
const h = useHarness({
  CRM_TOKEN: TOKEN,
  CRM_REGION: 'north',
  MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
});
const crm = { command: ['node', require.resolve('../support/crm-server')], env: ['CRM_TOKEN'], seats: ['optimist'] };
const log = () => join(h.home, 'calls.log');
const called = () =>
  readFileSync(log(), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' ') as [string, string]);
const offeredTo = (seat: string) => h.requests('lookup', seat)[0]?.tools!.map(({ name }) => name);
beforeEach(() => rmSync(log(), { force: true }));

/** The optimist makes these calls, and it and the memo give this evidence. */
function calling(names: string[], evidence: object[] = [{ claim: 'It looks sound.', cites: [] }]): Script {
  return (request) => {
    const kind = kindOf(request);
    if (kind === 'grounding') return { json: { supported: true } };
    if (kind === 'lookup') {
      const isFirst = request.model === 'optimist' && !request.messages.some(({ role }) => role === 'tool');
      return isFirst ? { toolCalls: names.map((name) => ({ name, arguments: { name: 'Harbour' } })) } : 'Ready.';
    }
    if (kind === 'memo') return { json: { evidence: evidence.slice(0, 1), summary: 'Buy it.' } };
    return kind === 'position' && request.model === 'optimist' ? { json: { evidence } } : undefined;
  };
}

test('with no sources, a seat calls its allowed tools, the results are checked like documents, and a retry calls none again', async () => {
  h.workerConfig = { tools: { crm: { ...crm, allow: ['find_account', 'search'] } } };
  const script = calling(
    ['find_account', 'crm_search', 'delete_account'],
    [
      { claim: 'Harbour pays $412,000 a year.', cites: ['T1.1'] },
      { claim: 'Harbour pays $512,000 a year.', cites: ['T1.1'] },
      { claim: 'Churn fell to 4%.', source: 'crm_search', quote: 'Churn fell to 4% in 2026.' },
      { claim: 'It looks sound.', cites: [] },
    ],
  );
  const first = await h.run({
    depth: 'quick',
    script: (request) => (kindOf(request) === 'memo' ? { fault: 'refusal' } : script(request)),
  });
  expect(first.record.status).toBe('failed');
  h.models.script = script;
  await first.moot.retry(first.record.id);
  const record = await first.moot.watch(first.record.id);

  expect([record.status, called().map(([tool]) => tool)]).toEqual(['completed', ['find_account', 'search']]);
  expect([offeredTo('optimist'), offeredTo('risk_officer')]).toEqual([
    ['calculate', 'find_account', 'crm_search'],
    undefined,
  ]);
  expect(record.lookups).toMatchObject([
    { server: 'crm', tool: 'find_account', arguments: { name: 'Harbour' }, result: 'T1', at: expect.any(String) },
    { tool: 'crm_search' },
    { rows: [], note: expect.stringContaining('no such tool') },
  ]);
  const verdicts = (seat: string) => record.citations.filter((one) => one.seat === seat).map(({ verdict }) => verdict);
  expect(verdicts('optimist')).toEqual(['verified', 'unsupported', 'verified', 'unchecked']);
  expect(new Set(verdicts('risk_officer'))).toEqual(new Set(['unchecked']));

  const { text } = h.requests('position', 'optimist')[0]!;
  expect([text.match(/<\/result>/g)!.length, text.match(/\[T1\.1\]/g)!.length]).toEqual([3, 1]);
  expect(renderResult(record)).toMatch(
    /find\\?_account `Harbour` \(crm, [\d: -]+ UTC\) gave “name: Harbour \\?\| arr\\?_usd: 412000/,
  );
  expect(renderResult(record)).not.toContain('nothing was verified');
  expect(await first.moot.verify()).toMatchObject({ ok: true });
});

test('a server that hangs, dies, floods or cannot start costs that lookup, and is stopped', async () => {
  const allow = ['hang', 'die', 'flood', 'chatter', 'long', 'find_account'];
  h.workerConfig = {
    tools: {
      stuck: { ...crm, allow: ['hang'], timeout: '8s' },
      crm: { ...crm, allow: [...allow.slice(1), 'find_acount'] },
      gone: { command: ['no-such-program'], allow: ['news'] },
    },
  };
  const { record } = await h.run({ depth: 'quick', script: calling(allow), config: { reading: { lookups: 6 } } });

  expect([record.status, record.absent]).toEqual(['completed', []]);
  expect(record.warnings.filter((warning) => /server/.test(warning))).toEqual([
    'A tool was not offered. The server crm has no tool "find_acount". Did you mean "find_account"?',
    'A tool was not offered. The server gone could not be started: no-such-program was not found.',
    'A lookup with hang failed. The server stuck did not answer within 8 s.',
    'A lookup with die failed. The server crm ended (code 3): Error: no database for [key].',
    'A lookup with flood failed. The server crm sent over 5 MB.',
    'A lookup with chatter failed. The server crm sent over 2000 messages or lines.',
  ]);
  expect(record.lookups.slice(4)).toMatchObject([
    { note: expect.stringContaining('Only the first') },
    { rows: [expect.stringContaining('412000')] },
  ]);
  const isGone = (pid: string) => {
    try {
      return !process.kill(Number(pid), 0);
    } catch {
      return true;
    }
  };
  await until(
    () =>
      called()
        .slice(0, 4)
        .every(([, pid]) => isGone(pid)),
    'the failed servers to end',
  );
});

test('a confidential debate gets only trusted tools: one over HTTP with its key, and the reference server with only its variables', async () => {
  const seen: unknown[] = [];
  const http = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await crmServer((tool: string) => seen.push([tool, request.headers.authorization])).connect(transport);
    await transport.handleRequest(request, response);
  });
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const command = ['node', require.resolve('@modelcontextprotocol/server-everything/dist/index.js')];
  h.workerConfig = {
    tools: {
      web: { ...crm, allow: ['long'] },
      crm: { url, api_key_env: 'CRM_TOKEN', allow: ['find_account', 'flood'], trusted: true },
      everything: { command, env: ['CRM_TOKEN', 'CRM_REGION'], allow: ['get-env', 'get-sum'], trusted: true },
    },
  };
  const moot = await h.connect({ seats: { default: 'c/any', optimist: 'c/optimist' } });
  const archive = await openArchive({ home: h.home, env: h.env });
  await setFact(archive, 'acme', 'ceiling', '9 million');
  h.models.script = calling(['long', 'flood', 'find_account', 'get-env']);
  const record = await moot
    .run({ brief: { ...BRIEF, client: 'acme' }, depth: 'quick' })
    .finally(() => http.close().closeAllConnections());

  expect(offeredTo('optimist')).toEqual(['search', 'read', 'calculate', 'find_account', 'flood', 'get-env', 'get-sum']);
  expect(record.warnings.join('\n')).toMatch(/web were not offered[^]*crm sent over 5 MB/);
  expect(seen).toEqual(['flood', 'find_account'].map((tool) => [tool, `Bearer ${TOKEN}`]));
  expect(record.lookups.map(({ rows }) => rows.length > 0)).toEqual([false, false, true, true]);
  const variables = record.lookups[3]!.rows.join('; ');
  expect(new Set(variables.match(/\b[A-Z_]+(?=: )/g))).toEqual(new Set(['PATH', 'CRM_TOKEN', 'CRM_REGION']));
  expect(variables).toContain('CRM_TOKEN: [key] | CRM_REGION: north');
  const payloads = JSON.stringify(await archive.events(record.id).finally(() => archive.close()));
  expect(payloads).toContain('412000');
  expect([TOKEN, url].filter((secret) => (payloads + h.logs.join('')).includes(secret))).toEqual([]);
});

test.each([
  [
    '{"account":"Acme","id":12345678901234567890,"deals":[{"won":1.10},{"won":null,"tags":["a","b"]}]}',
    [
      'account: Acme | id: 12345678901234567890',
      'account: Acme | id: 12345678901234567890 | deals: won: 1.10',
      'account: Acme | id: 12345678901234567890 | deals: won: empty | tags: a, b',
    ],
  ],
  ['[["Acme",5],["Bolt",6]]', ['Acme, 5', 'Bolt, 6']],
  [
    'Acme Inc. grew. Bolt fell.\n\n| Name | ARR |\n|---|--:|\n| Acme | 5 |',
    ['Acme Inc. grew.', 'Bolt fell.', 'Name: Acme | ARR: 5'],
  ],
])('the result %j is cut into rows that make sense alone', (text, rows) => {
  expect([...rowsIn(text)]).toEqual(rows);
});

test.each([
  [{ allow: ['a'] }, /either command/],
  [{ command: ['node crm.js'], allow: ['a'] }, /no shell/],
  [{ command: ['node'] }, /allow/],
  [{ command: ['node'], allow: ['a'], seats: ['optimst'] }, /optimist/],
  [{ url: 'https://me:pw@crm.example', allow: ['a'] }, /password/],
])('the entry %j is refused', (entry, message) => {
  expect(() => configFromObject({ tools: { crm: entry } }, { baseDir: '/', env: {} })).toThrow(message);
});
