// The first released formats, written by moot against a scripted model server. Never regenerate these: add new ones.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { verifyArchive, verifyTrail } from '../../client/audit/verify';
import { recordSchema } from '../../workflows/protocols/schemas';
import { newFolder, Place } from './places';

const FIXTURES = join(__dirname, '../fixtures/archive-v1');
const publicKey = [join(FIXTURES, 'signing.pub')];
const key = Buffer.from('moot test fixture, not a secret.').toString('base64');

function unpack(name: string, folder: string): string {
  writeFileSync(join(folder, name), gunzipSync(readFileSync(join(FIXTURES, `${name}.gz`))));
  return join(folder, name);
}

test('a version 1 export still verifies, quotes included', async () => {
  const verified = await verifyTrail(unpack('trail.jsonl', newFolder()), { publicKey });
  expect(verified).toMatchObject({ problems: [], entries: 178, citations: 39, scorings: 2 });
});

test('a version 1 archive, encrypted and signed, still opens, searches and verifies', async () => {
  const place = new Place();
  unpack('archive.db', place.home);
  const archive = await place.open({ key });
  expect(await verifyArchive(archive, { publicKey })).toMatchObject({ problems: [], debates: 1, purged: 1 });
  expect(await archive.list({ client: 'acme', text: 'churn' })).toMatchObject([{ id: 'northwind' }]);
  expect(recordSchema.parse(await archive.record('northwind'))).toMatchObject({
    status: 'completed',
    confidential: true,
    outcome: { golden: true },
  });
  expect((await archive.custody.context('acme')).facts).toEqual([{ name: 'ceiling', value: 'nine million quokkas' }]);
});
