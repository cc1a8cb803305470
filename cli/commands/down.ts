import { withDotEnv } from '../../config/dotenv';
import { engineStatus, stopEngine } from '../../engine/engine';
import { mootHome } from '../../engine/home';
import { printResult } from '../output';

export async function down(options: { json?: boolean }): Promise<void> {
  const home = mootHome(withDotEnv(process.env, process.cwd()), process.cwd());
  const wasRunning = await stopEngine(home);
  printResult(options, engineStatus(home), () =>
    wasRunning ? 'Stopped the engine. Open debates carry on when it next starts.' : `No engine is running in ${home}.`,
  );
}
