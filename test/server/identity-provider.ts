import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type Provider from 'oidc-provider';

/** From environment.js. The provider is an ES module, which only Node's own `require` can load. */
declare function requireBuilt(path: string): { default: typeof Provider };

export const SECRET = 'planted-client-secret';

/** A real OpenID provider on loopback. Whoever is `atTheKeyboard` signs in at once, and nobody cancels. */
export async function startIdentityProvider(people: Record<string, object>) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const idp = {
    issuer: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    atTheKeyboard: '',
    close: () => void server.close().closeAllConnections(),
    /** Registers moot, once its address is known. */
    register(page: string) {
      const provider = new (requireBuilt('../node_modules/oidc-provider/lib/index.js').default)(
        idp.issuer,
        // The provider takes only objects of its own realm for plain ones.
        Object.assign(
          inItsRealm({
            clients: [{ client_id: 'moot', client_secret: SECRET, redirect_uris: [`${page}/`] }],
            claims: { email: ['email', 'email_verified'], profile: ['preferred_username', 'groups'] },
            features: { devInteractions: { enabled: false } },
            cookies: { keys: ['for-tests'] },
            ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
          }),
          {
            findAccount: (_: unknown, sub: string) => ({
              accountId: sub,
              claims: () => inItsRealm({ sub, ...people[sub] }),
            }),
            renderError: (context: { body: unknown }, out: object) => void (context.body = JSON.stringify(out)),
          },
        ),
      );
      const handle = provider.callback();
      server.removeAllListeners('request').on('request', async (request, response) => {
        // With no session cookie, each sign-in asks who is there.
        request.headers.cookie = request.headers.cookie?.replace(/_session[^;]*;?/g, '') ?? '';
        if (!request.url!.startsWith('/interaction/')) return handle(request, response);
        const accountId = idp.atTheKeyboard;
        if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
        const grant = new provider.Grant({ accountId, clientId: 'moot' });
        grant.addOIDCScope('openid profile email');
        const result = { login: { accountId }, consent: { grantId: await grant.save() } };
        return provider.interactionFinished(request, response, result);
      });
    },
  };
  return idp;
}

const inItsRealm = <T>(value: T): T => structuredClone(value);
