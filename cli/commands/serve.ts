import { DEFAULT_PORT } from '../../domain/config/access';
import { startHttpServer } from '../../server/http';
import type { CommonFlags } from '../flags';
import { printResult, say } from '../output';
import { withStores } from '../stores';

export async function serve(flags: CommonFlags & { host: string; port?: number }): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const { url, close } = await startHttpServer(stores, project, say, {
      host: flags.host,
      port: flags.port ?? DEFAULT_PORT,
    });
    const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    printResult(flags, { url }, () => url);
    say('Serving the web page and the HTTP API. Ctrl-C stops them; open debates go on.');
    await stopped;
    await close();
  });
}
