import { createHash } from 'node:crypto';
import type { Archive, Identify } from '../archive/archive';
import { readRecord } from '../client/debates/read';
import { ForbiddenError } from '../client/debates/review';
import type { Stores } from '../client/stores';
import { rightSchema, type Permissions, type Right, type ServerConfig, type Token } from '../domain/config/access';
import { NotFoundError } from '../domain/errors';
import type { DebateRecord } from '../domain/debate/record';
import { sameName } from '../domain/text/names';
import { pasteProblem } from '../domain/text/pasted-token';
import { isSession, readSession, sameSecret } from './sessions';

/** Who is asking. Only a named token or a sign-in has a name, and only a scoped one has clients. */
export interface Caller extends Omit<Token, 'token_env'> {
  /** Of a person who signed in by OpenID Connect. */
  account?: string;
  /** Set with `clients`. */
  identify?: Identify;
}

/** On loopback with neither tokens nor sign-in configured, whoever reaches the port. */
const ANYONE: Caller = { rights: rightSchema.options };

/** The caller, with the clients for which they have every right that is `needed`. Or else why they are not let in. */
export async function findCaller(
  archive: Archive,
  config: ServerConfig,
  authorization: string | undefined,
  needed: Right[],
): Promise<Caller | string> {
  if (config.tokens.length === 0 && !config.oidc) return ANYONE;
  const given = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1]?.trim();
  if (!given) return 'Send a valid token, as "Authorization: Bearer TOKEN".';
  const caller = await (isSession(given) ? personOf(archive, config, given, needed) : holderOf(config.tokens, given));
  return typeof caller !== 'string' && caller.clients ? { ...caller, identify: await archive.identifier() } : caller;
}

function holderOf(tokens: Token[], given: string): Caller | string {
  const sha256 = createHash('sha256').update(given).digest('hex');
  return (
    tokens.find((token) => sameSecret(sha256, token.sha256 ?? '')) ??
    pasteProblem(given) ??
    'This token is not known: it has been revoked, or was not copied whole. Whoever runs this server can give you a new one.'
  );
}

async function personOf(
  archive: Archive,
  { oidc }: ServerConfig,
  given: string,
  needed: Right[],
): Promise<Caller | string> {
  const person = oidc && (await readSession(archive, oidc, given));
  if (!person) return 'Your sign-in has ended. Sign in again.';
  const grants = person.groups.flatMap((group) =>
    Object.hasOwn(oidc.groups, group) ? (oidc.groups[group] as Permissions) : [],
  );
  if (grants.length === 0) return 'Your access has been revoked: none of your groups may use this server any longer.';
  // One group's right to review must not reach the clients that another may only read.
  const reaches = needed.map((right) => {
    const granting = grants.filter(({ rights }) => rights.includes(right));
    return (granting.length > 0 ? granting : grants).map(({ clients }) => clients);
  });
  const [first, ...rest] = reaches.filter((scopes) => scopes.every(Boolean)).map((scopes) => scopes.flat() as string[]);
  const clients = first?.filter((name) => rest.every((others) => others.some((other) => sameName(name, other))));
  return {
    name: person.name,
    account: person.account,
    rights: rightSchema.options.filter((right) => grants.some(({ rights }) => rights.includes(right))),
    ...(clients && { clients: [...new Set(clients)] }),
  };
}

/** Each name has keys of its own, so that nobody can reach, or block, another's debate by guessing one. */
export function idOfKey({ name, account }: Caller, key: string): string {
  const hash = createHash('sha256').update(JSON.stringify([account ?? name ?? null, key]));
  return `key-${hash.digest('hex').slice(0, 20)}`;
}

export function requireRight({ rights, account }: Caller, right: Right): void {
  if (!rights.includes(right))
    throw new ForbiddenError(`${account ? 'Your account' : 'This token'} does not have the right "${right}".`);
}

/** Temporal's Web UI and its codec cannot tell one client's debates from another's. */
export function seesAll({ rights, clients }: Caller): boolean {
  return rights.includes('read') && !clients;
}

export function inScope({ clients, identify = String }: Caller, client: string | undefined): boolean {
  return !clients || (client !== undefined && clients.some((own) => identify(own) === identify(client)));
}

export function requireClient(caller: Caller, client: string | undefined): void {
  if (!inScope(caller, client))
    throw new ForbiddenError(
      `${caller.account ? 'Your account' : 'This token'} is only for these clients: ${caller.clients?.join(', ')}. Name one of them.`,
    );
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
