import { z } from 'zod';
import { askDebate } from '../../client/debates/ask';
import type { Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { askedSchema, askSchema } from '../../domain/debate/ask';
import type { App } from '../app';
import { findDebate, idOfKey } from '../callers';
import { refusals } from '../errors';
import type { LiveProject } from '../../client/live-project';
import { idempotencyKeySchema, idParamsSchema } from '../schemas';
import { untilGone } from '../waiting';

export function askRoutes(app: App, stores: Stores, live: LiveProject, say: Say): void {
  app.post(
    '/debates/:id/asks',
    {
      // It spends money, and its answer shows the debate.
      config: { needs: ['start', 'read'] },
      schema: {
        operationId: 'askDebate',
        summary: 'Answer a question from a debate that has ended and its sources',
        params: idParamsSchema,
        headers: z.object({
          'idempotency-key': idempotencyKeySchema.describe(
            'The same key and question again give the first answer. The same key with another question is a 409.',
          ),
        }),
        body: askedSchema,
        response: {
          200: askSchema.describe("The answer, now among the record's `asks`."),
          ...refusals(404, 409, 413, 415, 502),
        },
      },
    },
    async ({ caller, params: { id }, body: { question, by }, headers }, reply) => {
      await findDebate(stores, caller, id);
      const key = headers['idempotency-key'];
      const options = { by: caller.name ?? by ?? undefined, id: key && idOfKey(caller, key), signal: untilGone(reply) };
      return askDebate(stores, live.current, say, id, question, options);
    },
  );
}
