import type { Command } from 'commander';

const CONFIG_HELP = 'the config file (default: MOOT_CONFIG, else moot.yaml here)';

export function declareEngine(program: Command): void {
  program
    .command('up')
    .description('start the embedded engine and the web page, and keep them running')
    .option('-c, --config <file>', CONFIG_HELP)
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
    .option('-c, --config <file>', CONFIG_HELP)
    .action(async (options) => (await import('../commands/worker')).worker(options));
}
