// A sign-in, as a bearer token that the archive's key vouches for. The server keeps nothing of it.
import { timingSafeEqual } from 'node:crypto';
import type { Archive } from '../archive/archive';
import type { OidcConfig } from '../domain/config/access';
import { toMillis } from '../domain/config/duration';

export interface Person {
  name: string;
  /** `ISSUER#SUBJECT`, which stays the same when the name changes. */
  account: string;
  /** Only those that the config names. What they allow is looked up on each request. */
  groups: string[];
}

const PREFIX = 'moot-session';

export function sameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** It covers the provider too, so that a session ends when the config names another. */
function sign(archive: Archive, { issuer, client_id }: OidcConfig, body: string): Promise<string> {
  return archive.authenticate('session', JSON.stringify([issuer, client_id, body]));
}

export async function openSession(archive: Archive, oidc: OidcConfig, person: Person): Promise<string> {
  const body = Buffer.from(JSON.stringify({ ...person, at: Date.now() })).toString('base64url');
  return [PREFIX, body, await sign(archive, oidc, body)].join('.');
}

export const isSession = (token: string): boolean => token.startsWith(`${PREFIX}.`);

/** Undefined when it has ended, or was never this server's. */
export async function readSession(archive: Archive, oidc: OidcConfig, token: string): Promise<Person | undefined> {
  const [, body = '', code = ''] = token.split('.');
  if (!sameSecret(code, await sign(archive, oidc, body))) return undefined;
  const { at, ...person } = JSON.parse(Buffer.from(body, 'base64url').toString()) as Person & { at: number };
  return Date.now() - at < toMillis(oidc.session) ? person : undefined;
}
