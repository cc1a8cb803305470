import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { UnansweredError } from '../client/debates/ask';
import { ForbiddenError } from '../client/debates/review';
import { ConflictError, InputError, InvalidInput, messageOf, MootError, NotFoundError } from '../domain/errors';

/** A refusal that only HTTP has a word for. */
export class HttpError extends MootError {
  constructor(
    readonly statusCode: number,
    message: string,
    /** For a client of OpenAI's API. */
    readonly reason?: string,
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
  502: 'The debate or the ask failed: no model answered, or the budget ran out.',
  503: 'Temporal, a worker or the archive is away.',
};

const refusalSchema = z.object({
  error: z.string(),
  message: z.string().optional().describe("The same in a form's words, where `error` names fields."),
});

type Status = keyof typeof MEANINGS;

function described(schema: z.ZodType, more: Status[]): Record<number, z.ZodType> {
  const statuses = [400, 401, 403, 429, 503, ...more] as const;
  return Object.fromEntries(statuses.map((code) => [code, schema.describe(MEANINGS[code])]));
}

/** The refusals that any route can give, and these. */
export function refusals(...more: Status[]): Record<number, z.ZodType> {
  return described(refusalSchema, more);
}

/** The same under /v1, where they have OpenAI's shape. */
export function chatRefusals(...more: Status[]): Record<number, z.ZodType> {
  const error = z.object({ message: z.string(), type: z.string(), param: z.null(), code: z.string().nullable() });
  return described(z.object({ error }), more);
}

const CHAT_ERRORS: Record<number, { type: string; code?: string }> = {
  401: { type: 'authentication_error', code: 'invalid_api_key' },
  403: { type: 'permission_error' },
  429: { type: 'rate_limit_error', code: 'rate_limit_exceeded' },
};

const isChat = ({ url }: FastifyRequest): boolean => url.startsWith('/v1/');

function statusOf(error: FastifyError): number {
  if (error instanceof ForbiddenError) return 403;
  if (error instanceof NotFoundError) return 404;
  if (error instanceof ConflictError) return 409;
  if (error instanceof InputError) return 400;
  if (error instanceof UnansweredError) return 502;
  if (error.statusCode && (error.statusCode < 500 || error instanceof HttpError)) return error.statusCode;
  const grpcCode: unknown = (error.cause as { code?: unknown } | undefined)?.code ?? error.code;
  return error instanceof MootError || grpcCode === GRPC_UNAVAILABLE ? 503 : 500;
}

const GRPC_UNAVAILABLE = 14;

/** What the caller is told of an error. One that is the server's own is logged. */
export function refusalOf(
  error: unknown,
  request: FastifyRequest,
  say: (text: string) => void,
): { status: number; body: object } {
  const status = statusOf(error as FastifyError);
  // The route's pattern: a URL can hold a search or a codec ticket.
  if (status >= 500) say(`${request.method} ${request.routeOptions.url}: ${messageOf(error)}`);
  const message = status === 500 ? "Something went wrong. The server's log has the cause." : messageOf(error);
  if (!isChat(request))
    return { status, body: { error: message, ...(error instanceof InvalidInput && { message: error.plain }) } };
  const { type, code } = CHAT_ERRORS[status] ?? { type: status >= 500 ? 'server_error' : 'invalid_request_error' };
  const reason = error instanceof HttpError ? error.reason : undefined;
  return { status, body: { error: { message, type, param: null, code: reason ?? code ?? null } } };
}

export function answerErrors(
  say: (text: string) => void,
): (error: FastifyError, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const { status, body } = refusalOf(error, request, say);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    // OpenAI's clients would repeat these by themselves, to no purpose.
    if (isChat(request) && (status === 409 || status === 502)) reply.header('x-should-retry', 'false');
    void reply.code(status).type('application/json').send(body);
  };
}
