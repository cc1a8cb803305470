import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { Stores } from '../../client/stores';
import type { LiveProject } from '../../client/live-project';
import { listProtocols } from '../../client/protocols';
import { workflowUrl } from '../../client/temporal/web-ui';
import { packagePath } from '../../disk/package';
import { DEFAULT_PROTOCOL } from '../../domain/debate/brief';
import type { App } from '../app';
import { seesAll } from '../callers';
import { HttpError, refusals } from '../errors';
import { sessionSchema } from '../schemas';
import { codecPathOf } from './codec';

const ASSETS = {
  '/': ['index.html', 'text/html'],
  '/app.js': ['app.js', 'text/javascript'],
  '/app.css': ['app.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

const HEALTH_MS = 3000;

/** The page itself, and what it and a monitor ask of the server rather than of a debate. */
export function pageRoutes(app: App, { archive, temporal }: Stores, live: LiveProject): void {
  for (const [url, [file, type]] of Object.entries(ASSETS)) {
    const body = readFileSync(packagePath('dist/server/page', file));
    app.get(url, { config: { needs: 'nothing' }, schema: { hide: true } }, (_, reply) =>
      reply.type(`${type}; charset=utf-8`).send(body),
    );
  }

  app.get(
    '/session',
    {
      config: { needs: 'token' },
      schema: {
        operationId: 'getSession',
        summary: "The caller's name, rights and scope",
        response: { 200: sessionSchema.describe('The caller.'), ...refusals() },
      },
    },
    async ({ caller }) => {
      const project = live.current;
      // A server that only shows a file has no Temporal.
      const link = await temporal.connect().catch(() => undefined);
      return {
        name: caller.name ?? null,
        rights: caller.rights,
        clients: caller.clients ?? null,
        protocol: project.config.protocol ?? DEFAULT_PROTOCOL,
        protocols: await listProtocols(project),
        depth: project.config.settings.depth,
        temporal_url: (link && seesAll(caller) && workflowUrl(link.target, '')) || null,
        codec_path: await codecPathOf(archive, caller),
      };
    },
  );

  app.get(
    '/healthz',
    {
      config: { needs: 'nothing' },
      schema: {
        operationId: 'getHealth',
        summary: 'Whether the archive and Temporal answer',
        response: { 200: z.object({ status: z.literal('ok') }).describe('Both do.'), ...refusals() },
      },
    },
    async () => {
      // Anyone may ask, so the answer names no address.
      const away = (what: string) => (): never => {
        throw new HttpError(503, `${what} does not answer.`);
      };
      await archive.head('').catch(away('The archive'));
      await temporal
        .request((client) =>
          client.withDeadline(Date.now() + HEALTH_MS, () => client.workflowService.getSystemInfo({})),
        )
        .catch(away('Temporal'));
      return { status: 'ok' as const };
    },
  );
}
