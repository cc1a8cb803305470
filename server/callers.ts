import { createHash, timingSafeEqual } from 'node:crypto';
import { readRecord } from '../client/debates/read';
import { ForbiddenError } from '../client/debates/review';
import type { Stores } from '../client/stores';
import { rightSchema, type Right, type Token } from '../domain/config/access';
import { NotFoundError } from '../domain/errors';
import type { DebateRecord } from '../domain/debate/record';

/** Who is asking. Only a named token has a name, and only a scoped one has clients. */
export type Caller = Omit<Token, 'token_env'>;

/** On loopback with no token configured, whoever reaches the port. */
const ANYONE: Caller = { rights: rightSchema.options };

export function sameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export function findCaller(tokens: Token[], authorization: string | undefined): Caller | undefined {
  if (tokens.length === 0) return ANYONE;
  const given = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];
  const sha256 = given && createHash('sha256').update(given.trim()).digest('hex');
  return sha256 ? tokens.find((token) => sameSecret(sha256, token.sha256 ?? '')) : undefined;
}

/** Each name has keys of its own, so that nobody can reach, or block, another's debate by guessing one. */
export function idOfKey({ name }: Caller, key: string): string {
  const hash = createHash('sha256').update(JSON.stringify([name ?? null, key]));
  return `key-${hash.digest('hex').slice(0, 20)}`;
}

export function requireRight({ rights }: Caller, right: Right): void {
  if (!rights.includes(right)) throw new ForbiddenError(`This token does not have the right "${right}".`);
}

function inScope({ clients }: Caller, client: string | undefined): boolean {
  return !clients || (client !== undefined && clients.includes(client));
}

export function requireClient(caller: Caller, client: string | undefined): void {
  if (!inScope(caller, client))
    throw new ForbiddenError(`This token is only for these clients: ${caller.clients?.join(', ')}. Name one of them.`);
}

/** The clients that a listing may cover. Undefined is all of them. */
export function clientsFor(caller: Caller, client: string | undefined): string[] | undefined {
  if (client === undefined) return caller.clients;
  requireClient(caller, client);
  return [client];
}

/** The archive's copy, which may lag behind. Another client's debate looks exactly like one that does not exist. */
export async function findDebate(stores: Stores, caller: Caller, id: string): Promise<DebateRecord> {
  const archived = await stores.archive.record(id);
  if (archived && inScope(caller, archived.brief.client)) return archived;
  // Another Temporal client may have started it an instant ago.
  if (!archived && !caller.clients) return readRecord(stores, id);
  throw new NotFoundError(`There is no debate called ${id}.`);
}
