import { debate, numbered, resumed, source, started } from '../debates';
import { who, type Place } from '../places';

const yearsAgo = (years: number) => new Date(Date.now() - years * 366 * 86_400_000).toISOString();
const early = { ...who, early: true };

export function retention(newPlace: () => Promise<Place>) {
  test("a debate expires after its client's retention, or seven years", async () => {
    const archive = await (
      await newPlace()
    ).open({ clients: { brief: { retention: '1y' }, long: { retention: '10y' } } });
    const ages = { old: ['acme', 8], young: ['constructor', 6], short: ['brief', 2], kept: ['long', 8] } as const;
    for (const [id, [client, age]] of Object.entries(ages))
      await archive.append(id, debate(id, { client }, yearsAgo(age)));
    await archive.append('open', numbered([started('open')], 0, yearsAgo(9)));
    expect((await archive.custody.expired()).map(({ id }) => id)).toEqual(['old', 'short']);
    await expect(archive.custody.purge('kept', who)).rejects.toThrow('must be kept until');
    await expect(archive.custody.purge('open', early)).rejects.toThrow('has not ended');
    await archive.custody.purge('old', who);
    expect((await archive.custody.expired()).map(({ id }) => id)).toEqual(['short']);
  });

  test('a hold on a debate or on its client stops a purge until it is released', async () => {
    const archive = await (await newPlace()).open();
    const { custody } = archive;
    await custody.hold({ client: 'acme' }, who);
    await archive.append('a', debate('a', { client: 'acme' }, yearsAgo(8)));
    await custody.hold({ debate: 'a' }, who);
    expect(await custody.holds()).toMatchObject([{ client: 'acme', ...who }, { debate: 'a' }]);
    await custody.release({ debate: 'a' }, who);
    await expect(custody.purge('a', early)).rejects.toThrow('legal hold on client acme');
    expect(await custody.expired()).toMatchObject([{ id: 'a', hold: { client: 'acme' } }]);
    await custody.release({ client: 'acme' }, who);
    await expect(custody.release({ client: 'acme' }, who)).rejects.toThrow('there is no hold');
    await expect(custody.hold({ debate: 'b' }, who)).rejects.toThrow('no debate b');
    await custody.purge('a', who);
    expect(await custody.verify({})).toMatchObject({ ok: true, purged: 1 });
  });

  test('a purge leaves a record and the ID, and takes the snapshots that nothing else uses', async () => {
    const archive = await (await newPlace()).open();
    const [own, shared] = [source('own.txt', 'Only one debate reads this.'), source('shared.txt', 'Both read this.')];
    await archive.putSnapshots([own.snapshot, shared.snapshot]);
    await archive.append('gone', debate('gone', { sources: [own.ref, shared.ref] }));
    await archive.append('stays', debate('stays', { sources: [shared.ref] }));
    expect(await archive.custody.purge('gone', early)).toBe(1);
    await archive.custody.erase();

    expect([await archive.snapshot(own.ref.hash), await archive.snapshot(shared.ref.hash)]).toEqual([
      undefined,
      shared.snapshot,
    ]);
    expect([await archive.record('gone'), await archive.findIds('g', 5)]).toEqual([undefined, []]);
    expect(await archive.list()).toMatchObject([{ id: 'stays' }]);
    expect(await archive.head('gone')).toMatchObject({ purged: true });
    await expect(archive.append('gone', numbered([resumed()], 4))).rejects.toThrow('was purged');
    expect(await archive.custody.purges()).toMatchObject([{ id: 'gone', entries: 5, ...who }]);
    expect(await archive.custody.leftHistories()).toEqual([{ id: 'gone', run_ids: ['run-of-gone'], asks: [] }]);
    await archive.custody.markHistoryDeleted('gone');
    expect(await archive.custody.leftHistories()).toEqual([]);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, debates: 1, purged: 1 });
  });

  test('a snapshot that no debate came to use goes when it is old', async () => {
    const place = await newPlace();
    const archive = await place.open();
    const [used, stray, fresh] = [source('a', 'used'), source('b', 'stray'), source('c', 'fresh')];
    await archive.putSnapshots([used.snapshot, stray.snapshot]);
    await archive.append('a', debate('a', { sources: [used.ref] }));
    await place.tamper(`update snapshots set stored_at = '${yearsAgo(8)}'`);
    await archive.putSnapshots([fresh.snapshot]);
    expect(await archive.custody.purgeUnusedSnapshots()).toBe(1);
    expect(await archive.snapshot(stray.ref.hash)).toBeUndefined();
  });
}
