import { debate, failed, numbered, outcome, REPORT, reviewedDebate, started } from '../debates';
import { newKey, newSigningKey, who, type Place } from '../places';

const drop = (id: string) => `delete from entries where debate_id = '${id}'; delete from debates where id = '${id}';`;

export function tampering(newPlace: () => Promise<Place>) {
  async function filled(options = {}) {
    const place = await newPlace();
    const archive = await place.open(options);
    await archive.putSnapshots([REPORT.snapshot]);
    await archive.append('a', reviewedDebate('a', { client: 'acme' }));
    await archive.addOutcome('a', outcome());
    await archive.append('b', debate('b'));
    return { place, archive };
  }

  test('the database refuses every change to what is stored', async () => {
    const { place, archive } = await filled();
    const changes = [
      `update entries set body = '{}' where n = 1`,
      'delete from entries where n = 3',
      `update ledger set type = 'purged'`,
      'delete from ledger',
      'delete from debates',
      'update debates set purged = 1',
      `update debates set status = 'failed'`,
      `update debates set client = 'zeta', length = length + 1`,
      `update snapshots set body = '{}'`,
      'delete from snapshots',
      'delete from snapshot_uses',
      place.url ? 'truncate entries' : `replace into entries values ('a', 1, 1, 'h', '{}')`,
    ];
    for (const change of changes)
      await expect(place.sql(change)).rejects.toMatchObject({ message: expect.stringContaining('append-only') });
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, debates: 2 });
  });

  test.each([
    ['an edited entry', `update entries set body = replace(body, 'counsel', 'nobody')`, 'has been changed'],
    ['a dropped entry', `delete from entries where debate_id = 'a' and n = 2`, 'dropped'],
    [
      'an outcome cut off with its seal',
      `delete from entries where debate_id = 'a' and n > 8`,
      'not those in the ledger',
    ],
    ['a deleted debate', drop('a'), 'no record of a purge'],
    ['a debate deleted from the ledger too', `${drop('a')} delete from ledger where debate_id = 'a'`, 'dropped'],
    ['a debate hidden as purged', `update debates set purged = 2 where id = 'a'`, 'whether it was purged'],
    ['a debate moved to another client', `update debates set client = 'zeta'`, 'start of the trail'],
    ['a changed status', `update debates set status = 'failed'`, 'end of the trail'],
    ['an edited snapshot', `update snapshots set body = replace(body, 'doubled', 'halved')`, 'snapshot'],
    ['a deleted snapshot', 'delete from snapshots', 'is missing'],
  ])('verify finds %s', async (_, change, problem) => {
    const { place, archive } = await filled();
    await place.tamper(change);
    const { ok, problems } = await archive.custody.verify({});
    expect(ok).toBe(false);
    expect(problems[0]?.problem).toContain(problem);
  });

  test('a changed debate is neither shown nor exported', async () => {
    const { place, archive } = await filled();
    await place.tamper(`update entries set body = replace(body, 'counsel', 'nobody')`);
    await expect(archive.record('a')).rejects.toThrow('entry 6 of a has been changed');
    await expect(archive.custody.export('a', async () => undefined)).rejects.toThrow('is damaged');
  });

  test('verify finds changed ciphertext', async () => {
    const { place, archive } = await filled({ key: newKey() });
    await place.tamper(
      `update entries set body = (select body from entries where debate_id = 'b' and n = 1) where debate_id = 'a' and n = 1`,
    );
    expect((await archive.custody.verify({})).problems[0]).toMatchObject({ debate: 'a', where: 'entry 1' });
  });

  test('only a head kept elsewhere shows that the newest debate was taken out whole', async () => {
    const { place, archive } = await filled();
    const head = (await archive.custody.verify({})).head!;
    await archive.append('c', debate('c'));
    expect(await archive.custody.verify({ head })).toMatchObject({ ok: true });
    await place.tamper(`${drop('b')} ${drop('c')} delete from ledger where debate_id in ('b', 'c')`);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true });
    expect(await archive.custody.verify({ head })).toMatchObject({ ok: false });
  });

  test('a public key accepts only what it signed', async () => {
    const { signing_key, publicKeys } = newSigningKey();
    const { place, archive } = await filled({ signing_key });
    expect(await archive.custody.verify({ publicKeys })).toMatchObject({ ok: true, signed_by: publicKeys });
    expect(await archive.custody.verify(newSigningKey())).toMatchObject({ ok: false });

    const keyless = await place.open();
    await expect(keyless.addOutcome('a', outcome())).rejects.toThrow('set archive.signing_key');
    await expect(keyless.custody.purge('a', { ...who, early: true })).rejects.toThrow('set archive.signing_key');
    await keyless.append('c', debate('c'));
    expect((await archive.custody.verify({ publicKeys })).problems[0]).toMatchObject({
      debate: 'c',
      problem: 'it is not signed',
    });
  });

  test('a debate that named a snapshot which never existed still verifies', async () => {
    const archive = await (await newPlace()).open();
    await archive.append('a', numbered([started('a', { sources: [REPORT.ref] }), failed]));
    expect(await archive.custody.verify({})).toMatchObject({ ok: true });
  });
}
