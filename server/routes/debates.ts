import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { cancelDebate } from '../../client/debates/cancel';
import { readExcerpt } from '../../client/debates/excerpt';
import { readRecord } from '../../client/debates/read';
import { MEDIA_TYPES, renderFile, type Format } from '../../client/render/file';
import type { Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { retryDebate } from '../../client/debates/start';
import { InputError, NotFoundError } from '../../domain/errors';
import { isOpen, statusSchema, type DebateRecord } from '../../domain/debate/record';
import { recordSchema } from '../../workflows/protocols/schemas';
import { MAX_SOURCES } from '../../domain/evidence/source';
import { capital } from '../../domain/render/words';
import type { App } from '../app';
import { clientsFor, findDebate, type Caller } from '../callers';
import { refusals } from '../errors';
import type { LiveProject } from '../../client/live-project';
import {
  debatePageSchema,
  endOf,
  excerptSchema,
  idParamsSchema,
  instantSchema,
  pagingSchema,
  wholeNumber,
} from '../schemas';

const MAX_EXCERPT_LENGTH = 100_000;
const READ = { needs: 'read' } as const;

const listQuerySchema = pagingSchema.extend({
  status: statusSchema.optional(),
  since: instantSchema.optional(),
  until: instantSchema.optional(),
  search: z
    .string()
    .max(500)
    .optional()
    .describe("A debate's ID or its start, or words that must all be in the brief, the result or the outcome."),
});

const excerptQuerySchema = z.strictObject({
  start: wholeNumber(0, 1e9).optional().describe("In characters, as in a citation's `check.span`."),
  end: wholeNumber(0, 1e9).optional().describe(`At most ${MAX_EXCERPT_LENGTH} after \`start\`, which is the default.`),
  context: wholeNumber(0, 10_000).optional().describe('Characters to add on either side.'),
});

const standingSchema = recordSchema.pick({ id: true, status: true });

export function debateRoutes(app: App, stores: Stores, live: LiveProject, say: Say): void {
  async function latest(caller: Caller, id: string): Promise<DebateRecord> {
    const archived = await findDebate(stores, caller, id);
    return isOpen(archived.status) ? readRecord(stores, id) : archived;
  }

  app.get(
    '/debates',
    {
      config: READ,
      schema: {
        operationId: 'listDebates',
        summary: 'List and search debates, newest first',
        querystring: listQuerySchema,
        response: { 200: debatePageSchema.describe('A page of debates.'), ...refusals() },
      },
    },
    async ({ caller, query: { client, status, since, until, search, limit = 50, offset = 0 } }) => {
      const filter = { client: clientsFor(caller, client), status, since, until: endOf(until), text: search };
      const found = await stores.archive.list({ ...filter, limit: limit + 1, offset });
      return { debates: found.slice(0, limit), next_offset: found.length > limit ? offset + limit : null };
    },
  );

  app.get(
    '/debates/:id',
    {
      config: READ,
      schema: {
        operationId: 'getDebate',
        summary: "A debate's record",
        params: idParamsSchema,
        response: { 200: recordSchema.describe('The record as it stands.'), ...refusals(404) },
      },
    },
    ({ caller, params }) => latest(caller, params.id),
  );

  /** A fork's comparison is left out, since its parent may be outside the token's scope. */
  async function sendMemo(caller: Caller, id: string, format: Format, reply: FastifyReply): Promise<void> {
    const file = await renderFile(stores.archive, await latest(caller, id), format, {
      print: live.current.config.print,
    });
    const type = MEDIA_TYPES[format];
    if (format !== 'markdown') reply.header('content-disposition', `attachment; filename="memo.${format}"`);
    await reply.type(type.startsWith('text/') ? `${type}; charset=utf-8` : type).send(file);
  }

  app.get(
    '/debates/:id/memo',
    {
      config: READ,
      schema: {
        operationId: 'getMemo',
        summary: "A debate's result, as Markdown or as one HTML file",
        params: idParamsSchema,
        querystring: z.strictObject({ format: z.enum(['markdown', 'html']).default('markdown') }),
        response: {
          200: {
            description: 'The result as it stands.',
            content: { 'text/markdown': { schema: z.string() }, 'text/html': { schema: z.string() } },
          },
          ...refusals(404),
        },
      },
    },
    ({ caller, params, query }, reply) => sendMemo(caller, params.id, query.format, reply),
  );

  for (const format of ['docx', 'pdf'] as const) {
    app.get(
      `/debates/:id/memo.${format}`,
      {
        config: READ,
        schema: {
          operationId: `getMemo${capital(format)}`,
          summary: `A debate's result, as a ${format === 'pdf' ? 'PDF' : 'Word'} file`,
          params: idParamsSchema,
          response: {
            200: {
              description: 'The result as it stands.',
              content: { [MEDIA_TYPES[format]]: { schema: z.string().meta({ format: 'binary' }) } },
            },
            ...refusals(404),
          },
        },
      },
      ({ caller, params }, reply) => sendMemo(caller, params.id, format, reply),
    );
  }

  app.get(
    '/debates/:id/sources/:index',
    {
      config: READ,
      schema: {
        operationId: 'getExcerpt',
        summary: 'A stretch of one of the sources, as the debate saw it',
        params: idParamsSchema.extend({ index: wholeNumber(0, MAX_SOURCES).describe('In `brief.sources`, from 0.') }),
        querystring: excerptQuerySchema,
        response: { 200: excerptSchema.describe('The excerpt.'), ...refusals(404) },
      },
    },
    async ({ caller, params: { id, index }, query: { start = 0, end = start + MAX_EXCERPT_LENGTH, context = 0 } }) => {
      const source = (await findDebate(stores, caller, id)).brief.sources[index];
      if (!source) throw new NotFoundError(`${id} has no source ${index}.`);
      if (end < start || end > start + MAX_EXCERPT_LENGTH)
        throw new InputError(`end must be from start to start + ${MAX_EXCERPT_LENGTH}.`);
      return readExcerpt(stores.archive, source, { start, end, context });
    },
  );

  const actions = {
    cancel: {
      summary: 'Cancel an open debate',
      act: async (id: string) => (await cancelDebate(stores, say, id)).status,
    },
    retry: {
      summary: 'Carry on a failed or cancelled debate under the config as it is now, reusing every finished call',
      act: async (id: string) => retryDebate(stores, await live.reload(), say, id).then(() => 'running' as const),
    },
  };
  for (const [name, { summary, act }] of Object.entries(actions)) {
    app.post(
      `/debates/:id/${name}`,
      {
        config: { needs: 'start' },
        schema: {
          operationId: `${name}Debate`,
          summary,
          params: idParamsSchema,
          response: { 200: standingSchema.describe('Done.'), ...refusals(404, 409, 415) },
        },
      },
      async ({ caller, params: { id } }) => {
        await findDebate(stores, caller, id);
        return { id, status: await act(id) };
      },
    );
  }
}
