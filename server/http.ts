import type { AddressInfo } from 'node:net';
import multipart from '@fastify/multipart';
import rateLimit from '@fastify/rate-limit';
import fastify, { type HTTPMethods } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Project, Say } from '../client/project';
import type { Stores } from '../client/stores';
import { checkTokens, spellingsApart } from '../domain/config/access';
import { InputError, InvalidInput, messageOf, NotFoundError } from '../domain/errors';
import { isLoopback } from '../domain/models/network';
import { describeProblems, plainProblems } from '../domain/text/problems';
import type { App } from './app';
import { answerErrors, HttpError } from './errors';
import { FORM_LIMITS } from './form-limits';
import { guard } from './guard';
import { LiveProject } from '../client/live-project';
import { describeApi } from './openapi';
import { askRoutes } from './routes/asks';
import { chatRoutes } from './routes/chat';
import { clientRoutes } from './routes/clients';
import { codecRoutes } from './routes/codec';
import { debateRoutes } from './routes/debates';
import { eventRoutes } from './routes/events';
import { metricsRoutes } from './routes/metrics';
import { pageRoutes } from './routes/page';
import { reviewRoutes } from './routes/reviews';
import { signInRoutes } from './routes/sign-in';
import { startRoutes } from './routes/start';
import { shownExample, trailRoutes, withTrail, type ShownTrail } from './routes/trail';
import { MAX_JSON_BYTES } from './uploads';

interface HttpServer {
  url: string;
  close(): Promise<void>;
}

const UPLOAD_MS = 5 * 60_000;
const DRAIN_MS = 3000;
const METHODS: HTTPMethods[] = ['GET', 'HEAD', 'POST', 'OPTIONS'];

/** Listens, once the tokens are in order and Temporal answers. The stores stay the caller's to close. */
export async function startHttpServer(
  stores: Stores,
  project: Project,
  say: Say,
  at: { host: string; port: number },
  trail = shownExample(),
): Promise<HttpServer> {
  const config = project.config.server;
  checkTokens(config.tokens);
  const exposed = [at.host, config.public_url && new URL(config.public_url).hostname].find(
    (host) => host !== undefined && !isLoopback(host),
  );
  if (exposed !== undefined && config.tokens.length === 0 && !config.oidc) {
    throw new InputError(
      `Serving beyond this machine (${exposed}) needs a token. Set MOOT_API_TOKEN to the output of ` +
        '`openssl rand -hex 32`, or set server.tokens or server.oidc in moot.yaml.',
    );
  }
  const apart = spellingsApart(config).map((name) => `"${name}"`);
  if (apart.length > 0)
    say(
      `${apart.join(', ')} stay separate clients, since they have different tokens. To merge them, spell them alike under server.tokens in moot.yaml.`,
    );
  if (!trail?.alone) await stores.temporal.connect();

  const app = await createApp(stores, project, say, isLoopback(at.host), trail);
  await app.listen(at).catch(async (error: unknown) => {
    await app.close();
    throw new InputError(
      `Cannot listen on ${at.host}:${at.port} (${messageOf(error)}). Choose another --port or --host.`,
    );
  });
  const { port } = app.server.address() as AddressInfo;
  return {
    url: `http://${at.host.includes(':') ? `[${at.host}]` : at.host}:${port}`,
    async close() {
      const impatience = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
      await app.close().finally(() => clearTimeout(impatience));
    },
  };
}

async function createApp(own: Stores, project: Project, say: Say, loopback: boolean, trail?: ShownTrail): Promise<App> {
  const stores = { ...own, archive: withTrail(own.archive, trail) };
  const config = project.config.server;
  const onError = answerErrors(say);
  const app = fastify({
    bodyLimit: MAX_JSON_BYTES,
    requestTimeout: UPLOAD_MS,
    routerOptions: { maxParamLength: 4000 },
    frameworkErrors: onError,
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler<z.ZodType>(({ schema }) => (value) => {
    const parsed = schema.safeParse(value);
    return parsed.success
      ? { value: parsed.data }
      : { error: new InvalidInput(describeProblems(parsed.error), plainProblems(parsed.error)) };
  });
  // A reply is the client library's own value. Its schema documents it, and must not drop a newer field.
  app.setSerializerCompiler(() => (value) => JSON.stringify(value));
  app.removeContentTypeParser('text/plain');
  app.setErrorHandler(onError);

  await app.register(rateLimit, { global: false });
  await app.register(multipart, { limits: FORM_LIMITS });
  guard(app, stores.archive, config, loopback);
  // Before the body is read, so that its faults do not hide this one.
  app.addHook('onRequest', async ({ is404, url }, reply) => {
    if (!is404) return;
    const allowed = METHODS.filter((method) => app.findRoute({ method, url }));
    if (allowed.length === 0) throw new NotFoundError('There is no such route. /openapi.json lists them.');
    reply.header('allow', allowed.join(', '));
    throw new HttpError(405, `This route takes ${allowed.join(', ')}.`);
  });
  await describeApi(app);
  const live = new LiveProject(project);
  trailRoutes(app, own.archive, trail);
  startRoutes(app, stores, live);
  debateRoutes(app, stores, live, say);
  eventRoutes(app, stores, say);
  reviewRoutes(app, stores, live, say);
  askRoutes(app, stores, live, say);
  clientRoutes(app, stores.archive);
  signInRoutes(app, stores.archive, project, say);
  chatRoutes(app, stores, live, say);
  metricsRoutes(app, stores.archive);
  pageRoutes(app, stores, live);
  codecRoutes(app, stores, config.tokens);
  return app;
}
