import type { Command } from 'commander';
import { CONFIG } from './options';

export function declareEngine(program: Command): void {
  program
    .command('up')
    .description('start the embedded engine and the web page, and keep them running')
    .option(...CONFIG)
    .option('--json', 'print the status as JSON')
    .action(async (options) => (await import('../commands/up')).up(options));

  program
    .command('down')
    .description('stop the embedded engine; open debates carry on at its next start')
    .option('--json', 'print the status as JSON')
    .action(async (options) => (await import('../commands/down')).down(options));

  program
    .command('status')
    .description('show whether the engine runs, and where')
    .option('--json', 'print the status as JSON')
    .action(async (options) => (await import('../commands/status')).status(options));

  program
    .command('worker')
    .description('run a worker in the foreground, for the Temporal at TEMPORAL_ADDRESS')
    .option(...CONFIG)
    .action(async (options) => (await import('../commands/worker')).worker(options));
}
