import { Option, type Command } from 'commander';
import { CONFIG } from './options';

const NAME_HELP = "the experiment's name, or a unique prefix of it";

function runs(command: Command): Command {
  return command
    .option(...CONFIG)
    .option('--retry-failed', 'also carry on the trials that failed, from their finished turns')
    .option('--detach', 'start, and leave it running');
}

export function declareExperiment(program: Command): void {
  const experiment = program.command('experiment').description('find out whether a debate beats one model');

  runs(experiment.command('run'))
    .description('run arms × scenarios × repeats, or whatever is left of them, and print the report')
    .argument(
      '<file>',
      "the experiment's file, a data room's folder, or a preset: data-rooms, ensemble-debates, fair-baselines",
    )
    .option('--estimate', 'print the tokens and cost to expect, and call no model')
    .option('--json', 'print the report as JSON')
    .action(async (file, options) => (await import('../commands/experiment-run')).run(file, options));

  experiment
    .command('report')
    .description("print an experiment's results so far")
    .argument('[name]', NAME_HELP, 'last')
    .option(...CONFIG)
    .addOption(
      new Option('--format <format>', "default: by -o's extension, else md").choices(['md', 'csv', 'html', 'json']),
    )
    .option('-o, --output <file>', 'write the report to a file')
    .option('--json', 'the same as --format json')
    .action(async (name, options) => (await import('../commands/experiment-report')).report(name, options));

  runs(experiment.command('import'))
    .description("read the ensemble-debates paper's published results, and count what is broken in them")
    .argument('<file>', 'its full_experiment_results.json')
    .option('--name <name>', "the experiment's name (default: the file's)")
    .option('--evaluator <model>', 'score the debates again with this PROVIDER/MODEL')
    .option('--json', 'print the counts as JSON')
    .action(async (file, options) => (await import('../commands/experiment-import')).importFile(file, options));

  experiment
    .command('cancel')
    .description('stop a running experiment; running it again carries on')
    .argument('[name]', NAME_HELP, 'last')
    .option(...CONFIG)
    .option('--json', 'print the result as JSON')
    .action(async (name, options) => (await import('../commands/experiment-cancel')).cancel(name, options));
}
