import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { VERSION } from '../disk/package';
import type { App } from './app';
import { readForm } from './uploads';

type JsonObject = Record<string, unknown>;

const FILES = {
  type: 'array',
  items: { type: 'string', format: 'binary' },
  description: 'A document, spreadsheet, slide deck, email or ZIP. Every file part is a source, whatever its field.',
};

/** A route that reads a form takes its JSON body's fields as parts, and files beside them. */
function withForm(body: JsonObject): JsonObject {
  const { sources, ...fields } = body.properties as JsonObject;
  const form = { ...body, properties: { ...fields, files: FILES } };
  return { content: { 'application/json': { schema: body }, 'multipart/form-data': { schema: form } } };
}

/** Must come before the routes, whose zod schemas it reads. */
export async function describeApi(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'moot', version: VERSION, description: 'Start debates, follow them and review them.' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform(document) {
      const { schema, url } = jsonSchemaTransform(document);
      const { preValidation, config } = document.route;
      const body = preValidation === readForm && { body: withForm(schema.body as JsonObject) };
      return { url, schema: { ...schema, ...body, ...(config?.needs === 'nothing' && { security: [] }) } };
    },
  });
  app.get('/openapi.json', { config: { needs: 'nothing' }, schema: { hide: true } }, () => app.swagger());
}
