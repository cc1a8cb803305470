import { foldRecord } from '../../../domain/debate/fold';
import {
  called,
  completed,
  debate,
  failed,
  numbered,
  outcome,
  resumed,
  reviewOpened,
  source,
  started,
} from '../debates';
import type { Place } from '../places';

export function storing(newPlace: () => Promise<Place>) {
  test('gives back the events, and their fold as the record', async () => {
    const archive = await (await newPlace()).open();
    const events = debate('a');
    await archive.append('a', events);
    expect(await archive.events('a')).toEqual(events);
    expect(await archive.events('a', { from: 2 })).toEqual(events.slice(2));
    expect(await archive.record('a')).toEqual(foldRecord(events));
    expect(await archive.head('a')).toEqual({
      next_seq: 4,
      status: 'completed',
      run_id: 'run-of-a',
      hash: expect.stringMatching(/^\w{64}$/),
    });
    expect([await archive.head('b'), await archive.record('b\0'), await archive.events('b')]).toEqual([
      undefined,
      undefined,
      [],
    ]);
  });

  test('skips what it has, and refuses a gap or another run without storing any of it', async () => {
    const archive = await (await newPlace()).open();
    const events = debate('a');
    await expect(archive.append('a', events.slice(1))).rejects.toThrow('needs event 0 next, not event 1');
    await archive.append('a', events.slice(0, 1));
    await expect(archive.append('a', [events[1]!, events[3]!])).rejects.toThrow('needs event 2 next');
    await expect(archive.append('a', numbered([started('a', {}, 'other'), failed]))).rejects.toThrow('another debate');
    expect(await archive.events('a')).toHaveLength(1);
    await archive.append('a', events);
    await archive.append('a', events);
    expect(await archive.events('a')).toEqual(events);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, entries: 5 });
  });

  test('follows a debate through a review, a failure, a retry and two outcomes', async () => {
    const archive = await (await newPlace()).open();
    await archive.append('a', numbered([started('a'), reviewOpened()]));
    expect(await archive.head('a')).toMatchObject({ status: 'waiting_for_review' });
    await expect(archive.addOutcome('a', outcome())).rejects.toThrow('has not ended');
    await archive.append('a', numbered([failed, resumed()], 2));
    expect(await archive.head('a')).toEqual({
      next_seq: 4,
      status: 'running',
      run_id: 'run-2',
      hash: expect.any(String),
    });
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, open: 1 });
    await archive.append('a', numbered([completed], 4));
    await archive.addOutcome('a', outcome());
    await archive.addOutcome('a', outcome({ result: 'bad', golden: true }));
    expect(await archive.record('a')).toMatchObject({ status: 'completed', outcome: { result: 'bad' } });
    expect(await archive.list({ golden: true })).toHaveLength(1);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, open: 0, entries: 11 });
  });

  test('keeps NULs and lone surrogates', async () => {
    const archive = await (await newPlace()).open();
    const odd = 'a\0b \ud800 c\udfff';
    const { ref, snapshot } = source(odd, odd);
    const events = debate('a', { question: odd, client: odd, sources: [ref] }, undefined, odd);
    await archive.putSnapshots([snapshot]);
    await archive.append('a', events);
    expect(await archive.snapshot(ref.hash)).toEqual(snapshot);
    expect(await archive.events('a')).toEqual(events);
    expect(await archive.list({ client: odd, text: odd })).toMatchObject([{ client: odd, question: odd }]);
    expect(await archive.list({ client: odd.toWellFormed() })).toEqual([]);
    expect(await archive.custody.verify({})).toMatchObject({ ok: true });
  });

  test('refuses a snapshot that does not match its hash', async () => {
    const archive = await (await newPlace()).open();
    await expect(archive.putSnapshots([{ ...source('a', 'one').snapshot, text: 'two' }])).rejects.toThrow('its hash');
  });

  test('stores each event once when several writers migrate and append at the same time', async () => {
    const place = await newPlace();
    const archives = await Promise.all([place.open(), place.open(), place.open()]);
    const { ref, snapshot } = source('shared.txt', 'Shared by all.');
    const write = async (archive: (typeof archives)[0], id: string) => {
      await archive.putSnapshots([snapshot]);
      for (const event of debate(id, { sources: [ref] })) await archive.append(id, [event]);
    };
    await Promise.all(archives.flatMap((archive) => [...'abcdefghij'].map((id) => write(archive, id))));
    expect(await archives[0].custody.verify({})).toMatchObject({ ok: true, debates: 10, entries: 50 });
  });

  test('reads a trail of several pages', async () => {
    const archive = await (await newPlace()).open();
    await archive.append('a', numbered([started('a'), ...Array(297).fill(called('p', 'r')), completed]));
    expect(await archive.custody.verify({})).toMatchObject({ ok: true, entries: 300 });
  });

  test('leaves the archive of a newer moot alone', async () => {
    const place = await newPlace();
    await place.open();
    await place.sql('insert into migrations values (99)');
    await expect(place.open()).rejects.toThrow('written by a newer moot');
  });
}
