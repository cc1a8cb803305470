import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { isLoopback, proxiesOf } from '../../domain/models/network';
import { Failure } from '../errors/failure';

export interface Network {
  env: NodeJS.ProcessEnv;
  routeTo(url: URL): Dispatcher;
  close(): Promise<void>;
}

/** Other names that people give a server on this machine. */
const HERE = /^(.*\.localhost|0\.0\.0\.0|\[::\])$/;
/** undici's own limits of 300 s would cut a slow model short, whatever the configured timeout. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

function refuseProxy(variable: string): never {
  const mend = `Correct or unset ${variable}.`;
  throw new Failure('network', `${variable} is not an http:// or https:// URL.`, { mend, free: true });
}

/** Connection pools: through the environment's proxy, except to this machine. */
export function createNetwork(env: NodeJS.ProcessEnv): Network {
  const direct = new Agent(PATIENT);
  let proxied: Dispatcher | undefined;
  return {
    env,
    routeTo(url) {
      if (isLoopback(url.hostname) || HERE.test(url.hostname)) return direct;
      return (proxied ??= new EnvHttpProxyAgent({
        ...PATIENT,
        ...proxiesOf(env, refuseProxy),
        // Many proxies allow CONNECT to port 443 alone. https is tunnelled regardless.
        proxyTunnel: false,
      }));
    },
    async close() {
      await Promise.all([direct.destroy(), proxied?.destroy()]);
    },
  };
}
