import { dirname } from 'node:path';
import { withDotEnv } from '../../config/dotenv';
import { messageOf, MootError } from '../../domain/errors';
import { engineStatus, type EngineStatus } from '../../engine/engine';
import { mootHome } from '../../engine/home';
import { logPath } from '../../engine/state';
import { externalTemporal, type TemporalTarget } from '../../engine/temporal/target';
import { columns, printResult } from '../output';

const CONNECT_TIMEOUT_MS = 3000;

export async function status(options: { json?: boolean }): Promise<void> {
  const env = withDotEnv(process.env, process.cwd());
  const external = externalTemporal(env);
  if (external) {
    const found = await externalStatus(external);
    const text = `The Temporal at ${found.address} answers (namespace ${found.namespace}). Its workers are \`moot worker\`.`;
    return printResult(options, found, () => text);
  }
  const home = mootHome(env, process.cwd());
  const found = engineStatus(home);
  printResult(options, found, () => renderStatus(found, home));
}

export function renderStatus(
  { running, problem, address, ui_url, http_url, temporal_http_url, namespace, pids }: EngineStatus,
  home: string,
): string {
  const mend = 'The next command that needs it starts it, as does `moot up`.';
  if (!pids.server && !pids.worker) return `No engine is running in ${home}. ${mend}`;
  const processes = Object.entries(pids).map(([name, pid]) => `${name} ${pid ?? 'stopped'}`);
  const rows = [
    ['Web page', http_url],
    ['Temporal', address && `${address} (namespace ${namespace})`],
    ['Temporal UI', ui_url],
    ['Temporal HTTP', temporal_http_url],
    ['Processes', processes.join(', ')],
    ['Logs', dirname(logPath(home, 'worker'))],
  ].filter((row): row is string[] => Boolean(row[1]));
  const fault = problem ? `The engine cannot work. ${problem}` : `Part of the engine has stopped. ${mend}`;
  return `${running ? 'The engine is running.' : fault}\n${columns(rows)}`;
}

async function externalStatus({
  address,
  namespace,
  connectionOptions,
  ui_url,
}: TemporalTarget): Promise<EngineStatus> {
  const { Connection } = await import('@temporalio/client');
  try {
    await (await Connection.connect({ address, ...connectionOptions, connectTimeout: CONNECT_TIMEOUT_MS })).close();
  } catch (error) {
    throw new MootError(
      `Cannot reach Temporal at ${address} (${messageOf(error)}). Check TEMPORAL_ADDRESS, or unset it.`,
    );
  }
  return {
    running: true,
    address,
    namespace,
    ui_url: ui_url ?? null,
    http_url: null,
    temporal_http_url: null,
    pids: { server: null, worker: null },
  };
}
