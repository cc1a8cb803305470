import { userInfo } from 'node:os';
import { ConflictError, ForbiddenError, renderResult, type Moot } from '../../client';
import { renderReview } from '../../client/render/review';
import { kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();

/** The judges are three points apart on the Optimist's and the Operator's grounding. */
const disagreeing: Script = (request) => {
  const disputed = kindOf(request) === 'score' && /<argument by="(optimist|operator)"/.test(request.text);
  if (!disputed) return undefined;
  return {
    json:
      request.model === 'judge_a'
        ? { grounding: 5, reasons: 'Well sourced.' }
        : { grounding: 2, reasons: 'Hand-waving.' },
  };
};

async function waiting(review: object = {}, startedBy?: string) {
  const { moot, record } = await h.run({ script: disagreeing, config: { review }, startedBy });
  const signal = (body: unknown) => h.client.workflow.getHandle(record.id).signal('review', body);
  return { moot, record, id: record.id, signal };
}

const finish = (moot: Moot, id: string) => moot.watch(id, { until: 'end' });
const scoreOf = (record: Awaited<ReturnType<typeof finish>>, subject: string) =>
  record.memo!.scores.find((score) => score.subject === subject);

test('a gap opens a review with just the disputed scores, beside a provisional memo', async () => {
  const { moot, record } = await waiting();

  expect(record).toMatchObject({ status: 'waiting_for_review', memo: { provisional: true } });
  expect(record.reviews).toMatchObject([{ id: 'review-1', reason: 'judges_disagree', resolution: null }]);
  expect(record.reviews[0]!.disputes.map(({ subject, dimensions }) => [subject, dimensions])).toEqual([
    ['optimist', ['grounding']],
    ['operator', ['grounding']],
  ]);
  const shown = renderReview(record, record.reviews[0]!);
  expect(shown).toContain('**Judge A**, grounding 5: Well sourced.');
  expect(shown).toContain('**Judge B**, grounding 2: Hand-waving.');
  expect(shown).not.toContain('Risk Officer');
  expect(renderResult(record)).toContain('Provisional: waiting for review');
  expect((await moot.reviews()).map(({ id }) => id)).toContain(record.id);
});

test('a gap of exactly review.gap needs nobody', async () => {
  expect((await waiting({ gap: 3 })).record).toMatchObject({ status: 'completed', reviews: [] });
});

test.each(['approve', 'conclude'])('%s by signal takes the mean and pays for no second memo', async (decision) => {
  const { moot, id, signal } = await waiting();
  await signal({ reviewer: 'Reviewer One', decision });
  const record = await finish(moot, id);

  expect(record).toMatchObject({ status: 'completed', memo: { provisional: false } });
  expect(record.reviews[0]!.resolution).toMatchObject({
    reviewer: 'Reviewer One',
    decision,
    comment: '',
    at: expect.any(String),
  });
  expect(scoreOf(record, 'optimist')!.grounding).toBe(3.5);
  expect(h.requests('memo')).toHaveLength(1);
});

test('override replaces some scores, leaves the rest, and has the memo written again', async () => {
  const { moot, id } = await waiting();
  await moot.review(id, {
    reviewer: 'R',
    decision: 'override',
    comment: 'No source.',
    scores: [{ subject: 'optimist', grounding: 1 }],
  });
  const record = await finish(moot, id);

  expect(scoreOf(record, 'optimist')).toMatchObject({ grounding: 1, overridden: ['grounding'] });
  expect(scoreOf(record, 'operator')).toMatchObject({ grounding: 3.5, overridden: [] });
  expect(h.requests('memo')).toHaveLength(2);
  expect(h.requests('memo')[1]!.text).toContain('optimist: grounding 1 (set by a human reviewer)');
});

test('revise holds a round that sees the comment and the scores, and a repeated signal cannot answer the next review', async () => {
  const { moot, id, signal } = await waiting();
  const revise = { reviewer: 'R', decision: 'revise', comment: 'What about antitrust?' };
  await signal(revise);
  await until(async () => (await moot.show(id)).reviews.length === 2);
  await signal(revise);
  await signal({ ...revise, review_id: 'review-1' });

  const record = await moot.show(id);
  expect(record.status).toBe('waiting_for_review');
  expect(record.warnings.filter((warning) => warning.startsWith('Ignored review signal'))).toHaveLength(2);
  const third = h.requests('critique').slice(5);
  expect(third).toHaveLength(5);
  for (const { text } of third) expect(text).toMatch(/optimist: grounding 3\.5[^]*What about antitrust\?/);

  await signal({ reviewer: 'R', decision: 'approve', review_id: 'review-2' });
  expect((await finish(moot, id)).status).toBe('completed');
});

test('reject ends the debate, and its memo stays provisional', async () => {
  const { moot, id } = await waiting();
  await moot.review(id, { reviewer: 'R', decision: 'reject', comment: 'Wrong question.' });
  const record = await finish(moot, id);

  expect(record).toMatchObject({ status: 'rejected', memo: { provisional: true } });
  expect(renderResult(record)).toContain('**Rejected** by R. Wrong question.');
  await expect(moot.review(id, { reviewer: 'R', decision: 'approve' })).rejects.toThrow(ConflictError);
});

test('malformed signals are noted, and change and stall nothing', async () => {
  const { moot, id, signal } = await waiting();
  const bodies = [
    null,
    'approve',
    [],
    { decision: 'approve' },
    { reviewer: 'R', decision: 'yes' },
    { reviewer: 'R', decision: 'override' },
  ];
  for (const body of bodies) await signal(body);
  await h.client.workflow.getHandle(id).signal('review');

  const record = await moot.show(id);
  expect(record.status).toBe('waiting_for_review');
  expect(record.warnings.filter((warning) => warning.startsWith('Ignored'))).toHaveLength(7);
  await signal({ reviewer: 'R', decision: 'approve', comment: null, review_id: '', scores: null });
  expect((await finish(moot, id)).status).toBe('completed');
});

test('a signal that comes before the review does not answer it', async () => {
  h.workerConfig = { seats: h.config().seats };
  h.models.script = disagreeing;
  const args = [{ brief: { question: 'Early?' } }];
  await h.client.workflow.signalWithStart('debate', {
    workflowId: 'early',
    taskQueue: 'moot',
    args,
    signal: 'review',
    signalArgs: [{ reviewer: 'R', decision: 'approve' }],
  });

  const record = await (await h.connect()).watch('early');
  expect(record.status).toBe('waiting_for_review');
  expect(record.warnings).toContain('Ignored review signal 1: no review is open.');
});

test.each([
  [{ decision: 'override', scores: [{ subject: 'nobody', grounding: 3 }] }, 'no argument by "nobody"'],
  [{ decision: 'override', scores: [{ subject: 'optimist', grounding: 9 }] }, 'scores.0.grounding'],
  [{ decision: 'revise' }, 'revise needs a comment'],
  [{ decision: 'approve', review_id: 'review-7' }, 'the open review is "review-1"'],
])('the update refuses %j with the reason', async (answer, reason) => {
  const { moot, id } = await waiting();
  await expect(moot.review(id, { reviewer: 'R', ...answer } as never)).rejects.toThrow(reason);
  expect((await moot.show(id)).status).toBe('waiting_for_review');
});

test('of two answers at once, one counts', async () => {
  const { moot, id } = await waiting();
  const results = await Promise.allSettled(
    ['A', 'B'].map((reviewer) => moot.review(id, { reviewer, decision: 'approve' })),
  );

  expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect(results.find((result) => result.status === 'rejected')!.reason).toBeInstanceOf(ConflictError);
});

test('with review.independent the starter may not review', async () => {
  const { moot, id } = await waiting({ independent: true }, 'starter');
  await expect(moot.review(id, { reviewer: 'Starter', decision: 'approve' })).rejects.toThrow(ForbiddenError);
});

test.each([
  ['flag mode', { mode: 'flag' }],
  ['a timeout', { timeout: '200ms' }],
])('%s finishes with the dispute shown as unreviewed, never approved', async (_, review) => {
  const { moot, id } = await waiting(review);
  const record = await finish(moot, id);

  expect(record.status).toBe('completed');
  expect(record.reviews).toMatchObject([{ state: 'unreviewed', resolution: null }]);
  expect(renderResult(record)).toMatch(/\*\*Unreviewed:\*\*[^]*disputed: 5 and 2/);
});

test('the queue is paged from the oldest review', async () => {
  const older = await waiting();
  const { moot, id } = await waiting();
  const page = async (offset: number, limit: number) => (await moot.reviews({ offset, limit })).map(({ id }) => id);
  // Earlier tests leave reviews open.
  const earlier = (await moot.reviews()).length - 2;

  expect(await page(earlier, 1)).toEqual([older.id]);
  expect(await page(earlier + 1, 5)).toEqual([id]);
});

test("a library's debate is started by the user who runs it", async () => {
  expect((await h.run({ protocol: 'duel' })).record.started_by).toBe(userInfo().username);
});

test('a timeout can reject instead', async () => {
  const { moot, id } = await waiting({ timeout: '200ms', on_timeout: 'reject' });
  expect((await finish(moot, id)).status).toBe('rejected');
});
