import { LRUCache } from 'lru-cache';
import { prometheusContentType } from 'prom-client';
import { z } from 'zod';
import { metricsSchema, readMetrics, type Metrics, type MetricsFilter } from '../../client/metrics';
import type { Archive } from '../../archive/archive';
import { periodSchema, timeZoneSchema } from '../../domain/metrics/schema';
import type { App } from '../app';
import { clientsFor } from '../callers';
import { refusals } from '../errors';
import { toPrometheus } from '../prometheus';
import { endOf, instantSchema, pagingSchema } from '../schemas';

/** The figures read every debate. A slow answer is kept for 20 times what it took, so scrapes cannot fill a core. */
const SLOW_MS = 500;
const KEPT_FACTOR = 20;

const querySchema = pagingSchema.pick({ client: true }).extend({
  since: instantSchema.optional(),
  until: instantSchema.optional(),
  period: periodSchema.optional(),
  time_zone: timeZoneSchema.optional().describe('Whose days the periods follow. Default: UTC.'),
});

export function metricsRoutes(app: App, archive: Archive): void {
  const recent = new LRUCache<string, Metrics>({
    max: 100,
    async fetchMethod(filter, _, { options }) {
      const began = Date.now();
      const metrics = await readMetrics(archive, JSON.parse(filter) as MetricsFilter);
      const took = Date.now() - began;
      options.ttl = took > SLOW_MS ? took * KEPT_FACTOR : 1;
      return metrics;
    },
    ttl: 1,
    ignoreFetchAbort: true,
  });
  const read = (filter: MetricsFilter): Promise<Metrics> => recent.forceFetch(JSON.stringify(filter));

  app.get(
    '/figures',
    {
      config: { needs: 'read' },
      schema: {
        operationId: 'getFigures',
        summary: 'The operating figures, as `moot metrics --json` prints them',
        querystring: querySchema,
        response: { 200: metricsSchema.describe("The figures within the token's scope."), ...refusals() },
      },
    },
    ({ caller, query }) => read({ ...query, client: clientsFor(caller, query.client), until: endOf(query.until) }),
  );

  app.get(
    '/metrics',
    {
      config: { needs: 'read' },
      schema: {
        operationId: 'getMetrics',
        summary: 'The totals, for Prometheus',
        response: {
          200: {
            description: "The totals within the token's scope.",
            content: { 'text/plain': { schema: z.string() } },
          },
          ...refusals(),
        },
      },
    },
    async ({ caller }, reply) => {
      const { totals } = await read({ client: caller.clients });
      return reply.type(prometheusContentType).send(await toPrometheus(totals));
    },
  );
}
