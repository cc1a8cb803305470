import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { Failure } from './failure';

export interface Network {
  env: NodeJS.ProcessEnv;
  routeTo(url: URL): Dispatcher;
  close(): Promise<void>;
}

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** undici's own limits of 300 s would cut a slow model short, whatever the configured timeout. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

function proxyUrl(env: NodeJS.ProcessEnv, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || '').trim();
  const url = value === '' || value.includes('://') ? value : `http://${value}`;
  if (url === '' || (/^https?:/i.test(url) && URL.canParse(url))) return url;
  throw new Failure('network', `${name} is not an http:// or https:// URL.`, {
    mend: `Correct or unset ${name}.`,
    free: true,
  });
}

/** Connection pools: through the environment's proxy, except to this machine. */
export function createNetwork(env: NodeJS.ProcessEnv): Network {
  const direct = new Agent(PATIENT);
  let proxied: Dispatcher | undefined;
  return {
    env,
    routeTo(url) {
      if (LOOPBACK.test(url.hostname)) return direct;
      return (proxied ??= new EnvHttpProxyAgent({
        ...PATIENT,
        httpProxy: proxyUrl(env, 'HTTP_PROXY'),
        httpsProxy: proxyUrl(env, 'HTTPS_PROXY'),
        noProxy: env.no_proxy || env.NO_PROXY || '',
        // Many proxies allow CONNECT to port 443 alone. https is tunnelled regardless.
        proxyTunnel: false,
      }));
    },
    async close() {
      await Promise.all([direct.destroy(), proxied?.destroy()]);
    },
  };
}
