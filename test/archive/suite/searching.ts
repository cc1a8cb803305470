import type { ListFilter } from '../../../archive/archive';
import { debate, failed, numbered, outcome, started } from '../debates';
import { newKey, type Place } from '../places';

const day = (n: number) => `2026-03-0${n}T12:00:00.000Z`;

export function searching(newPlace: () => Promise<Place>) {
  describe.each([
    ['plain', undefined],
    ['encrypted', newKey()],
  ])('%s', (_, key) => {
    async function filled() {
      const archive = await (await newPlace()).open({ key });
      await archive.append('a_1', debate('a_1', { client: 'acme', question: 'Should we acquire Northwind?' }, day(1)));
      await archive.append(
        'ab',
        debate('ab', { client: 'acme', question: 'Acquire the Zürich factories?' }, day(2), 'Lease.'),
      );
      await archive.append('Ac', debate('Ac', { client: 'zeta', question: 'Acquire Northwind? 買収すべきか' }, day(3)));
      await archive.append('d', numbered([started('d', { client: 'acme' }), failed], 0, day(4)));
      return archive;
    }

    test('lists newest first, by client, status, dates and words', async () => {
      const archive = await filled();
      await archive.addOutcome('ab', outcome({ note: 'The roof leaked.' }));
      const ids = async (filter: ListFilter) => (await archive.list(filter)).map(({ id }) => id).join(' ');
      expect(await ids({})).toBe('d Ac ab a_1');
      expect(await ids({ limit: 2, offset: 1 })).toBe('Ac ab');
      expect(await ids({ client: 'zeta' })).toBe('Ac');
      expect(await ids({ client: ['zeta', 'acme'], status: ['failed', 'running'] })).toBe('d');
      expect(await ids({ client: [] })).toBe('');
      expect(await ids({ since: day(2), until: new Date(day(3)) })).toBe('Ac ab');
      expect(await ids({ text: 'NORTHWIND earn-out' })).toBe('Ac a_1');
      expect(await ids({ text: 'zurich factory roof' })).toBe('ab');
      expect(await ids({ text: '買収' })).toBe('Ac');
      expect([await ids({ text: '%' }), await ids({ text: `north%' or 1=1 --` })]).toEqual(['', '']);
      await expect(ids({ since: 'soon' })).rejects.toThrow('since must be a date');
      await expect(ids({ limit: -1 })).rejects.toThrow('limit must be');
      expect(await archive.findIds('a', 5)).toEqual(['a_1', 'ab']);
      expect(await archive.findIds('a_', 5)).toEqual(['a_1']);
    });

    test("recalls the client's own completed debates, best match first", async () => {
      const archive = await filled();
      const ids = async (client: string, text: string) => (await archive.related(client, text, 5)).map(({ id }) => id);
      expect(await ids('acme', 'Acquire more of Northwind?')).toEqual(['a_1', 'ab']);
      expect(await ids('acme', 'Should we, at acme, hire the designer?')).toEqual([]);
      expect(await ids('ACME', 'Acquire Northwind?')).toEqual(['a_1', 'ab']);
      expect(await ids('acme2', 'Acquire Northwind?')).toEqual([]);
    });
  });
}
