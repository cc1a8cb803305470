import fc from 'fast-check';
import { useHarness } from '../support/harness';
import { panelConfig, panelReply, questionOn } from '../support/panel';

const h = useHarness();

const bytes = (text: string) => Buffer.from(text);
const answer = '{"reviewer":"R","decision":"approve"}';

/** What another language's client, or a slip at Temporal's command line, can send. None is a sound answer. */
const payload = fc.record({
  metadata: fc.oneof(
    { weight: 3, arbitrary: fc.constant({ encoding: bytes('json/plain') }) },
    fc
      .constantFrom('binary/plain', 'binary/null', 'json/protobuf', 'text/xml')
      .map((name) => ({ encoding: bytes(name) })),
    fc.constant({}),
  ),
  data: fc.oneof(
    fc.uint8Array(),
    fc.json().map(bytes),
    fc.nat(answer.length - 1).map((end) => bytes(answer.slice(0, end))),
    fc.constant(bytes(`{"reviewer":${'['.repeat(20_000)}${']'.repeat(20_000)}}`)),
  ),
});

test('no bytes in a signal stall or answer a review', async () => {
  const brief = { question: questionOn('east', true) };
  const { providers, ...config } = panelConfig(h.models);
  const { moot, record } = await h.run({ protocol: 'adversarial', brief, script: panelReply, config });
  const to = { namespace: 'default', workflowExecution: { workflowId: record.id }, signalName: 'review' };
  for (const payloads of fc.sample(fc.array(payload, { maxLength: 2 }), { seed: 9, numRuns: 100 })) {
    await h.client.workflowService.signalWorkflowExecution({ ...to, input: { payloads } });
  }
  const foreign = { metadata: { encoding: bytes('binary/moot-encrypted') }, data: bytes(answer) };
  await h.client.workflowService.signalWorkflowExecution({ ...to, input: { payloads: [foreign] } });

  expect(await moot.show(record.id)).toMatchObject({
    status: 'waiting_for_review',
    warnings: expect.arrayContaining(['More review signals were ignored.']),
  });
  await moot.review(record.id, { reviewer: 'R', decision: 'approve' });
  expect((await moot.watch(record.id)).status).toBe('completed');
});

test('any bytes as the input fail the workflow with a reason', async () => {
  const start = { namespace: 'default', workflowType: { name: 'debate' }, taskQueue: { name: 'moot' } };
  for (const [nth, input] of fc.sample(payload, { seed: 9, numRuns: 15 }).entries()) {
    const workflowId = `input-${nth}`;
    await h.client.workflowService.startWorkflowExecution({
      ...start,
      workflowId,
      requestId: workflowId,
      input: { payloads: [input] },
    });
    await expect(h.client.workflow.getHandle(workflowId).result()).rejects.toMatchObject({
      cause: { type: 'BadInput' },
    });
  }
});
