import type { TLSConfig } from '@temporalio/client';
import type * as EnvConfig from '@temporalio/envconfig';
import { InputError, messageOf } from '../../domain/errors';

/** Connect with `{ address, ...connectionOptions }`, through either `Connection` or `NativeConnection`. */
export interface TemporalTarget {
  address: string;
  namespace: string;
  connectionOptions: { tls?: TLSConfig | boolean | null; apiKey?: string; metadata?: Record<string, string> };
  ui_url?: string;
}

/** The user's own Temporal, if the environment names one. A temporal.toml counts only when a variable asks for it. */
export function externalTemporal(env: NodeJS.ProcessEnv): TemporalTarget | undefined {
  const usesFile = Boolean(env.TEMPORAL_PROFILE || env.TEMPORAL_CONFIG_FILE);
  if (!env.TEMPORAL_ADDRESS && !usesFile) return undefined;

  const { namespace, connectionOptions } = readSettings(env, usesFile);
  const { address, tls, apiKey, metadata } = connectionOptions;
  if (!address) throw new InputError('The Temporal profile has no address. Add one, or set TEMPORAL_ADDRESS.');
  if (/[/\s@]/.test(address)) {
    throw new InputError('TEMPORAL_ADDRESS must be HOST:PORT, such as localhost:7233. For TLS, set TEMPORAL_TLS=true.');
  }
  return {
    address,
    namespace: namespace ?? 'default',
    connectionOptions: { tls, apiKey, metadata: metadata as Record<string, string> | undefined },
    ui_url: env.MOOT_TEMPORAL_UI_URL?.replace(/\/+$/, '') || undefined,
  };
}

function readSettings(env: NodeJS.ProcessEnv, usesFile: boolean): EnvConfig.ClientConnectConfig {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the embedded engine should not pay to load it
  const { loadClientConnectConfig } = require('@temporalio/envconfig') as typeof EnvConfig;
  // Compose files set unused variables to '', and an empty API key would switch TLS on.
  const overrideEnvVars = Object.fromEntries(Object.entries(env).filter(([, value]) => value)) as Record<
    string,
    string
  >;
  try {
    return loadClientConnectConfig({ overrideEnvVars, disableFile: !usesFile });
  } catch (error) {
    // The first line only: a TOML error goes on to quote the file, which may hold a key.
    throw new InputError(`Cannot read the TEMPORAL_* settings: ${messageOf(error).split('\n')[0]}`);
  }
}
