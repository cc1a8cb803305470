import { withDotEnv } from '../../config/dotenv';
import { loadConfig } from '../../config/load';
import { exampleTrail } from '../../disk/example';
import { checkTokens } from '../../domain/config/access';
import { InputError } from '../../domain/errors';
import { engineStatus, ensureEngine } from '../../engine/engine';
import { mootHome } from '../../engine/home';
import { externalTemporal } from '../../engine/temporal/target';
import { loadProtocols } from '../../loader/protocols';
import { printResult, say } from '../output';
import { renderStatus } from './status';

export async function up(options: { config?: string; json?: boolean }): Promise<void> {
  const cwd = process.cwd();
  const env = withDotEnv(process.env, cwd);
  const external = externalTemporal(env);
  if (external) {
    throw new InputError(
      `moot is set to use the Temporal at ${external.address}, so it starts nothing. ` +
        'Run `moot worker` for that server, or unset TEMPORAL_ADDRESS.',
    );
  }
  const home = mootHome(env, cwd);
  const config = await loadConfig({ path: options.config, cwd, env });
  checkTokens(config.server.tokens);
  for (const problem of (await loadProtocols({ config, home })).problems) say(problem);
  (await ensureEngine({ home, env, config, stay: true, say })).release();

  const status = engineStatus(home);
  const example = exampleTrail();
  const exampleUrl = example && status.http_url ? `${status.http_url}/#/debates/${example.id}` : null;
  const offer = exampleUrl ? `\n\nA real debate to click through, which needs no model:\n${exampleUrl}` : '';
  printResult(options, status, () => renderStatus(status, home) + offer);
}
