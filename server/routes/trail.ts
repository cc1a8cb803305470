import { z } from 'zod';
import type { Archive } from '../../archive/archive';
import { openTrail, type Trail } from '../../client/audit/open-trail';
import { ForbiddenError } from '../../client/debates/review';
import { exampleTrail } from '../../disk/example';
import { ConflictError } from '../../domain/errors';
import type { App } from '../app';
import { refusals } from '../errors';
import { trailSchema } from '../schemas';

/** An exported trail that a server shows beside its archive's debates. It joins no list and no figure. */
export interface ShownTrail {
  id: string;
  open(): Promise<Trail>;
  /** The server is there for this file only, and has no Temporal. */
  alone: boolean;
}

/** It is verified when somebody first opens it. */
export function shownExample(path?: string): ShownTrail | undefined {
  const example = exampleTrail(path);
  let opening: Promise<Trail> | undefined;
  return example && { id: example.id, open: () => (opening ??= openTrail(example.path)), alone: false };
}

/** The archive, with the trail's debate where it has none of that ID. */
export function withTrail(archive: Archive, trail: ShownTrail | undefined): Archive {
  if (!trail) return archive;
  const { id: own, open } = trail;
  return {
    ...archive,
    head: async (id) => (await archive.head(id)) ?? (id === own ? (await open()).head(id) : undefined),
    record: async (id) => (id === own && !(await archive.head(id)) ? (await open()).record : archive.record(id)),
    snapshot: async (hash) => (await archive.snapshot(hash)) ?? (await open()).snapshot(hash),
  };
}

/** Must come before the routes that change a debate. `archive` is the one without the trail. */
export function trailRoutes(app: App, archive: Archive, trail: ShownTrail | undefined): void {
  const isShown = async (): Promise<boolean> => trail !== undefined && !(await archive.head(trail.id));

  app.addHook('onRequest', async (request) => {
    const { caller, method, params } = request;
    if (trail?.alone && caller)
      request.caller = { ...caller, rights: caller.rights.filter((right) => right === 'read') };
    if (method !== 'POST' || !trail) return;
    if (trail.alone) throw new ForbiddenError('This server only shows an exported trail.');
    if ((params as { id?: string }).id === trail.id && (await isShown()))
      throw new ConflictError('This debate is an example that is read from a file. Start one of your own.');
  });

  app.get(
    '/trail',
    {
      config: { needs: 'read' },
      schema: {
        operationId: 'getTrail',
        summary: 'The exported trail that this server shows, such as the example',
        response: {
          200: z.object({ trail: trailSchema.nullable() }).describe('Null if there is none.'),
          ...refusals(),
        },
      },
    },
    // A token that has clients sees only their debates.
    async ({ caller }) => ({
      trail: trail && !caller.clients && (await isShown()) ? { id: trail.id, example: !trail.alone } : null,
    }),
  );
}
