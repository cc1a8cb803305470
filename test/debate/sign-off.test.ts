import { ConflictError, ForbiddenError, renderResult, type DebateRecord, type Moot } from '../../client';
import { createInspector } from '../../client/audit/findings';
import { renderReview } from '../../client/render/review';
import { partsOf } from '../print/files';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';
import { openArchive, type Archive } from '../../archive/archive';

const h = useHarness();

const accounts = (growth: number) => ({
  name: 'accounts.md',
  text: `Revenue grew ${growth}% in 2025. No dividend was approved. The lease ends in May.`,
});
const GROWTH = { claim: 'Revenue grew 12%.', cites: ['D1.1'], calculation: '' };
const DIVIDEND = { claim: 'Owners get nothing.', cites: ['D1.2'], calculation: '' };
const INVENTED = { claim: 'Margins will triple.', cites: ['D1.9'], calculation: '' };

/** Every seat makes these claims, and the grounder refuses the one on the dividend. */
const citing =
  (...evidence: object[]): Script =>
  (request) => {
    if (kindOf(request) === 'grounding') return { json: { supported: !request.text.includes('Owners get') } };
    if (kindOf(request) === 'ruling') return { json: { winner: 'proposer' } };
    return 'evidence' in (request.schema?.properties ?? {}) ? { json: { evidence } } : undefined;
  };

async function withArchive<T>(use: (archive: Archive) => Promise<T>) {
  const archive = await openArchive({ home: h.home, env: h.env, config: {} });
  return use(archive).finally(() => archive.close());
}

const nthReview = (moot: Moot, id: string, nth: number) =>
  until(async () => {
    const record = await moot.show(id);
    return record.reviews[nth - 1]?.state === 'open' && record;
  }) as Promise<DebateRecord>;
const finish = (moot: Moot, id: string) => moot.watch(id, { until: 'end' });
const demand = (review: object) => void (h.workerConfig = { seats: h.config().seats, review });

test.each(['decision', 'council', 'adversarial', 'duel'])(
  "a %s waits for the worker's two different people, whatever its caller says, and names them",
  async (protocol) => {
    demand({ sign_off: 2, independent: true });
    const config = { seats: { default: 'a/one' }, review: { sign_off: 0, mode: 'flag', timeout: '1ms' } };
    const { moot, record } = await h.run({ protocol, config, review: 'flag', startedBy: 'Sam' });
    const { id, reviews } = record;
    const approve = (reviewer: string) =>
      moot.review(id, { reviewer, decision: 'approve', review_id: reviews.at(-1)!.id });
    expect(reviews.at(-1)).toMatchObject({ reason: 'sign_off', state: 'open', stakes: expect.stringMatching(/\w/) });
    expect((record.memo ?? record.ruling)?.provisional).not.toBe(false);

    await expect(approve(' s am')).rejects.toThrow(ForbiddenError);
    expect(await approve('Ann Lee')).toMatchObject({ state: 'open', approvals: [{ reviewer: 'Ann Lee' }] });
    for (const same of ['ann  LEE', 'AnnLee', 'Ann\u00a0Lee\u200b'])
      await expect(approve(same)).rejects.toThrow(ConflictError);
    expect(renderResult(await moot.show(id))).toContain('Approved so far by Ann Lee (1 of 2)');
    await approve('Bo');

    const ended = await finish(moot, id);
    expect(ended.status).toBe('completed');
    expect((ended.memo ?? ended.ruling)?.provisional).not.toBe(true);
    expect(renderResult(ended)).toMatch(/Signed off by\*\* Ann Lee \(name as given\).*; Bo /);
    expect(partsOf(await moot.render(id, 'docx'))['word/document.xml']).toMatch(/Signed off by.*Ann Lee.*Bo /);
    await expect(approve('Cy')).rejects.toThrow(/Ann Lee and Bo answered review-\d with "approve"/);
  },
);

test('neither a retry, a fork nor calling it a trial lowers a sign-off, and a timeout can only reject', async () => {
  const { moot, record } = await h.run({ protocol: 'duel', config: { review: { sign_off: 2 } } });
  await moot.cancel(record.id);
  const lax = await h.connect();
  await lax.retry(record.id, { review: 'flag' });
  const fork = await lax.fork(record.id, { review: 'flag' });
  for (const { id } of [record, fork]) {
    const { reviews } = await lax.watch(id);
    expect(reviews.at(-1)).toMatchObject({ reason: 'sign_off', state: 'open', approvals_needed: 2 });
  }

  demand({ sign_off: 1 });
  const start = (workflowId: string, input: object) =>
    h.client.workflow.execute('debate', {
      workflowId,
      taskQueue: 'moot',
      args: [{ brief: BRIEF, protocol: 'duel', ...input }],
    });
  await expect(start('sham', { trial: 'gate' })).rejects.toMatchObject({
    cause: { message: expect.stringContaining('demands a sign-off') },
  });
  const trial_proof = await withArchive((archive) => archive.authenticate('trial', 'real'));
  expect(await start('real', { trial: 'gate', trial_proof })).toMatchObject({ status: 'completed', reviews: [] });
  const impatient = { settings: { review: { timeout: '1ms', on_timeout: 'reject' } } };
  expect(await start('late', impatient)).toMatchObject({ status: 'rejected' });
});

test('corrected verdicts have the memo written again, void its approvals, and leave a trail that verifies', async () => {
  const brief = { ...BRIEF, sources: [accounts(12)] };
  const config = { review: { sign_off: 2 } };
  const { moot, record } = await h.run({ brief, config, script: citing(GROWTH, DIVIDEND, INVENTED) });
  const { id } = record;
  const idOf = ({ claim }: { claim: string }) => record.citations.find((one) => one.claim === claim)!.id!;
  const correct = (...corrections: object[]) =>
    moot.review(id, { reviewer: 'Bo', decision: 'override', corrections } as never);
  expect(renderReview(record, record.reviews[0]!)).toContain(`\`${idOf(DIVIDEND)}\``);
  await moot.review(id, { reviewer: 'Ann', decision: 'approve' });

  await expect(correct({ citation: idOf(GROWTH), verdict: 'unsupported' })).rejects.toThrow('say why');
  await expect(correct({ citation: 'abc', verdict: 'verified', reason: 'So.' })).rejects.toThrow('no citation has');
  await expect(correct({ citation: idOf(INVENTED), verdict: 'verified', reason: 'So.' })).rejects.toThrow(
    'cannot be verified',
  );
  await correct(
    { citation: idOf(GROWTH), verdict: 'unsupported', reason: 'That was before the restatement.' },
    { citation: DIVIDEND.claim, verdict: 'verified', reason: 'It follows.' },
  );
  const second = await nthReview(moot, id, 2);
  expect(second.reviews[1]).toMatchObject({ reason: 'sign_off', approvals: [] });
  expect(h.requests('memo').at(-1)!.text).toContain('is not borne out, so do not rely on it: That was before');

  // A retry meets the same corrections, and pays for nothing twice.
  const asked = h.models.requests.length;
  await moot.cancel(id);
  await moot.retry(id);
  await nthReview(moot, id, 3);
  expect(h.models.requests).toHaveLength(asked);
  for (const reviewer of ['Ann', 'Cy']) await moot.review(id, { reviewer, decision: 'approve', review_id: 'review-3' });

  const ended = await finish(moot, id);
  const verdicts = ({ claim }: { claim: string }) =>
    new Set(ended.citations.filter((one) => one.claim === claim).map((one) => one.verdict));
  expect([verdicts(GROWTH), verdicts(DIVIDEND)]).toEqual([new Set(['unsupported']), new Set(['verified'])]);
  const memo = renderResult(ended);
  for (const words of [
    'unverified: Bo ruled “That was before',
    'Verified by Bo: “It follows.”',
    'This approval has lapsed.',
  ])
    expect(memo).toContain(words);
  expect(await moot.verify()).toMatchObject({ ok: true });

  const events = await withArchive((archive) => archive.events(id));
  const sources = await withArchive(async (archive) =>
    Promise.all(ended.brief.sources.map(async (ref) => ({ ref, snapshot: (await archive.snapshot(ref.hash))! }))),
  );
  const problemsWithout = (type: string) => {
    const inspect = createInspector({ citations: 0, scorings: 0 });
    return events
      .filter((event) => event.type !== type)
      .flatMap((event) => inspect(event, sources))
      .join();
  };
  expect(problemsWithout('approved')).toContain('needed the sign-off of 2, and has that of 0');
  expect(problemsWithout('review_closed')).toContain('no review corrected it so');
});

test('a correction has the judge of a duel rule again', async () => {
  const config = { grounding: { unverified: 'review' } };
  const brief = { ...BRIEF, sources: [accounts(12)] };
  const { moot, record } = await h.run({ protocol: 'duel', brief, config, script: citing(DIVIDEND) });
  expect(record.reviews[0]!.stakes).toContain('rests on 1 of these claims');
  const corrections = [{ citation: record.reviews[0]!.claims[0]!.id, verdict: 'verified', reason: 'It follows.' }];
  await h.client.workflow.getHandle(record.id).signal('review', { reviewer: 'Bo', decision: 'override', corrections });

  expect(await finish(moot, record.id)).toMatchObject({ status: 'completed', ruling: { decided_by: 'judge' } });
  expect(h.requests('ruling').map(({ text }) => text.includes('by a human reviewer: It follows.'))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test('a corrected file takes the place of its namesake, and each claim is listed once', async () => {
  const quoted = { claim: 'Sales rose 12%.', source: 'accounts.md', quote: 'Revenue grew 12% in 2025' };
  const stale = { claim: 'Revenue grew 21%.', cites: ['D1.1'], calculation: '' };
  const brief = { ...BRIEF, sources: [accounts(21)] };
  const config = { grounding: { unverified: 'review' } };
  const { moot, record } = await h.run({ brief, config, script: citing(GROWTH, quoted, stale) });
  const listed = ({ reviews }: DebateRecord) => reviews.at(-1)!.claims.map(({ claim }) => claim);
  expect(listed(record)).toEqual([GROWTH.claim, quoted.claim]);

  await moot.review(record.id, { reviewer: 'Bo', decision: 'revise', comment: 'A typo.', sources: [accounts(12)] });
  expect(listed(await nthReview(moot, record.id, 2))).toEqual([stale.claim]);
  expect(h.requests('critique').at(-1)!.text).not.toContain('21% in 2025');
  await moot.review(record.id, { reviewer: 'Bo', decision: 'approve', review_id: 'review-2' });
  expect(renderResult(await finish(moot, record.id))).toContain('accounts.md (corrected in review)');
  expect(await moot.verify()).toMatchObject({ ok: true });
});

test('a review says whose view would change the recommendation, and an override stands through later rounds', async () => {
  const script: Script = (request) => {
    const kind = kindOf(request);
    if (kind === 'memo') return { json: { recommendation: 'acquire' } };
    if (kind !== 'score') return { json: { stance: request.model === 'challenger' ? 'walk away' : 'acquire' } };
    const own = request.model === 'judge_a' ? 5 : 1;
    return {
      json: { risk_disclosure: 3, actionability: 3, grounding: request.text.includes('by="challenger"') ? own : 3 },
    };
  };
  const { moot, record } = await h.run({ script, config: { review: { sign_off: 1 } } });
  const { id } = record;
  expect(record.reviews[0]!.stakes).toMatch(
    /could change: by Judge A's scores “walk away” .* Judge B's scores “acquire”/,
  );

  await moot.review(id, { reviewer: 'Ann', decision: 'override', scores: [{ subject: 'challenger', grounding: 2 }] });
  await expect(moot.review(id, { reviewer: 'Bo', decision: 'approve', review_id: 'review-1' })).rejects.toThrow(
    'Ann answered review-1 with "override"',
  );
  await nthReview(moot, id, 2);
  await moot.review(id, { reviewer: 'Bo', decision: 'revise', comment: 'And antitrust?', review_id: 'review-2' });
  const { reviews, memo } = await nthReview(moot, id, 3);
  expect(reviews[2]).toMatchObject({
    stakes: expect.stringContaining("Neither judge's view would change"),
    overrides: [{ subject: 'challenger', grounding: 2, reviewer: 'Ann' }],
  });
  expect(memo!.scores.at(-1)).toMatchObject({ grounding: 2, overridden: ['grounding'] });
});
