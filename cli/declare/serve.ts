import { InvalidArgumentError, type Command } from 'commander';
import { CONFIG } from './options';

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

export function declareServe(program: Command): void {
  program
    .command('serve')
    .description('serve the HTTP API and the web page')
    .option('--port <number>', 'the port; 0 picks a free one (default: 8420)', port)
    .option('--host <address>', 'the address to listen on; any but loopback needs a token', '127.0.0.1')
    .option(...CONFIG)
    .option('--json', 'print the address as JSON')
    .action(async (options) => (await import('../commands/serve')).serve(options));

  program
    .command('mcp')
    .description('serve the Model Context Protocol on stdio, for a coding agent')
    .option(...CONFIG)
    .action(async (options) => (await import('../commands/mcp')).mcp(options));
}
