import { reviewQueue } from '../../client/debates/read';
import { submitReview } from '../../client/debates/review';
import type { LiveProject } from '../../client/live-project';
import type { Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { InvalidInput } from '../../domain/errors';
import { reviewSchema } from '../../domain/review/review';
import type { App } from '../app';
import { clientsFor, findDebate } from '../callers';
import { refusals } from '../errors';
import { idParamsSchema, pagingSchema, reviewBodySchema, reviewPageSchema } from '../schemas';
import { readForm } from '../uploads';

export function reviewRoutes(app: App, stores: Stores, live: LiveProject, say: Say): void {
  app.get(
    '/reviews',
    {
      config: { needs: 'read' },
      schema: {
        operationId: 'listReviews',
        summary: 'The reviews that wait for a person, oldest first',
        querystring: pagingSchema,
        response: { 200: reviewPageSchema.describe('A page of the queue.'), ...refusals() },
      },
    },
    async ({ caller, query: { client, limit = 50, offset = 0 } }) => {
      const queue = await reviewQueue(stores.archive, { client: clientsFor(caller, client) });
      const end = offset + limit;
      return { reviews: queue.slice(offset, end), total: queue.length, next_offset: queue.length > end ? end : null };
    },
  );

  app.post(
    '/debates/:id/reviews',
    {
      config: { needs: 'review' },
      preValidation: readForm,
      schema: {
        operationId: 'submitReview',
        summary: "Answer a debate's open review",
        params: idParamsSchema,
        body: reviewBodySchema,
        response: { 200: reviewSchema.describe('The answer counts.'), ...refusals(404, 409, 413, 415) },
      },
    },
    async ({ caller, params: { id }, body, uploads = [] }) => {
      const reviewer = caller.name ?? body.reviewer;
      if (reviewer === undefined) throw new InvalidInput('reviewer: say who is reviewing', 'Say who is reviewing.');
      await findDebate(stores, caller, id);
      const sources = [...(body.sources ?? []), ...uploads];
      return submitReview(
        stores,
        live.current,
        say,
        id,
        { ...body, reviewer, sources, ...(caller.account && { account: caller.account }) },
        { attest: caller.name !== undefined },
      );
    },
  );
}
