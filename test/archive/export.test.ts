import fc from 'fast-check';
import { endLine } from '../../archive/export';
import { verifyExport } from '../../archive/verify/file';
import type { VerifyOptions } from '../../archive/verify/report';
import { createInspector } from '../../client/audit/findings';
import type { DebateEvent, EventBody } from '../../domain/debate/events';
import {
  cited,
  completed,
  failed,
  numbered,
  outcome,
  REPORT,
  resumed,
  reviewClosed,
  reviewedDebate,
  reviewOpened,
  source,
  splitScores,
  started,
} from './debates';
import { newKey, newSigningKey, Place } from './places';
import { sha256 } from '../../disk/sha256';

const LATE = source('late.txt', 'A reviewer added this note about the lease.');
const QUOTE = 'Churn among large customers doubled';

async function exported(events: DebateEvent[], options = {}, withOutcome = false): Promise<string[]> {
  const archive = await new Place().open(options);
  await archive.putSnapshots([REPORT.snapshot, LATE.snapshot]);
  await archive.append('a', events);
  if (withOutcome) await archive.addOutcome('a', outcome());
  let text = '';
  await archive.custody.export('a', async (part) => (text += part));
  return text.trimEnd().split('\n');
}

const bytesOf = (lines: string[]) => Buffer.from(lines.map((line) => `${line}\n`).join(''));
const verify = (lines: string[], options: VerifyOptions = {}) =>
  verifyExport([bytesOf(lines)], { createInspector, ...options });

/** What a forger with no key can do: mend the end line, and with `rechain` every hash too. */
function forge(lines: string[], rechain = false): string[] {
  let [n, prev] = [0, '0'.repeat(64)];
  const body = lines.slice(0, -1).map((line) => {
    const { hash, signature, ...entry } = JSON.parse(line);
    if (entry.format) return JSON.stringify({ ...entry, signed: false });
    if (!hash || !rechain) return line;
    const linked = { ...entry, n: n++, prev };
    return JSON.stringify({ ...linked, hash: (prev = sha256(JSON.stringify(linked))) });
  });
  return [...body, endLine(body.length, sha256(bytesOf(body)))];
}

/** The path of every value in a line. */
function pathsOf(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsOf(inner).map((path) => [key, ...path])]);
}

function changesOf(lines: string[], first: number, last: number): fc.Arbitrary<string[]> {
  const index = fc.integer({ min: first, max: last });
  const edit = fc
    .tuple(index, fc.nat(), fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }))
    .map(([at, pick, value]) => {
      const line = JSON.parse(lines[at]!);
      const paths = pathsOf(line);
      const path = paths[pick % paths.length]!;
      path.slice(0, -1).reduce((inner, key) => inner[key], line)[path.at(-1)!] = value;
      return lines.with(at, JSON.stringify(line));
    });
  const drop = index.map((at) => lines.toSpliced(at, 1));
  const repeat = fc.tuple(index, index).map(([from, to]) => lines.toSpliced(to, 0, lines[from]!));
  const move = fc.tuple(index, index).map(([from, to]) => lines.toSpliced(from, 1).toSpliced(to, 0, lines[from]!));
  return fc
    .oneof({ arbitrary: edit, weight: 5 }, drop, repeat, move)
    .filter((changed) => changed.join() !== lines.join());
}

const SEEDED = { seed: 20_260_301, numRuns: 400 };
const expectFailure = async (lines: string[]) => expect((await verify(lines)).ok).toBe(false);

describe.each([
  ['a plain archive', () => ({})],
  ['an encrypted, signed archive', () => ({ key: newKey(), signing_key: newSigningKey().signing_key })],
])('an export of %s', (_, options) => {
  let lines: string[];
  beforeAll(async () => void (lines = await exported(reviewedDebate('a'), options(), true)));

  test('verifies by itself, however it is split into chunks', async () => {
    expect(JSON.parse(lines[0]!)).toMatchObject({ format: 'moot-audit', version: 1, debate: 'a' });
    expect(JSON.parse(lines[1]!)).toEqual({ snapshot: REPORT.snapshot });
    const chunks = [...bytesOf(lines)].map((byte) => Buffer.of(byte));
    expect(await verifyExport(chunks, { createInspector })).toMatchObject({
      ok: true,
      entries: 11,
      citations: 2,
      scorings: 1,
    });
  });

  test('fails after any one line is edited, dropped, repeated or moved', () =>
    fc.assert(fc.asyncProperty(changesOf(lines, 0, lines.length - 1), expectFailure), SEEDED));

  test('fails after any one entry is changed, even with the end line mended', async () => {
    expect((await verify(forge(lines))).ok).toBe(true);
    await fc.assert(
      fc.asyncProperty(changesOf(lines, 2, lines.length - 2), (changed) => expectFailure(forge(changed))),
      SEEDED,
    );
  });

  test('is judged, and never crashes the reader, when any change is hashed into a new chain', () =>
    fc.assert(
      fc.asyncProperty(changesOf(lines, 1, lines.length - 2), async (changed) => {
        const { ok, problems } = await verify(forge(changed, true));
        expect(ok).toBe(problems.length === 0);
      }),
      SEEDED,
    ));

  test('fails after any one byte is changed, or when it is cut off anywhere', async () => {
    const bytes = bytesOf(lines);
    const property = fc.asyncProperty(fc.nat(bytes.length - 2), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      const changed = Buffer.from(bytes);
      changed[at]! ^= flip;
      for (const file of [changed, bytes.subarray(0, at)])
        expect((await verifyExport([file], { createInspector })).ok).toBe(false);
    });
    await fc.assert(property, SEEDED);
    for (const at of lines.keys()) await expectFailure(lines.slice(0, at));
  });
});

test('a chain that was written again passes, unless a public key or an earlier head is given', async () => {
  const { signing_key, publicKeys } = newSigningKey();
  const lines = await exported(reviewedDebate('a'), { signing_key }, true);
  const { ok, head } = await verify(lines, { publicKeys });
  expect(ok).toBe(true);
  const forged = forge(
    lines.map((line) => line.replace('counsel', 'nobody')),
    true,
  );
  expect(await verify(forged)).toMatchObject({ ok: true, signed_by: [] });
  expect(await verify(forged, { publicKeys })).toMatchObject({ ok: false });
  expect(await verify(forged, { head: head! })).toMatchObject({ ok: false });
  const withoutOutcome = forge(lines.toSpliced(-3, 2));
  expect((await verify(withoutOutcome, { publicKeys })).problems).toMatchObject([
    { problem: expect.stringContaining('end line is not signed') },
  ]);
});

test('an open debate is exported as far as it has come', async () => {
  expect(await verify(await exported(reviewedDebate('a').slice(0, 6)))).toMatchObject({ ok: true, open: 1 });
});

test('a newer format is named', async () => {
  const [header, ...rest] = await exported(reviewedDebate('a'));
  const { problems } = await verify([header!.replace('"version":1', '"version":2'), ...rest]);
  expect(problems).toMatchObject([{ problem: expect.stringContaining('upgrade moot') }]);
});

describe('with every hash in order, verify computes the findings again', () => {
  const lateQuote = (sources: (typeof LATE)[]) => cited(sources, 'added this note about the lease', {}, 'late.txt');
  const added: EventBody = { type: 'sources_added', sources: [LATE.ref] };
  const cases: [string, EventBody[], string?][] = [
    [
      'a quote recorded as found that is not there',
      [cited([REPORT], QUOTE, { quote: 'Churn among large customers vanished' }), completed],
      'its sources give quote_not_found',
    ],
    [
      'a failed quote marked verified',
      [cited([REPORT], 'Nobody has ever left us', { verdict: 'verified' }), completed],
      'is marked verified',
    ],
    [
      'a quote left unchecked',
      [cited([REPORT], QUOTE, { check: null, verdict: 'unchecked' }), completed],
      'recorded as not checked',
    ],
    ['a quote from a source that came later', [lateQuote([LATE]), added, completed], 'unknown_source'],
    [
      'a quote checked before and after its source came',
      [lateQuote([REPORT]), added, lateQuote([REPORT]), lateQuote([LATE]), completed],
    ],
    ['split judges and no review', [splitScores, completed], 'left optimist unsettled in round 2'],
    [
      'split judges and a review of something else',
      [splitScores, reviewOpened([]), reviewClosed(), completed],
      'unsettled',
    ],
    ['split judges in a debate that failed first', [splitScores, failed]],
    ['split judges after a reviewer concluded', [reviewOpened([]), reviewClosed('conclude'), splitScores, completed]],
    [
      'a retry that reuses its review',
      [splitScores, reviewOpened(), reviewClosed(), failed, resumed(), splitScores, completed],
    ],
  ];

  test.each(cases.map(([name, events, problem]) => ({ name, events, problem })))(
    '$name',
    async ({ events, problem }) => {
      const { problems } = await verify(await exported(numbered([started('a', { sources: [REPORT.ref] }), ...events])));
      expect(problems).toMatchObject(problem ? [{ problem: expect.stringContaining(problem) }] : []);
    },
  );
});
