import type { Archive } from '../../archive/archive';
import type { App } from '../app';
import { inScope } from '../callers';
import { refusals } from '../errors';
import { clientsSchema } from '../schemas';

export function clientRoutes(app: App, archive: Archive): void {
  app.get(
    '/clients',
    {
      // Whoever may only start debates picks a client too.
      config: { needs: 'token' },
      schema: {
        operationId: 'listClients',
        summary: 'The clients, each once whatever the case or spacing of its name',
        response: { 200: clientsSchema.describe("Those within the token's scope."), ...refusals() },
      },
    },
    async ({ caller }) => {
      const { clients: own = [], identify = String, rights } = caller;
      const known = rights.includes('read') ? (await archive.clients()).map(({ name }) => name) : [];
      const names = [...known.filter((name) => inScope(caller, name)), ...own];
      const firsts = new Map(names.toReversed().map((name) => [identify(name), name]));
      return { clients: [...firsts.values()].sort((a, b) => a.localeCompare(b)).map((name) => ({ name })) };
    },
  );
}
