import { ApplicationFailure, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities';
import { BAD_INPUT } from '../domain/failure';
import { describeProblems } from '../domain/text/problems';
import { deliverySchema } from '../domain/debate/webhook';

const { deliverWebhook } = proxyActivities<Activities>({
  startToCloseTimeout: '30s',
  scheduleToCloseTimeout: '3d',
  retry: { initialInterval: '1s', backoffCoefficient: 3, maximumInterval: '1h' },
});

/** One delivery. It is a workflow of its own so that its retries outlast the debate, and never hold it up. */
export async function webhook(input: unknown): Promise<void> {
  const delivery = deliverySchema.safeParse(input);
  if (!delivery.success) throw ApplicationFailure.nonRetryable(describeProblems(delivery.error), BAD_INPUT);
  await deliverWebhook(delivery.data);
}
