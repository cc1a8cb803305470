import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ForbiddenError } from '../../client/debates/review';
import type { Archive } from '../../archive/archive';
import type { Stores } from '../../client/stores';
import type { Token } from '../../domain/config/access';
import type { App } from '../app';
import { seesAll, type Caller } from '../callers';
import { HttpError, refusals } from '../errors';
import { sameSecret } from '../sessions';

const payloadsSchema = z.object({
  payloads: z
    .array(z.object({ metadata: z.record(z.string(), z.base64()).optional(), data: z.base64().optional() }))
    .max(1000),
});

/** Only a token: a ticket would outlast a sign-in. */
const mayDecode = (caller: Caller): boolean => caller.sha256 !== undefined && seesAll(caller);

/** Temporal's Web UI sends a token only after a single sign-on. A path with a ticket in it opens the codec alone. */
export async function codecPathOf(archive: Archive, caller: Caller): Promise<string | null> {
  if (!archive.encrypted || !mayDecode(caller)) return null;
  return `/codec/${await archive.authenticate('codec', caller.sha256 as string)}`;
}

function mapValues<From, To>(map: Record<string, From> | null = {}, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(map ?? {}).map(([name, value]) => [name, change(value)]));
}

/** Temporal's remote codec protocol. */
export function codecRoutes(app: App, { archive, temporal }: Stores, tokens: Token[]): void {
  async function origins(): Promise<string[]> {
    const { ui_url } = (await temporal.connect()).target;
    const origin = ui_url && URL.canParse(ui_url) ? new URL(ui_url).origin : undefined;
    return origin ? [origin, origin.replace('//127.0.0.1', '//localhost')] : [];
  }

  async function checkToken({ caller }: FastifyRequest): Promise<void> {
    if (!mayDecode(caller)) throw new ForbiddenError("The codec needs a token that may read every client's debates.");
  }

  async function checkTicket({ params }: FastifyRequest): Promise<void> {
    const path = `/codec/${(params as { ticket: string }).ticket}`;
    for (const token of tokens) if (sameSecret(path, (await codecPathOf(archive, token)) ?? '')) return;
    throw new HttpError(401, 'This is not the codec endpoint of any token.');
  }

  for (const direction of ['decode', 'encode'] as const) {
    for (const ticketed of [false, true]) {
      const url = `/codec${ticketed ? '/:ticket' : ''}/${direction}`;
      app.options(url, { config: { needs: 'nothing', origins }, schema: { hide: true } }, (_, reply) =>
        reply.code(204).header('access-control-allow-headers', 'authorization, content-type, x-namespace').send(),
      );
      app.post(
        url,
        {
          config: { needs: ticketed ? 'nothing' : 'read', origins },
          onRequest: ticketed ? checkTicket : checkToken,
          schema: {
            hide: ticketed,
            operationId: `${direction}Payloads`,
            summary: `Temporal's remote codec: ${direction}`,
            body: payloadsSchema,
            response: { 200: payloadsSchema.describe('The payloads, in order.'), ...refusals(413, 415) },
          },
        },
        async ({ body }) => {
          const { encrypted, payloadCodec: codec } = archive;
          if (!encrypted) return body;
          const bytes = (text = ''): Buffer => Buffer.from(text, 'base64');
          const text = (data?: Uint8Array | null): string => Buffer.from(data ?? []).toString('base64');
          const given = body.payloads.map(({ metadata, data }) => ({
            metadata: mapValues(metadata, bytes),
            data: bytes(data),
          }));
          const changed = await codec[direction](given);
          return {
            payloads: changed.map(({ metadata, data }) => ({ metadata: mapValues(metadata, text), data: text(data) })),
          };
        },
      );
    }
  }
}
