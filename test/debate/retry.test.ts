import { renderResult } from '../../client';
import { GATE_STARTER } from '../../domain/study/trials';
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
  const { moot, record } = await h.run({ script: () => ({ fault: 'bad_key' }), brief: BRIEF, startedBy: GATE_STARTER });
  await expect(moot.retry(record.id)).rejects.toThrow('Run the gate again');
});
