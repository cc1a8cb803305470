import { Option, type Command } from 'commander';
import { CONFIG, repeated } from './options';

export function declareQuality(program: Command): void {
  program
    .command('metrics')
    .description('the operating figures of the archived debates, by period and client')
    .option('--client <name>', "only this client's debates; repeat it for several", repeated)
    .option('--since <when>', 'started on or after this date, or a time ago such as 30d')
    .option('--until <when>', 'started on or before this date')
    .addOption(
      new Option('--period <length>', 'how to group by time').choices(['day', 'week', 'month']).default('week'),
    )
    .option('--trials', 'count the debates of the gate and of experiments too')
    .option(...CONFIG)
    .option('--json', 'print the result as JSON')
    .action(async (flags) => (await import('../commands/metrics')).metrics(flags));

  const running = ['signOff', 'rebaseline', 'only', 'model', 'local', 'repeats', 'starter'];
  program
    .command('gate')
    .description('test the prompts, routing and models on near-misses and goldens; exits 1 unless they pass')
    .option('--sign-off <name>', 'who answers for a first baseline, or for a change to scoring or synthesis')
    .option('--rebaseline', "accept the goldens' figures as the new baseline even if they fell; needs --sign-off")
    .addOption(
      new Option('--check <id>', 'only say whether this debate ran under a fingerprint that passed').conflicts(running),
    )
    .addOption(
      new Option('--only <part>', 'run one part and record nothing')
        .choices(['near-misses', 'goldens'])
        .conflicts(['signOff', 'rebaseline']),
    )
    .option('--dir <folder>', 'holds passed.json, goldens/ and near-misses/ (default: gate, beside the config)')
    .option('--no-starter', 'leave out the goldens and near-misses that come with moot')
    .option('--repeats <n>', 'debates for each golden, up to 20', Number, 2)
    .option('-m, --model <provider/model>', 'a model to seat; repeat it to spread models over the seats', repeated)
    .option('--local', 'set up and use a model on this machine, with no key')
    .option(...CONFIG)
    .option('--json', 'print the result as JSON')
    .action(async (flags) => (await import('../commands/gate')).gate(flags));
}
