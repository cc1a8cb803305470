import { z } from 'zod';
import { variableNameSchema, webUrlSchema } from '../config/access';
import type { EventBody } from './events';

const webhookEventSchema = z.enum(['review.opened', 'debate.ended']);
type WebhookEvent = z.infer<typeof webhookEventSchema>;

export const webhookEntrySchema = z.strictObject({
  url: webUrlSchema.describe('Where to post.'),
  secret_env: variableNameSchema.describe(
    'The environment variable that holds the signing secret: `whsec_` and base64.',
  ),
  events: z.array(webhookEventSchema).min(1).default(webhookEventSchema.options).describe('When to post.'),
});

/** `secret` is resolved, so this never goes into a log, history or file. */
export interface Webhook extends z.infer<typeof webhookEntrySchema> {
  name: string;
  secret?: string;
}

/** It points at an archived event and holds none, so nobody can have a worker sign words of their own. */
export const deliverySchema = z.strictObject({
  profile: z.string().max(100),
  webhook: z.string().max(64),
  debate: z.string().max(1000),
  seq: z.int().nonnegative(),
});
export type Delivery = z.infer<typeof deliverySchema>;

/** A review that is only flagged waits for nobody, so it is not announced. */
export function webhookEventOf(event: EventBody): WebhookEvent | undefined {
  if (event.type === 'finished') return 'debate.ended';
  return event.type === 'review_opened' && event.review.state === 'open' ? 'review.opened' : undefined;
}
