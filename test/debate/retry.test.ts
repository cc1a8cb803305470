import { renderResult } from '../../client';
import { asTrial } from '../../domain/study/trials';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const disagreeing: Script = (request) =>
  kindOf(request) === 'score' ? { json: { grounding: request.model === 'judge_a' ? 5 : 2 } } : undefined;

/** The review is answered with an override, and the synthesizer then fails. */
async function failedAfterReview(script: Script) {
  const { moot, record } = await h.run({ script });
  h.models.script = () => ({ fault: 'bad_key' });
  await moot.review(record.id, {
    reviewer: 'R',
    decision: 'override',
    scores: [{ subject: 'optimist', grounding: 1 }],
  });
  expect((await moot.watch(record.id)).status).toBe('failed');
  h.models.script = disagreeing;
  await moot.retry(record.id);
  return { moot, retried: await moot.watch(record.id) };
}

test('an answered review stands when the scores are the same', async () => {
  expect((await failedAfterReview(disagreeing)).retried).toMatchObject({ status: 'completed', reviews: { length: 1 } });
});

test('but is not applied to a dispute that the reviewer never saw', async () => {
  const { retried } = await failedAfterReview((request) =>
    request.model === 'judge_b' ? { fault: 'bad_key' } : disagreeing(request),
  );
  expect(retried.reviews).toMatchObject([
    { reason: 'judge_absent', state: 'resolved' },
    { reason: 'judges_disagree', state: 'open' },
  ]);
});

test('a debate whose history is lost can be closed and carried on, and its old review no longer heads the memo', async () => {
  const { moot, record } = await h.run({ script: disagreeing });
  const { id } = record;
  await h.client.workflowService.deleteWorkflowExecution({
    namespace: 'default',
    workflowExecution: { workflowId: id },
  });
  await until(
    () =>
      h.client.workflow
        .getHandle(id)
        .describe()
        .then(
          () => false,
          () => true,
        ),
    'the history to go',
  );
  const requests = h.requests().length;

  await expect(moot.cancel(id)).rejects.toThrow('--force');
  expect((await moot.cancel(id, { force: true })).status).toBe('cancelled');
  await moot.retry(id);
  await moot.watch(id);
  await moot.review(id, { reviewer: 'R', decision: 'approve', review_id: 'review-2' });
  const ended = await moot.watch(id);

  expect(ended).toMatchObject({ status: 'completed', reviews: [{ state: 'superseded' }, { state: 'resolved' }] });
  expect(renderResult(ended)).not.toContain('Unreviewed');
  expect(h.requests()).toHaveLength(requests);
  expect((await moot.verify()).problems).toEqual([]);
});

test("the gate's debates, which hold planted turns, are not retried", async () => {
  h.models.script = () => ({ fault: 'bad_key' });
  h.workerConfig = h.config();
  const args = [{ brief: BRIEF, ...asTrial('gate') }];
  await h.client.workflow.execute('debate', { workflowId: 'trial', taskQueue: 'moot', args }).catch(() => undefined);
  await expect((await h.connect()).retry('trial')).rejects.toThrow('Run the gate again');
});

test.each(['moot gate', 'moot experiment'])(
  'a debate that "%s" started by name is an ordinary one',
  async (startedBy) => {
    const brief = { ...BRIEF, client: startedBy };
    const { moot, record } = await h.run({ script: () => ({ fault: 'bad_key' }), protocol: 'duel', brief, startedBy });
    h.models.script = undefined;
    await moot.retry(record.id);
    expect(await moot.watch(record.id)).toMatchObject({ status: 'completed', started_by: startedBy, trial: null });
    expect(await moot.metrics({ client: startedBy })).toMatchObject({ trials_left_out: 0, totals: { debates: 1 } });
  },
);

test('no call takes the ID of one that was in flight when the debate was terminated', async () => {
  h.models.script = ({ model }) => (model === 'risk_officer' ? { fault: 'hang' } : undefined);
  const moot = await h.connect({ decision: { stagger: false } });
  const { id } = await moot.start({ brief: BRIEF });
  await until(async () => (await moot.show(id)).turns.length === 4);
  await h.client.workflow.getHandle(id).terminate();
  h.models.script = undefined;
  await moot.retry(id);

  const asked: string[] = [];
  await moot.watch(id, { onEvent: (event) => event.type === 'asking' && asked.push(event.call) });
  expect(asked).toHaveLength(22);
  expect(new Set(asked).size).toBe(22);
});

describe('a budget that was approved once more before a retry', () => {
  const budget = (max_tokens: number) => ({ budget: { max_tokens, on_exceed: 'review' } });
  const usage = { input: 3000, output: 1000 };

  /** A duel is six calls of 4,000 tokens. The third needs an approval, and the fourth fails. */
  async function retriedUnder(max_tokens: number) {
    const script: Script = () => (h.requests().length > 3 ? { fault: 'bad_key' } : { usage });
    const { moot, record } = await h.run({ protocol: 'duel', script, config: budget(10_000) });
    await moot.review(record.id, { reviewer: 'R', decision: 'approve' });
    expect((await moot.watch(record.id)).status).toBe('failed');
    h.models.script = () => ({ usage });
    await (await h.connect(budget(max_tokens))).retry(record.id);
    return moot.watch(record.id);
  }

  test('does not multiply a new budget', async () => {
    expect(await retriedUnder(16_000)).toMatchObject({ status: 'waiting_for_review', turns: { length: 4 } });
  });

  test('still counts under the same budget', async () => {
    expect(await retriedUnder(10_000)).toMatchObject({ status: 'waiting_for_review', turns: { length: 5 } });
  });
});
