import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ForbiddenError } from '../client/debates/review';
import { ConflictError, InputError, InvalidInput, messageOf, MootError, NotFoundError } from '../domain/errors';

/** A refusal that only HTTP has a word for. */
export class HttpError extends MootError {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

const MEANINGS = {
  400: 'The request is malformed.',
  401: 'A token is needed, or this one is not known.',
  403: 'The token, the Host or the Origin is not allowed this.',
  404: "There is no such debate within the token's scope.",
  409: "The request does not fit the debate's state.",
  413: 'The body is too large.',
  415: 'The body is neither JSON nor a multipart form.',
  429: 'Too many requests.',
  503: 'Temporal, a worker or the archive is away.',
};

const refusalSchema = z.object({
  error: z.string(),
  message: z.string().optional().describe("The same in a form's words, where `error` names fields."),
});

/** The refusals that any route can give, and these. */
export function refusals(...more: (keyof typeof MEANINGS)[]): Record<number, z.ZodType> {
  const statuses = [400, 401, 403, 429, 503, ...more] as const;
  return Object.fromEntries(statuses.map((code) => [code, refusalSchema.describe(MEANINGS[code])]));
}

function statusOf(error: FastifyError): number {
  if (error instanceof ForbiddenError) return 403;
  if (error instanceof NotFoundError) return 404;
  if (error instanceof ConflictError) return 409;
  if (error instanceof InputError) return 400;
  if (error.statusCode && (error.statusCode < 500 || error instanceof HttpError)) return error.statusCode;
  const grpcCode: unknown = (error.cause as { code?: unknown } | undefined)?.code ?? error.code;
  return error instanceof MootError || grpcCode === GRPC_UNAVAILABLE ? 503 : 500;
}

const GRPC_UNAVAILABLE = 14;

export function answerErrors(
  say: (text: string) => void,
): (error: FastifyError, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const status = statusOf(error);
    // The route's pattern: a URL can hold a search or a codec ticket.
    if (status >= 500) say(`${request.method} ${request.routeOptions.url}: ${messageOf(error)}`);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    const message = status === 500 ? "Something went wrong. The server's log has the cause." : messageOf(error);
    void reply
      .code(status)
      .type('application/json')
      .send({ error: message, ...(error instanceof InvalidInput && { message: error.plain }) });
  };
}
