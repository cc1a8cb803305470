import { z } from 'zod';
import { estimateRequest } from '../../client/debates/estimate';
import type { DebateRequest } from '../../client/debates/request';
import type { Stores } from '../../client/stores';
import { startDebate } from '../../client/debates/start';
import type { App } from '../app';
import { findDebate, idOfKey, requireClient, type Caller } from '../callers';
import { refusals } from '../errors';
import type { LiveProject } from '../../client/live-project';
import { estimateSchema, idempotencyKeySchema, startBodySchema, startedSchema, type StartBody } from '../schemas';
import { readForm, type Upload } from '../uploads';

const headersSchema = z.object({
  'idempotency-key': idempotencyKeySchema.describe(
    'The same key and brief again attach to the first debate. The same key with another brief is a 409.',
  ),
});

function requestOf(caller: Caller, body: StartBody, uploads: Upload[] = []): DebateRequest {
  const { brief, protocol, depth, review, started_by } = body;
  // A debate for a client is shown that client's confidential context.
  requireClient(caller, brief.client);
  const sources = [...brief.sources, ...uploads];
  return { brief: { ...brief, sources }, protocol, depth, review, startedBy: caller.name ?? started_by };
}

export function startRoutes(app: App, stores: Stores, live: LiveProject): void {
  const route = { config: { needs: 'start' }, preValidation: readForm } as const;

  app.post(
    '/debates',
    {
      ...route,
      schema: {
        operationId: 'startDebate',
        summary: 'Start a debate',
        headers: headersSchema,
        body: startBodySchema,
        response: {
          201: startedSchema.describe('The debate has started.'),
          200: startedSchema.describe('The Idempotency-Key has started this debate before.'),
          ...refusals(404, 409, 413, 415),
        },
      },
    },
    async ({ caller, body, headers, uploads }, reply) => {
      const request = requestOf(caller, body, uploads);
      const parent = body.parent === undefined ? undefined : await findDebate(stores, caller, body.parent);
      const key = headers['idempotency-key'];
      const warnings: string[] = [];
      const id = key && idOfKey(caller, key);
      const started = await startDebate(
        stores,
        live.current,
        (text) => warnings.push(text),
        { ...request, id },
        { parent },
      );
      reply.code(started.attached ? 200 : 201).header('location', `/debates/${started.id}`);
      return { ...started, warnings };
    },
  );

  app.post(
    '/estimates',
    {
      ...route,
      schema: {
        operationId: 'estimateDebate',
        summary: 'Estimate calls, tokens and cost, without calling a model',
        body: startBodySchema,
        response: { 200: estimateSchema.describe('The estimate.'), ...refusals(413, 415) },
      },
    },
    async ({ caller, body, uploads }) => {
      const warnings: string[] = [];
      const estimate = await estimateRequest(
        live.current,
        (text) => warnings.push(text),
        requestOf(caller, body, uploads),
      );
      return { ...estimate, warnings };
    },
  );
}
