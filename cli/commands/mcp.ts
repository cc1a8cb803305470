import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { currentUser } from '../../client/user';
import { createMcpServer } from '../../server/mcp';
import { say } from '../output';
import { withStores } from '../stores';

export async function mcp(flags: { config?: string }): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const server = createMcpServer(stores, project, say, currentUser());
    const ended = new Promise((resolve) => {
      process.stdin.once('end', resolve);
      process.once('SIGINT', resolve).once('SIGTERM', resolve);
    });
    await server.connect(new StdioServerTransport());
    await ended;
    await server.close();
  });
}
