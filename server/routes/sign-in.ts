import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Archive } from '../../archive/archive';
import type { Project, Say } from '../../client/project';
import type { App } from '../app';
import { OpenIdProvider } from '../oidc';
import { attemptSchema } from '../schemas';
import { openSession } from '../sessions';
import { readForm } from '../uploads';

/** For the page alone. It keeps the attempt in its own tab, so no other site can finish a sign-in for it. */
export function signInRoutes(app: App, archive: Archive, project: Project, say: Say): void {
  const { oidc, tokens, public_url } = project.config.server;
  const open = { config: { needs: 'nothing' }, schema: { hide: true } } as const;
  app.get('/sign-in', open, () => ({ oidc: oidc !== undefined, tokens: tokens.length > 0 }));
  if (!oidc) return;

  const provider = new OpenIdProvider(oidc, project, say);
  const pageOf = ({ protocol, host }: FastifyRequest): string => `${public_url ?? `${protocol}://${host}`}/`;
  app.post('/sign-in/begin', { ...open, preValidation: readForm }, (request) => provider.begin(pageOf(request)));
  app.post(
    '/sign-in/finish',
    {
      ...open,
      preValidation: readForm,
      schema: { hide: true, body: attemptSchema.extend({ query: z.string().max(20_000) }) },
    },
    async (request) => {
      const { query, ...attempt } = request.body;
      const returned = Object.assign(new URL(pageOf(request)), { search: query });
      return { token: await openSession(archive, oidc, await provider.finish(returned, attempt)) };
    },
  );
}
