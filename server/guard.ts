import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Archive } from '../archive/archive';
import { ForbiddenError } from '../client/debates/review';
import type { Right, ServerConfig } from '../domain/config/access';
import { isLoopback } from '../domain/models/network';
import { findCaller, requireRight, type Caller } from './callers';
import { HttpError } from './errors';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** `nothing`: the route holds no data, or checks its caller itself. `token`: any, whatever its rights. */
    needs?: Right | Right[] | 'token' | 'nothing';
    /** Other sites that may call the route. */
    origins?: () => Promise<string[]>;
  }
}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cache-control': 'no-store',
};

function parseUrl(text: string | undefined): URL | undefined {
  return text !== undefined && URL.canParse(text) ? new URL(text) : undefined;
}

/** Every request passes here before its body is read: where it comes from, how often, and on whose authority. */
export function guard(app: FastifyInstance, archive: Archive, config: ServerConfig, loopback: boolean): void {
  const publicUrl = parseUrl(config.public_url);
  const countRequest = app.createRateLimit({
    max: config.requests_per_minute,
    timeWindow: 60_000,
    keyGenerator: ({ caller, ip }) => caller?.sha256 ?? caller?.account ?? ip,
  });

  /** A site can point its own name at 127.0.0.1. Off loopback there are tokens, which that would not get it. */
  function checkHost({ hostname }: FastifyRequest): void {
    if (!loopback || isLoopback(hostname) || hostname.toLowerCase() === publicUrl?.hostname) return;
    throw new ForbiddenError('This server does not answer to that Host. Behind a proxy, set server.public_url.');
  }

  async function checkOrigin({ headers, method, routeOptions }: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { origin } = headers;
    const isOwn = origin && (parseUrl(origin)?.host === headers.host || origin === publicUrl?.origin);
    if (origin && !isOwn && (await routeOptions.config.origins?.())?.includes(origin)) {
      return void reply.headers({ 'access-control-allow-origin': origin, vary: 'Origin' });
    }
    const fromElsewhere = origin ? !isOwn : /^(cross|same)-site$/.test(String(headers['sec-fetch-site']));
    const followsLink = method === 'GET' && routeOptions.url === '/' && headers['sec-fetch-mode'] === 'navigate';
    if (fromElsewhere && !followsLink) throw new ForbiddenError('Requests from another site are refused.');
  }

  app.addHook('onRoute', ({ url, config: route }) => {
    if (!route?.needs) throw new Error(`The route ${url} does not say what it needs.`);
  });
  app.decorateRequest('caller');
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    checkHost(request);
    await checkOrigin(request, reply);

    const { needs = 'nothing' } = request.routeOptions.config;
    const rights = needs === 'nothing' || needs === 'token' ? ['read' as const] : [needs].flat();
    const caller = await findCaller(archive, config, request.headers.authorization, rights);
    if (typeof caller !== 'string') request.caller = caller;
    const count = await countRequest(request);
    if (!count.isAllowed && count.isExceeded) {
      reply.header('retry-after', count.ttlInSeconds);
      throw new HttpError(429, `Over ${count.max} requests a minute. Try again in ${count.ttlInSeconds} s.`);
    }

    if (needs === 'nothing') return;
    if (typeof caller === 'string') throw new HttpError(401, caller);
    if (needs !== 'token') for (const right of [needs].flat()) requireRight(caller, right);
  });
}
