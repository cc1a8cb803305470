import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { haulage } from '../../bench/rooms/haulage';
import { solar } from '../../bench/rooms/solar';
import { readBriefFile } from '../../config/brief-file';
import type { DebateRecord } from '../../domain/debate/record';
import { estimateTokens } from '../../domain/models/call';
import { markMemo } from '../../domain/study/marks';
import { KINDS, type Planted } from '../../domain/study/planted';
import { plain, says } from '../../domain/study/terms';
import { readKey } from '../../experiments/room-key';
import { loadSources } from '../../sources/loading/load';
import { sentencesOf } from '../../sources/sentences';

const ROOMS = join(__dirname, '../../examples/rooms');

async function open(folder: string) {
  const { brief } = await readBriefFile('brief.yaml', folder);
  const sources = await loadSources(brief.sources, {
    baseDir: folder,
    allowed: [],
    onWarning: (text) => {
      throw new Error(text);
    },
  });
  const key = readKey(join(folder, 'key.yaml'), 'key.yaml', { ...brief, sources: [] }, sources);
  const sentences = sources.flatMap(({ ref, snapshot }) => {
    const cut = sentencesOf(snapshot);
    return [...cut].map((_, index) => ({ source: ref.name, quote: cut.text(index) }));
  });
  return { sources, key, sentences };
}

const cite = (claim: string, { source = 'a.md', quote = '' }, more = {}) => ({
  claim,
  source,
  quote,
  turn: 'memo',
  verdict: 'verified',
  check: { span: { source } },
  ...more,
});

const recordOf = (citations: object[], memo = {}) =>
  ({
    citations,
    turns: [],
    findings: [],
    conflicts: [],
    reviews: [],
    memo: { turn: 'memo', summary: '', risks: [], criteria: [], dissent: [], next_steps: [], ...memo },
  }) as unknown as DebateRecord;

describe.each(['acquisition', 'haulage', 'solar'])('the %s room', (name) => {
  let room: Awaited<ReturnType<typeof open>>;
  beforeAll(async () => void (room = await open(join(ROOMS, name))));
  const shows = ({ receipts }: Planted, { source, quote }: { source: string; quote: string }) =>
    receipts.some((receipt) => receipt.source === source && plain(quote).includes(plain(receipt.quote ?? '')));

  test('is of the stated size, with ten findings or more of every kind', () => {
    const tokens = room.sources.reduce((sum, { snapshot }) => sum + estimateTokens(snapshot.text), 0);
    expect(tokens).toBeGreaterThan(30_000);
    expect(tokens).toBeLessThan(300_000);
    expect(room.key.length).toBeGreaterThanOrEqual(10);
    expect(new Set(room.key.map(({ kind }) => kind))).toEqual(new Set(KINDS));
  });

  test('gives full marks to a memo of its findings, and none when each cites the sentence before', () => {
    const memo = (offset: number) =>
      recordOf(
        room.key
          .filter(({ kind }) => kind !== 'missing')
          .map((one) => cite(one.finding, room.sentences[room.sentences.findIndex((it) => shows(one, it)) + offset]!)),
        { next_steps: offset ? [] : room.key.map(({ finding }) => ({ action: finding })) },
      );
    const found = (offset: number) =>
      markMemo(memo(offset), room.key).findings.filter(({ reach }) => reach === 'found');
    expect(found(0)).toHaveLength(room.key.length);
    expect(found(-1)).toEqual([]);
  });

  test('has no harmless sentence that passes for a finding, even with the name of its file', () => {
    const mistaken = room.key
      .filter(({ kind }) => kind !== 'missing')
      .flatMap((one) =>
        room.sentences
          .filter((sentence) => one.kind === 'summed' || !shows(one, sentence))
          .map(({ source, quote }) => `${source.replace(/\d/g, '')}: ${quote}`)
          .filter((text) => says(text, one.says))
          .map((text) => `${one.id} ${text}`),
      );
    expect(mistaken).toEqual([]);
  });

  test("has tables that add up to its key's sums", () => {
    const sums = {
      acquisition: [
        ['corvane-share', 'Parent: Corvane'],
        ['old-debts', 'Over 90'],
      ],
      haulage: [
        ['waiting-time', 'Ketterby Freight | Charge: Waiting'],
        ['claims', 'Ketterby'],
      ],
      solar: [
        ['repairs', 'cable theft'],
        ['repairs', 'Work:'],
        ['curtailment', 'Curtailed'],
        ['curtailment', 'Cause:'],
      ],
    }[name]!;
    for (const [id, words] of sums) {
      const { finding, receipts } = room.key.find((one) => one.id === id)!;
      const rows = room.sentences.filter(
        ({ source, quote }) => source === receipts[0]!.source && quote.includes(words!),
      );
      const sum = rows.reduce((total, { quote }) => total + Number(quote.split(': ').at(-1)!.replaceAll(',', '')), 0);
      expect(finding).toContain(sum.toLocaleString('en-GB'));
    }
  });
});

test.each([
  ['haulage', haulage],
  ['solar', solar],
] as const)('the documents of %s are those that its generator writes', (name, write) => {
  const folder = join(ROOMS, name, 'documents');
  const stored = readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]);
  expect(Object.fromEntries(stored)).toEqual(Object.fromEntries(write()));
});

test.each([
  ['expir', 'It EXPIRED in May.', true],
  ['ISO', 'A comparison.', false],
  ['on time', 'Its on-time rate', true],
  ['Amendment No 1', 'Amendment No. 1, of May', true],
  ['Amendment No 1', 'Amendment No. 12', false],
  ['90', 'ninety days', true],
  ['90', 'a 90-day notice', true],
  ['90', '£690,000', false],
  ['690,000', '£0.69m a year', true],
  ['86%', '86 customers', false],
  ['86%', '87%', false],
  ['about 1,270,000', '£1.3 million', true],
  ['about 1,270,000', '£1.2 million', false],
  ['about 40%', '40 carriers', false],
  ['lease | Miete', 'Die Miete steigt', true],
  ['租约', '这份租约五月到期', true],
])('the term %s in "%s": %s', (term, text, expected) => {
  expect(says(text, [term])).toBe(expected);
});

describe('a mark', () => {
  const receipt = { source: 'a.md', quote: 'Gross retention was 86%.' };
  const planted: Planted = {
    id: 'retention',
    kind: 'contradicted',
    finding: 'Retention was 86%.',
    says: ['retention', '86%'],
    receipts: [{ source: 'a.md', quote: 'retention was 86%' }],
    false_claim: ['retention', '94%'],
  };
  const right = 'Retention fell to 86%.';
  const mark = (record: DebateRecord, one = planted) => markMemo(record, [one]).findings[0]!;
  const crowd = Array.from({ length: 100 }, (_, nth) => cite(`Fact ${nth}x.`, {}, { turn: 'role' }));

  test.each([
    ['found', 'the claim and its receipt', recordOf([cite(right, receipt)])],
    ['no_receipt', 'a claim that failed its check', recordOf([cite(right, receipt, { verdict: 'unsupported' })])],
    ['no_receipt', 'the same words in another file', recordOf([cite(right, { ...receipt, source: 'b.md' })])],
    ['no_receipt', 'the summary alone', recordOf([], { summary: right })],
    ['no_receipt', 'a condition alone', recordOf([], { criteria: [right] })],
    [
      'dropped',
      'a finding that the grounder never saw',
      { ...recordOf([]), findings: [cite(right, receipt, { verdict: 'unchecked' })] },
    ],
    ['dropped', 'a claim that the memo does not show', recordOf([...crowd, cite(right, receipt, { turn: 'role' })])],
    ['missed', 'the receipt under another claim', recordOf([cite('Retention is measured.', receipt)])],
    [
      'missed',
      'terms in different items',
      recordOf([cite('Retention fell.', receipt)], { summary: 'Margins are 86%.' }),
    ],
  ])('is %s for %s', (reach, _, record) => {
    expect(mark(record).reach).toBe(reach);
  });

  test('counts any cited sentence, a sentence of the summary, a side of a conflict, and a lookup for a sum', () => {
    const quotes = [
      { id: 'D2.1', source: 'b.md', quote: 'Other words.' },
      { id: 'D1.4', ...receipt },
    ];
    const claim = cite(right, quotes[0]!, { quotes });
    const queried = recordOf([cite(right, {}, { quotes: [{ id: 'T1.1', source: 'query_tables', quote: '86' }] })]);
    const withOnly = (more: object) => ({ ...recordOf([]), ...more });

    expect(mark(recordOf([claim])).reach).toBe('found');
    expect(mark(recordOf([...crowd, { ...claim, turn: 'memo/statements' }])).reach).toBe('found');
    expect(mark(withOnly({ conflicts: [{ about: 'Retention', sides: [cite('It was 86%.', receipt)] }] })).reach).toBe(
      'found',
    );
    expect(mark(withOnly({ findings: [claim] })).reach).toBe('dropped');
    expect([mark(queried).reach, mark(queried, { ...planted, kind: 'summed' }).reach]).toEqual(['no_receipt', 'found']);
  });

  test('has a false claim only while the memo does not correct it', () => {
    const wrong = cite('Retention is 94%.', { source: 'deck.pdf' });
    expect(mark(recordOf([wrong])).false_claim).toBe('Retention is 94%.');
    expect(mark(recordOf([wrong, cite(right, receipt)])).false_claim).toBeNull();
  });

  test('for what is missing needs a request, and not a mention', () => {
    const missing: Planted = { id: 'audit', kind: 'missing', finding: 'No audit.', says: ['audit'], receipts: [] };
    expect(mark(recordOf([], { open_questions: [{ question: 'Any audit?', why: '' }] }), missing).reach).toBe('found');
    expect(mark(recordOf([], { summary: 'The audit is fine.' }), missing).reach).toBe('missed');
    expect(mark(recordOf([], { next_steps: [{ action: 'Ask for the audit.' }] }), missing).reach).toBe('found');
  });
});

describe('a bad key', () => {
  const folder = mkdtempSync(join(tmpdir(), 'moot-room-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const good = {
    id: 'rent',
    kind: 'buried',
    finding: 'The rent of the depot doubles in May.',
    says: ['rent', 'doubles'],
    receipts: [{ source: 'lease.md', quote: 'rent doubles' }],
  };
  const attempt = (key: string, sources = 'lease.md') => {
    writeFileSync(join(folder, 'brief.yaml'), `question: Keep the depot?\nsources: [${sources}]`);
    writeFileSync(join(folder, 'lease.md'), 'The rent is low. The rent doubles in May.');
    writeFileSync(join(folder, 'key.yaml'), key);
    return open(folder);
  };

  test.each([
    [
      { receipts: [{ source: 'leese.md', quote: 'rent' }] },
      /finding rent: .*no source leese.md. Did you mean lease.md/,
    ],
    [{ receipts: [{ source: 'lease.md', quote: 'low. The rent' }] }, /no sentence of lease.md has/],
    [{ receipts: [{ source: 'lease.md', quote: 'The rent' }] }, /2 sentences of lease.md have/],
    [{ receipts: [{ source: 'lease.md' }] }, /give each a quote/],
    [{ receipts: [] }, /name the source/],
    [{ kind: 'missing' }, /has no receipt/],
    [{ kind: 'hidden' }, /buried/],
    [{ says: ['triples'] }, /does not say "triples"/],
    [{ says: ['rent |'] }, /no letter or digit/],
    [{ says: ['depot'] }, /the brief itself passes/],
  ])('is refused: %j', async (change, message) => {
    await expect(attempt(JSON.stringify({ findings: [{ ...good, ...change }] }))).rejects.toThrow(message);
  });

  test('is refused with an ID twice, with a figure that YAML has cut, or among the sources', async () => {
    await expect(attempt(JSON.stringify({ findings: [good, good] }))).rejects.toThrow('an earlier finding has this ID');
    const cut = 'findings:\n  - { id: a, kind: missing, finding: "It is 690,000.", says: [690,000] }';
    await expect(attempt(cut)).rejects.toThrow(/key.yaml, line 2.*in quotes/);
    await expect(attempt(JSON.stringify({ findings: [good] }), '.')).rejects.toThrow('would read the answers');
  });
});
