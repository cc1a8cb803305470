import { openArchive, type Archive } from '../../archive/archive';
import { metricsSchema, readMetrics, type MetricsFilter } from '../../client/metrics';
import type { EventBody } from '../../domain/debate/events';
import type { Outcome } from '../../domain/debate/record';
import { commandsIn } from '../archive/command-line';
import {
  AT,
  called,
  completed,
  failed,
  outcome,
  resumed,
  reviewClosed,
  reviewOpened,
  started,
} from '../archive/debates';
import { newFolder, type Place } from '../archive/places';

let archive: Archive;
let home: string;
let stored = 0;
beforeEach(async () => {
  home = newFolder();
  archive = await openArchive({ home, env: {} });
});
afterEach(() => archive.close());

/** A number among the events lets that many seconds pass. */
async function store(
  steps: (EventBody | number)[],
  { at = AT, client = undefined as string | undefined, ...start } = {},
) {
  const id = `debate-${++stored}`;
  let time = Date.parse(at);
  const events = [{ ...started(id, { client }), ...start }, ...steps].flatMap((step) => {
    if (typeof step !== 'number') return { ...step, at: new Date(time).toISOString() };
    time += step * 1000;
    return [];
  });
  await archive.append(
    id,
    events.map((event, seq) => ({ ...event, seq })),
  );
  return id;
}

const read = async (filter?: MetricsFilter) => metricsSchema.parse(await readMetrics(archive, filter));

/** Each argument is its author's model, and the point that each judge gave on every dimension. */
function judged(...argued: [author: string, a: number, b: number][]): EventBody[] {
  const subjects = argued.map((_, index) => `role_${index}`);
  const turns = argued.map(([model], index): EventBody => {
    const seat = subjects[index]!;
    return {
      type: 'turn',
      turn: { key: seat, seat, round: 1, kind: 'position', model, prompt_version: '', call: '', content: {} },
    };
  });
  const scores = argued.flatMap(([, ...points], index) =>
    points.map((point, judge) => ({
      ...{ judge: `judge_${'ab'[judge]}`, model: `j/${'ab'[judge]}`, subject: subjects[index]!, round: 2, reasons: '' },
      ...{ grounding: point, risk_disclosure: point, actionability: point },
    })),
  );
  return [...turns, { type: 'scored', round: 2, subjects, scores }];
}

function priced(input: number | null, output = 0): EventBody {
  const event = called('', '') as Extract<EventBody, { type: 'call' }>;
  const attempts = [{ ...event.call.attempts[0]!, tokens: { input, output } }];
  return { ...event, call: { ...event.call, attempts, price: { input: 1, output: 2 } } };
}

test('with no debates every figure is unknown, and no target is missed', async () => {
  const { totals, by_period, playbook } = await read();
  expect(totals).toMatchObject({
    debates: 0,
    grounding: { mean: null, error: null, n: 0 },
    fallback: { rate: null, n: 0 },
    usage: { cost_usd: { total: null } },
    judges: { kappa: null },
  });
  expect([by_period, playbook]).toEqual([[], []]);
});

test('a debate counts once in a mean, and an unscored one is counted as unknown', async () => {
  await store([
    ...judged(['m/x', 5, 5], ['m/x', 5, 5], ['m/x', 5, 5]),
    { type: 'diversity', diversity: 0.6 },
    completed,
  ]);
  await store([...judged(['m/x', 1, 3]), completed]);
  await store([failed]);
  await store([completed], { protocol: 'council' } as object);
  await store(judged(['m/x', 1, 1]));
  const { totals, playbook } = await read();
  expect(totals.by_status).toEqual({ completed: 3, failed: 1, running: 1 });
  expect(totals.grounding).toEqual({ mean: 3.5, error: 1.5, n: 2, unknown: 1 });
  expect(totals.diversity).toEqual({ mean: 0.6, error: null, n: 1, unknown: 2 });
  expect(playbook.map(({ metric }) => metric)).toEqual(['grounding', 'risk_disclosure', 'actionability']);
});

test('latency leaves out the waits for a reviewer and for a retry', async () => {
  await store([100, reviewOpened(), 86_400, reviewClosed(), 20, completed]);
  await store([200, reviewOpened(), 500, failed, 3600, resumed(), 100, completed]);
  await store([5, failed]);
  const { totals } = await read();
  expect(totals).toMatchObject({
    latency_seconds: { mean: 210, n: 2 },
    slow: { count: 1, n: 2 },
    missed: ['latency_seconds'],
  });
});

test('an uncounted or unpriced debate is unknown, not free', async () => {
  await store([priced(1_000_000, 500_000), completed]);
  await store([priced(null), completed]);
  await store([
    called('', ''),
    { type: 'routed', routing: { seat: 's', round: 1, cause: 'fallback', model: 'm/x', reason: '' } },
    failed,
  ]);
  const { usage, fallback } = (await read()).totals;
  const spend = {
    cost_usd: { mean: 2, total: 2, n: 1, unknown: 2 },
    input_tokens: { total: 1_000_010, n: 2, unknown: 1 },
  };
  expect(usage).toMatchObject({
    ...spend,
    by_seat: [{ seat: 'optimist', ...spend }],
    by_round: [{ round: 1, ...spend }],
  });
  expect(fallback).toMatchObject({ count: 1, n: 3 });
});

test('a rise in cost from one period to the next prints its checks', async () => {
  for (let count = 0; count < 5; count++) {
    await store([priced(1000), completed], { at: '2025-01-10T00:00:00Z' });
    await store([priced(1500), completed], { at: '2025-02-10T00:00:00Z' });
  }
  expect((await read({ period: 'month' })).playbook).toMatchObject([
    { metric: 'cost_usd', finding: expect.stringContaining('50% more') },
  ]);
});

test("the judges' agreement and kappa", async () => {
  await store([...judged(['m/x', 1, 1], ['m/x', 2, 3], ['m/x', 5, 3], ['m/x', 4, 5]), completed]);
  // The squared gaps average 1.5, and 4.5 over all 16 pairings of one judge's points with the other's.
  expect((await read()).totals.judges).toMatchObject({
    agreement: { count: 3, n: 4 },
    same_point: { count: 3, n: 12 },
    kappa: expect.closeTo(1 - 1.5 / 4.5),
  });
});

test('a judge that favours one model is named, but not a generous judge or a better author', async () => {
  for (let count = 0; count < 10; count++) {
    await store([...judged(['m/x', 4 + (count % 2), 3], ['m/y', 3, 3]), completed], { client: 'leaning' });
    await store([...judged(['m/x', 5, 4], ['m/y', 3, 2]), completed], { client: 'fair' });
  }
  expect((await read({ client: 'leaning' })).totals.judges.leanings).toContainEqual(
    expect.objectContaining({
      judge_model: 'j/a',
      author_model: 'm/x',
      clear: true,
      points: expect.objectContaining({ mean: 1.5, n: 10 }),
    }),
  );
  expect((await read({ client: 'fair' })).totals.judges.leanings).toEqual([]);
});

test('confidence is held against outcomes, and unforeseen risks are counted by kind', async () => {
  const known: [number, Partial<Outcome>][] = [
    [1, { result: 'good', right_option: 'against', risks: [{ kind: 'Key staff', foreseen: false }] }],
    [
      0.8,
      {
        result: 'good',
        risks: [
          { kind: 'key  staff', foreseen: true },
          { kind: 'delay', foreseen: true },
        ],
      },
    ],
    [0.3, { result: 'bad' }],
    [0.5, { result: 'mixed' }],
  ];
  for (const [confidence, what] of known) {
    const memo = {
      type: 'memo',
      memo: { recommendation: 'for', summary: '', confidence, risks: [], scores: [] },
    } as unknown as EventBody;
    await archive.addOutcome(await store([memo, completed]), outcome(what));
  }
  expect((await read()).totals.outcomes).toMatchObject({
    good: 2,
    brier: { mean: expect.closeTo((1 + 0.04 + 0.09) / 3), n: 3, unknown: 1 },
    calibration: [
      { from: 0.2, right: { count: 0, n: 1 } },
      { from: 0.8, to: 1, confidence: { mean: 0.9 }, right: { count: 1, n: 2 } },
    ],
    risks: [
      { kind: 'key staff', came_true: 2, unforeseen: 1 },
      { kind: 'delay', unforeseen: 0 },
    ],
  });
});

test('periods, clients, dates and trials', async () => {
  await store([completed], { at: '2025-03-02T23:59:59.000Z', client: 'acme' });
  await store([completed], { at: '2025-03-03T00:00:00.000Z', client: 'acme' });
  await store([completed], { at: '2025-03-09T10:00:00.000Z', client: '__proto__' });
  await store([completed], { at: '2025-04-01T10:00:00.000Z' });
  for (const started_by of ['moot gate', 'moot experiment']) await store([completed], { started_by } as object);

  const periods = async (filter: MetricsFilter) =>
    (await read(filter)).by_period.map(({ start, debates }) => `${start} ${debates}`);
  expect(await periods({})).toEqual(['2025-02-24 1', '2025-03-03 2', '2025-03-31 1']);
  expect(await periods({ period: 'month', trials: true })).toEqual(['2025-03-01 5', '2025-04-01 1']);
  expect(await periods({ period: 'day', client: ['acme'], since: '2025-03-03' })).toEqual(['2025-03-03 1']);
  expect(await read()).toMatchObject({
    trials_left_out: 2,
    by_client: [{ client: 'acme', debates: 2 }, { client: null }, { client: '__proto__' }],
  });
  await expect(read({ since: '2025-02-01', until: '2025-01-01' })).rejects.toThrow('swap them');
  await expect(read({ period: 'year' as 'day' })).rejects.toThrow('bad period');
});

test('every debate is read once, though hundreds share a start time', async () => {
  for (let count = 0; count < 450; count++) await store([], count < 20 ? { at: '2025-05-01T00:00:00.000Z' } : {});
  expect((await read()).totals.debates).toBe(450);
});

test('the command needs no Temporal, and prints the checks for a missed target', async () => {
  const { moot, json } = await commandsIn({ home } as Place, {});
  expect((await moot('metrics')).out).toBe('No debates to measure.\n');
  await store([...judged(['m/x', 4, 4]), { type: 'diversity', diversity: 0.3 }, called('', ''), completed], {
    client: 'a\x1b[2Jb',
  });
  const { code, out } = await moot('metrics', '--period', 'month');
  expect(code).toBe(0);
  expect(out).toMatch(/grounding +4.00 \(n=1\) .* met\n[^]*diversity +0.30 \(n=1\) .* MISSED/);
  expect(out).toMatch(/whole debate +10 \(n=1\) +5 \(n=1\) +unknown \(n=0, 1 unknown\)/);
  expect(out).toMatch(/under the target of 0.6.\n- Did the Challenger speak/);
  expect(out).not.toContain('\x1b');
  expect((await json('metrics', '--client', 'other')).totals.debates).toBe(0);
  expect((await moot('metrics', '--since', 'soon')).code).toBe(2);
});
