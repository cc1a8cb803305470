import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { currentUser } from '../../client/user';
import { createMcpServer } from '../../server/mcp';
import { withSession } from '../session';

export async function mcp(flags: { config?: string }): Promise<void> {
  await withSession(flags, async (session) => {
    const server = createMcpServer(session, currentUser());
    const ended = new Promise((resolve) => {
      process.stdin.once('end', resolve);
      process.once('SIGINT', resolve).once('SIGTERM', resolve);
    });
    await server.connect(new StdioServerTransport());
    await ended;
    await server.close();
  });
}
