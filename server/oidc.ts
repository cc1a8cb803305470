import type { Configuration } from 'openid-client';
import { ForbiddenError } from '../client/debates/review';
import { envBesideConfig, type Project, type Say } from '../client/project';
import type { OidcConfig } from '../domain/config/access';
import { InputError, MootError } from '../domain/errors';
import { rootMessage } from '../domain/failure';
import { isObject } from '../domain/text/json';
import { oneLine } from '../domain/text/printable';
import { HttpError } from './errors';
import type { Attempt } from './schemas';
import type { Person } from './sessions';

type Claims = Record<string, unknown>;

const ANSWER_SECONDS = 10;
const MAX_NAME = 200;

/** The authorization code flow with PKCE. The secret is read here, and never enters the config, which is saved. */
export class OpenIdProvider {
  private readonly secret: string | undefined;
  private discovered: Configuration | undefined;

  constructor(
    private readonly oidc: OidcConfig,
    project: Project,
    private readonly say: Say,
  ) {
    const variable = oidc.client_secret_env;
    this.secret = variable && envBesideConfig(project)[variable]?.trim();
    if (variable && !this.secret) {
      throw new InputError(
        `server.oidc.client_secret_env: ${variable} is not set where the server runs. Put it in the .env beside the config.`,
      );
    }
  }

  async begin(redirect_uri: string): Promise<{ url: string; attempt: Attempt }> {
    const openid = await import('openid-client');
    const attempt = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
    };
    const url = openid.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri,
      scope: [...new Set(['openid', ...this.oidc.scopes])].join(' '),
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, attempt };
  }

  /** `returned` is the address that the provider sent the browser back to. */
  async finish(returned: URL, attempt: Attempt): Promise<Person> {
    const claims = await this.claimsOf(returned, attempt);
    const { groups, groups_claim, name_claim } = this.oidc;
    const name = name_claim
      ? claimAt(claims, name_claim)
      : (String(claims.email_verified) === 'true' && claims.email) || claims.preferred_username || claims.sub;
    if (typeof name !== 'string' || !name.trim())
      throw new ForbiddenError('The provider did not give your name. Tell whoever runs this server.');
    const theirs = [claimAt(claims, groups_claim) ?? []].flat();
    const known = Object.keys(groups).filter((group) => theirs.includes(group));
    if (known.length === 0) {
      this.say(
        `Sign-in refused: the claim "${groups_claim}" has ${theirs.length} groups, and none is under server.oidc.groups.`,
      );
      throw new ForbiddenError(
        `${oneLine(name, MAX_NAME)} is in no group that may use this server. Ask whoever runs it.`,
      );
    }
    return { name: oneLine(name, MAX_NAME), account: `${claims.iss}#${claims.sub}`, groups: known };
  }

  private async claimsOf(returned: URL, { state, nonce, verifier }: Attempt): Promise<Claims> {
    const openid = await import('openid-client');
    const configuration = await this.configuration();
    try {
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier, idTokenExpected: true };
      const tokens = await openid.authorizationCodeGrant(configuration, returned, checks);
      const proven = tokens.claims() as Claims & { sub: string };
      const { groups_claim, name_claim = 'email' } = this.oidc;
      const lacks = [groups_claim, name_claim].some((claim) => claimAt(proven, claim) === undefined);
      // Many providers keep all but the subject out of the ID token.
      if (!lacks || !configuration.serverMetadata().userinfo_endpoint) return proven;
      return { ...(await openid.fetchUserInfo(configuration, tokens.access_token, proven.sub)), ...proven };
    } catch (error) {
      const code = (error as { error?: unknown }).error;
      this.say(`A sign-in failed: ${oneLine(typeof code === 'string' ? code : rootMessage(error), 300)}`);
      throw new HttpError(
        401,
        code === 'access_denied'
          ? 'The sign-in was cancelled, or the provider refused it.'
          : "The provider did not confirm the sign-in. Try again. The server's log has the cause.",
      );
    }
  }

  /** On first use, so that tokens work while the provider is away. */
  private async configuration(): Promise<Configuration> {
    const openid = await import('openid-client');
    const { issuer, client_id } = this.oidc;
    const options = {
      timeout: ANSWER_SECONDS,
      execute: issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [],
    };
    // Basic is the standard's default, and the only way that every provider must take.
    const authenticate = this.secret ? openid.ClientSecretBasic(this.secret) : openid.None();
    return (this.discovered ??= await openid
      .discovery(new URL(issuer), client_id, undefined, authenticate, options)
      .catch((error: unknown) => {
        this.say(`server.oidc.issuer: ${issuer} cannot be used: ${rootMessage(error)}`);
        throw new MootError("The sign-in provider does not answer. The server's log has the cause.");
      }));
  }
}

/** A claim's own name may have dots in it, as a URL has. */
function claimAt(claims: Claims, name: string): unknown {
  return (
    claims[name] ?? name.split('.').reduce<unknown>((part, key) => (isObject(part) ? part[key] : undefined), claims)
  );
}
