import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { version } from '../../package.json';
import { collectSurface, missingNames, SURFACES, type Surface } from './surface';

const releases = readdirSync(SURFACES).map((file) => basename(file, '.json'));
let today: Surface;

beforeAll(async () => {
  today = await collectSurface(join(__dirname, '../..'));
});

describe.each(releases)('this build keeps what %s released', (release) => {
  const released: Surface = JSON.parse(readFileSync(join(SURFACES, `${release}.json`), 'utf8'));

  test.each(Object.keys(released))('%s', (kind) => {
    expect(released[kind]).not.toEqual([]);
    expect(missingNames(released[kind]!, today[kind] ?? [])).toEqual([]);
  });
});

test("this version's surface is recorded", () => {
  expect(releases).toContain(version);
});

test.each([
  ['a key and a value are added', ['mode', 'mode=flag', 'mode=wait', 'mode=ask', 'gap'], []],
  ['the key takes any value', ['mode'], []],
  ['a value is removed', ['mode', 'mode=flag'], ['mode=wait']],
  ['the key is renamed', ['style', 'style=flag', 'style=wait'], ['mode']],
])('what is missing when %s', (_, names, missing) => {
  expect(missingNames(['mode', 'mode=flag', 'mode=wait'], names)).toEqual(missing);
});
