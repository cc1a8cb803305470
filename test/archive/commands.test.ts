import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandsIn } from './command-line';
import { failed, numbered, REPORT, reviewedDebate, started } from './debates';
import { filesHolding, newKey, Place } from './places';

async function project(key?: string) {
  const place = new Place();
  const commands = await commandsIn(place, { MOOT_ENCRYPTION_KEY: key });
  const fill = async (config = {}) => {
    const archive = await place.open({ key, ...config });
    await archive.putSnapshots([REPORT.snapshot]);
    await archive.append('deal-1', reviewedDebate('deal-1', { client: 'acme', options: ['Buy', 'Walk away'] }));
    return archive;
  };
  return { place, fill, ...commands };
}

test('a signed export verifies with the public key alone, and fails once it is edited', async () => {
  const { fill, cwd, moot, json } = await project(newKey());
  const { private_key, public_key } = await json('audit', 'keygen');
  expect(statSync(private_key).mode & 0o777).toBe(0o600);
  expect(await moot('audit', 'keygen')).toMatchObject({ code: 2, err: expect.stringContaining('never overwritten') });
  writeFileSync(join(cwd, 'moot.yaml'), 'archive: { signing_key: moot-signing.pem }');
  await fill({ signing_key: private_key });

  expect(await json('audit', 'export', 'deal', '-o', 'trail.jsonl')).toMatchObject({
    id: 'deal-1',
    sealed: true,
    signed: true,
  });
  const trail = join(cwd, 'trail.jsonl');
  expect(statSync(trail).mode & 0o777).toBe(0o600);
  expect(await json('audit', 'verify', '--public-key', public_key)).toMatchObject({ ok: true, citations: 2 });

  const auditor = await commandsIn(new Place(), {});
  expect(await auditor.moot('audit', 'verify', trail, '--public-key', public_key)).toMatchObject({
    code: 0,
    out: expect.stringMatching(/^Verified/),
  });
  expect(readdirSync(auditor.env.MOOT_HOME!)).toEqual([]);
  writeFileSync(trail, readFileSync(trail, 'utf8').replace('"counsel"', '"nobody"'));
  expect(await auditor.moot('audit', 'verify', trail)).toMatchObject({
    code: 1,
    out: expect.stringContaining('line 9: it has been changed'),
  });
  expect(await auditor.moot('audit', 'verify', 'absent.jsonl')).toMatchObject({
    code: 2,
    err: expect.stringContaining('Cannot read absent.jsonl'),
  });
});

test('an export replaces an earlier export and no other file', async () => {
  const { fill, cwd, moot } = await project();
  await fill();
  writeFileSync(join(cwd, 'notes.txt'), 'mine');
  expect(await moot('audit', 'export', 'last', '-o', 'notes.txt')).toMatchObject({ code: 2 });
  expect(readFileSync(join(cwd, 'notes.txt'), 'utf8')).toBe('mine');
  expect(await moot('audit', 'export', 'last', '-o', 'notes.txt', '--force')).toMatchObject({ code: 0 });
  expect(await moot('audit', 'export', 'last', '-o', 'notes.txt')).toMatchObject({ code: 0 });
  expect((await moot('audit', 'verify', 'notes.txt')).out).toContain('Not signed');
  expect((await moot('audit', 'export', 'last', '-o', '-')).out).toMatch(/^{"format":"moot-audit"/);
  expect(await moot('audit', 'export', 'last', '-o', 'no/such/folder')).toMatchObject({ code: 2 });
  expect(readdirSync(cwd)).toEqual(['notes.txt']);
});

(existsSync('/dev/full') ? test : test.skip)('an export to a full disk blames the file, not the archive', async () => {
  const { fill, moot } = await project();
  await fill();
  expect((await moot('audit', 'export', 'last', '-o', '/dev/full')).err).toMatch(/^Cannot write \/dev\/full: ENOSPC/);
});

test('an outcome joins the record, and can make a completed debate a golden', async () => {
  const { fill, moot, json } = await project();
  const archive = await fill();
  await archive.append('lost', numbered([started('lost'), failed]));
  await json(
    'outcome',
    'deal',
    '--result',
    'bad',
    '--missed',
    'churn',
    '--foreseen',
    'cost',
    '--right-option',
    'walk AWAY',
    '--golden',
  );
  const risks = [
    { kind: 'cost', foreseen: true },
    { kind: 'churn', foreseen: false },
  ];
  expect((await archive.record('deal-1'))?.outcome).toMatchObject({
    result: 'bad',
    risks,
    right_option: 'Walk away',
    golden: true,
  });
  expect(await moot('outcome', 'deal', '--result', 'good', '--right-option', 'wait')).toMatchObject({
    code: 2,
    err: expect.stringContaining('Buy; Walk away'),
  });
  expect(await moot('outcome', 'lost', '--result', 'good', '--golden')).toMatchObject({ code: 2 });
});

test('context is stored encrypted, and values are shown only when asked for', async () => {
  const { place, cwd, moot, json } = await project(newKey());
  writeFileSync(join(cwd, 'board.md'), 'The wombat plan is secret.');
  await json('context', 'set', 'acme', 'ceiling', 'nine wombats');
  const listing = { client: 'acme', facts: [{ name: 'ceiling' }], files: [{ name: 'board.md', pages: 1 }] };
  expect(await json('context', 'add', 'acme', 'board.md')).toEqual(listing);
  expect(await json('context', 'list')).toEqual([listing]);
  expect((await moot('context', 'list', 'acme', '--reveal')).out).toContain('nine wombats');
  expect(filesHolding(place.home, 'wombat')).toEqual([]);
  expect(await moot('context', 'remove', 'acme')).toMatchObject({ code: 2 });
  expect(await json('context', 'remove', 'acme', 'ceiling')).toEqual({ ...listing, facts: [] });

  const plain = await project();
  expect(await plain.moot('context', 'set', 'acme', 'a', 'b')).toMatchObject({
    code: 2,
    err: expect.stringContaining('set MOOT_ENCRYPTION_KEY'),
  });
});

test('rotate-key takes the new key from the environment', async () => {
  const { place, fill, env, moot } = await project(newKey());
  await fill();
  expect(await moot('audit', 'rotate-key')).toMatchObject({
    code: 2,
    err: expect.stringContaining('MOOT_NEW_ENCRYPTION_KEY'),
  });
  env.MOOT_NEW_ENCRYPTION_KEY = newKey();
  expect(await moot('audit', 'rotate-key')).toMatchObject({ code: 0 });
  expect(await moot('audit', 'verify')).toMatchObject({ code: 2, err: expect.stringContaining('not the key') });
  expect(await (await place.open({ key: env.MOOT_NEW_ENCRYPTION_KEY })).record('deal-1')).toBeDefined();
});

test('a purge respects retention and holds, and a dry run changes nothing', async () => {
  const { fill, cwd, moot, json } = await project();
  const archive = await fill();
  writeFileSync(join(cwd, 'moot.yaml'), 'archive: { retention: 100y }');
  expect(await moot('audit', 'purge', 'deal')).toMatchObject({
    code: 2,
    err: expect.stringContaining('must be kept until'),
  });
  expect(await moot('audit', 'purge', 'deal', '--force')).toMatchObject({
    code: 2,
    err: expect.stringContaining('say why'),
  });
  expect(await moot('audit', 'purge')).toMatchObject({ code: 2 });

  writeFileSync(join(cwd, 'moot.yaml'), 'archive: { retention: 1s }');
  expect(await json('audit', 'purge', '--expired', '--dry-run')).toMatchObject({ purged: ['deal-1'], dry_run: true });
  await json('audit', 'hold', '--client', 'acme', '--reason', 'inquiry', '--by', 'counsel');
  expect((await moot('audit', 'holds')).out).toMatch(/client acme .* counsel +inquiry/);
  expect(await json('audit', 'purge', '--expired')).toMatchObject({ purged: [], held: ['deal-1'] });
  await json('audit', 'release', '--client', 'acme', '--reason', 'closed');
  expect(await json('audit', 'holds')).toEqual([]);
  expect(await archive.record('deal-1')).toBeDefined();
});
