import { defaultPayloadConverter } from '@temporalio/common';
import { openArchive } from '../../../archive/archive';
import { keylessCodec } from '../../../archive/crypto/codec';
import { archiveConfigSchema } from '../../../domain/config/config';
import { query, type Postgres } from '../../support/postgres';
import { debate, outcome, source } from '../debates';
import { filesHolding, newKey, who, type Place } from '../places';

const payload = defaultPayloadConverter.toPayload({ secret: 'quokka' });

export function confidentiality(newPlace: () => Promise<Place>, server: () => Postgres | undefined) {
  const key = newKey();

  test.each([
    ['without a key, a planted secret is in the files', 'wombatplain', undefined],
    ['with a key, it is in none', 'wombathidden', key],
  ])('%s', async (_, secret, key) => {
    const place = await newPlace();
    const archive = await place.open({ key });
    const { ref, snapshot } = source(`${secret}.txt`, `About ${secret}.`);
    await archive.putSnapshots([snapshot]);
    await archive.append(
      'a',
      debate('a', { question: `${secret}?`, client: secret, sources: [ref] }, undefined, secret),
    );
    await archive.addOutcome('a', outcome({ note: secret }));
    await archive.custody.hold({ client: secret }, { by: secret, reason: secret });
    if (key) await archive.custody.changeContext(secret, { facts: [{ name: secret, value: secret }] });
    if (place.url) await query(place.url, 'checkpoint');
    // Its hash would let a guess at a snapshot be confirmed.
    for (const text of [secret, ref.hash])
      expect(filesHolding(server()?.folder ?? place.home, text).length > 0).toBe(!key);
    expect(await archive.list({ text: secret })).toMatchObject([{ client: secret }]);
  });

  test('spellings are one client, but those that release 0.1.0 gave different contexts wait for a merge', async () => {
    const place = await newPlace();
    const archive = await place.open({ key });
    const spellings = ['Acme Ltd', 'acme  ltd', 'Acme Ltd II'];
    for (const [index, client] of spellings.entries())
      await archive.append(`d${index}`, debate(`d${index}`, { client }));
    const found = async (client: string) => (await archive.list({ client })).map((row) => row.client).sort();
    expect(await found('ACME LTD')).toEqual(spellings.slice(0, 2));
    await archive.custody.hold({ client: 'ACMELTD' }, who);
    await expect(archive.custody.checkPurge('d1', true)).rejects.toThrow('legal hold');
    await archive.custody.release({ client: 'Acme Ltd' }, who);
    expect(await archive.custody.holds()).toEqual([]);

    // With its spellings held apart, an archive stores contexts as that release did.
    const config = { ...archiveConfigSchema.parse({}), apart: spellings };
    const old = await openArchive({
      home: place.home,
      env: { MOOT_DATABASE_URL: place.url, MOOT_ENCRYPTION_KEY: key },
      config,
    });
    const fact = (name: string, value: string) => ({ name, value });
    await old.custody.changeContext('Acme Ltd', { facts: [fact('ceiling', '9'), fact('floor', '5')] });
    await old.custody.changeContext('acme  ltd', { facts: [fact('ceiling', '7')] });
    await old.close();
    expect(await found('Acme Ltd')).toEqual(['Acme Ltd']);
    await expect(archive.contextSources('ACME LTD')).rejects.toThrow('moot context merge');
    await expect(archive.custody.mergeContexts('Acme Ltd')).rejects.toThrow('differ on "ceiling"');

    await archive.custody.changeContext('Acme Ltd', { remove: ['ceiling'] });
    await archive.custody.mergeContexts('Acme Ltd');
    expect((await archive.custody.context('ACME LTD')).facts.map(({ value }) => value).sort()).toEqual(['5', '7']);
    expect((await archive.clients()).map(({ name }) => name)).toEqual(['Acme Ltd', 'Acme Ltd II']);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true });
  });

  test('a wrong, missing or malformed key is refused, and damages nothing', async () => {
    const place = await newPlace();
    await (await place.open({ key })).append('a', debate('a'));
    await expect(place.open()).rejects.toThrow('this archive is encrypted: set MOOT_ENCRYPTION_KEY');
    await expect(place.open({ key: newKey() })).rejects.toThrow('is not the key of this archive');
    await expect(place.open({ key: 'hunter2' })).rejects.toThrow('32 bytes in base64');
    expect(await (await place.open({ key })).custody.verify({})).toMatchObject({ ok: true, debates: 1 });
  });

  test('processes that start together agree on one data key', async () => {
    const place = await newPlace();
    const [one, two] = await Promise.all([place.open({ key }), place.open({ key })]);
    expect(await two.payloadCodec.decode(await one.payloadCodec.encode([payload]))).toMatchObject([
      { data: Buffer.from(payload.data!) },
    ]);
  });

  test('a key turned on over a plain archive covers what is written from then on', async () => {
    const place = await newPlace();
    const plain = await place.open();
    const { ref, snapshot } = source('a.txt', 'Stored before the key.');
    await plain.putSnapshots([snapshot]);
    await plain.append('old', debate('old', { client: 'acme', sources: [ref] }));
    await plain.append('half', debate('half', { client: 'acme' }).slice(0, 2));

    const archive = await place.open({ key });
    await archive.list();
    expect(await plain.list()).toHaveLength(2);
    await archive.append('half', debate('half', { client: 'acme' }));
    await archive.append('new', debate('new', { client: 'acme', sources: [ref] }));
    await expect(plain.append('leak', debate('leak'))).rejects.toThrow('this archive is encrypted');
    await expect(plain.contextSources('acme')).rejects.toThrow('this archive is encrypted');
    expect(await archive.list({ client: 'acme', text: 'northwind earn' })).toHaveLength(3);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, debates: 3, unencrypted: 2 });
    await archive.custody.purge('old', { ...who, early: true });
    expect(await archive.snapshot(ref.hash)).toEqual(snapshot);
  });

  test('rotation rewrites no entry, and old histories and running workers carry on', async () => {
    const place = await newPlace();
    const before = await place.open({ key });
    await before.append('a', debate('a'));
    const encoded = await before.payloadCodec.encode([payload]);
    const rows = await place.sql('select body from entries order by n');
    const next = newKey();
    await expect(before.custody.rotateKey(key, 'ops')).rejects.toThrow('the same');
    await before.custody.rotateKey(next, 'ops');

    expect(await place.sql('select body from entries order by n')).toEqual(rows);
    await expect(place.open({ key })).rejects.toThrow('is not the key');
    await before.append('b', debate('b'));
    const after = await place.open({ key: next });
    const [decoded] = await after.payloadCodec.decode(encoded);
    expect(defaultPayloadConverter.fromPayload(decoded!)).toEqual({ secret: 'quokka' });
    expect(await after.custody.verify({})).toMatchObject({ ok: true, debates: 2 });
  });

  test('the codec hides payloads, lets plain ones in, and explains those that it cannot read', async () => {
    const codec = (await (await newPlace()).open({ key })).payloadCodec;
    const stranger = (await (await newPlace()).open({ key })).payloadCodec;
    const encoded = await codec.encode([payload]);
    expect(Buffer.from(encoded[0]!.data!).includes('quokka')).toBe(false);
    expect((await codec.decode([...encoded, payload]))[1]).toBe(payload);
    expect(await keylessCodec.decode([payload])).toEqual([payload]);
    await expect(keylessCodec.decode(encoded)).rejects.toThrow('set MOOT_ENCRYPTION_KEY');
    await expect(stranger.decode(encoded)).rejects.toThrow('encrypted for another archive');
  });

  test("a client's context is its own, and a debate keeps the version that it saw", async () => {
    const archive = await (await newPlace()).open({ key });
    const file = source('deal.txt', 'The board is split.');
    await archive.custody.changeContext('acme', { facts: [{ name: 'ceiling', value: '$9M' }], files: [file] });
    const sources = await archive.contextSources('acme');
    expect(sources).toMatchObject([
      { origin: 'context', pinned: true },
      { origin: 'context', name: 'deal.txt' },
    ]);
    expect(await archive.contextSources('zeta')).toEqual([]);
    await archive.append('a', debate('a', { client: 'acme', sources }));

    await archive.custody.changeContext('acme', { facts: [{ name: 'ceiling', value: '$8M' }] });
    const [facts] = await archive.contextSources('acme');
    expect(await archive.snapshot(facts!.hash)).toMatchObject({ text: 'ceiling: $8M' });
    expect(await archive.snapshot(sources[0]!.hash)).toMatchObject({ text: 'ceiling: $9M' });
    expect(await archive.custody.purge('a', { ...who, early: true })).toBe(1);
    expect(await archive.snapshot(file.ref.hash)).toEqual(file.snapshot);

    await expect(archive.custody.changeContext('acme', { remove: ['floor'] })).rejects.toThrow('no fact or file');
    await archive.custody.changeContext('acme', { remove: 'all' });
    expect([await archive.custody.contexts(), await archive.snapshot(file.ref.hash)]).toEqual([[], undefined]);
  });

  test('a context needs a key', async () => {
    const { custody } = await (await newPlace()).open();
    await expect(custody.changeContext('acme', { facts: [{ name: 'a', value: 'b' }] })).rejects.toThrow(
      'set MOOT_ENCRYPTION_KEY',
    );
  });
}
