import type { Command } from 'commander';
import type { ExampleOptions } from '../commands/init-examples';
import type { InitOptions } from '../commands/init';

export function declareSetup(program: Command): void {
  program
    .command('init')
    .description('write moot.yaml, seating the models that are found, and an example brief')
    .option('-f, --force', 'overwrite the files if they exist')
    .option('--json', 'print the result as JSON')
    .action(async (options: InitOptions) => (await import('../commands/init')).init(options));

  program
    .command('init-config')
    .description('write an example config for a council, in the council-debates format')
    .option('-o, --output <file>', 'where to write it', 'config.example.yaml')
    .option('-f, --force', 'overwrite the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(async (options: ExampleOptions) => (await import('../commands/init-examples')).initConfig(options));

  program
    .command('init-env')
    .description("write an example .env file that lists the providers' key variables")
    .option('-o, --output <file>', 'where to write it', '.env.example')
    .option('-f, --force', 'overwrite the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(async (options: ExampleOptions) => (await import('../commands/init-examples')).initEnv(options));
}
