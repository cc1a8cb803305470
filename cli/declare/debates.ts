import { InvalidArgumentError, Option, type Command } from 'commander';
import { CONFIG, repeated } from './options';

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

function common(command: Command): Command {
  return command.option(...CONFIG).option('--json', 'print the result as JSON');
}

function printing(command: Command): Command {
  return common(command)
    .option(
      '-o, --output <file>',
      'also write the result to a file: .docx, .pdf, .html, .json (the record), or else Markdown',
    )
    .option('-v, --verbose', "show each call's model, time and tokens");
}

function seating(command: Command): Command {
  return printing(command)
    .option('-m, --model <provider/model>', 'a model to seat; repeat it to spread models over the seats', repeated)
    .option('--local', 'set up and use a model on this machine, with no key')
    .addOption(
      new Option('--review <mode>', 'wait for a person, or only flag what needs one').choices(['wait', 'flag']),
    )
    .option('--detach', 'print the ID and leave the debate running');
}

function briefing(command: Command): Command {
  return seating(command)
    .option('-p, --protocol <name>', 'the rules of the debate, such as decision, council, adversarial or duel')
    .addOption(
      new Option('--depth <depth>', 'how much a decision debate does (default: standard)').choices([
        'quick',
        'standard',
        'thorough',
      ]),
    )
    .option('--option <text>', 'one of the choices; repeat it', repeated)
    .option('--constraint <name=value>', 'a constraint; repeat it', repeated)
    .option('--source <path>', 'a file, folder, glob or allowed URL to debate over; repeat it', repeated)
    .option('--id <id>', "the debate's ID; the same brief under the same ID attaches to the first")
    .option('--started-by <name>', 'who started it, for the record (default: your user name)');
}

export function declareDebates(program: Command): void {
  briefing(
    program
      .command('run')
      .description('run a debate and print its memo')
      .argument('[question]', 'what is to be decided'),
  )
    .option('-f, --file <file>', 'a brief in YAML or JSON, or a text file that is the question; - is stdin')
    .option('--client <name>', 'whose decision this is')
    .option('--estimate', 'print the calls, tokens and cost to expect, and call no model')
    .action(async (question, options) => (await import('../commands/run')).run(question, options));

  printing(
    program
      .command('show')
      .description('print a debate as it stands, or an exported trail')
      .argument('<id>', 'an ID, its beginning, "last", or a file from `moot audit export`'),
  )
    .option('--transcript', 'print every turn in place of the memo')
    .option('--web', 'serve an exported trail as a web page, until Ctrl-C')
    .action(async (id, options) => (await import('../commands/show')).show(id, options));

  printing(
    program.command('watch').description('follow a debate until it ends or waits for a review').argument('<id>'),
  ).action(async (id, options) => (await import('../commands/watch')).watch(id, options));

  common(program.command('list').description('list debates, newest first'))
    .option('--client <name>', "only this client's")
    .option('--since <when>', 'started on or after a date, or within a time such as 7d')
    .option('--until <when>', 'started on or before a date')
    .addOption(
      new Option('--status <status>', 'only these').choices([
        'running',
        'waiting_for_review',
        'completed',
        'rejected',
        'cancelled',
        'failed',
      ]),
    )
    .option('--search <words>', 'words that must be in the brief, the result or the outcome')
    .option('--limit <n>', 'the most to list; 0 is all', wholeNumber, 50)
    .action(async (options) => (await import('../commands/list')).list(options));

  common(program.command('cancel').description('cancel a debate and close its requests').argument('<id>'))
    .option('--force', 'close it in the archive if Temporal has lost its history')
    .action(async (id, options) => (await import('../commands/cancel')).cancel(id, options));

  printing(
    program
      .command('review')
      .description('list the open reviews, or answer one')
      .argument('[id]', 'with none, the queue'),
  )
    .option('--approve', 'carry on as things stand')
    .option('--override', "replace the judges' scores (--score), the winner (--winner) or a verdict (--correct)")
    .option('--revise', 'hold one more round, on --comment')
    .option('--conclude', 'end the argument and write the memo from what there is')
    .option('--reject', 'end the debate as rejected')
    .option('--reviewer <name>', 'who is reviewing (default: your user name)')
    .option('--comment <text>', 'the reason, for the record')
    .option('--score <role.dimension=n>', 'with --override, such as optimist.grounding=3; repeat it', repeated)
    .addOption(new Option('--winner <side>', 'with --override').choices(['proposer', 'opponent', 'tie']))
    .option(
      '--correct <id=verdict:reason>',
      'set a citation to verified or unsupported; repeat it. Alone it means --override',
      repeated,
    )
    .option('--source <path>', 'with --revise, a new source; repeat it', repeated)
    .option('--review-id <id>', 'refuse the answer unless this review is the open one')
    .option('--detach', 'do not wait for the debate to go on')
    .action(async (id, options) => (await import('../commands/review')).review(id, options));

  seating(
    program
      .command('retry')
      .description('carry on a failed or cancelled debate, reusing every finished call')
      .argument('<id>'),
  ).action(async (id, options) => (await import('../commands/retry')).retry(id, options));

  briefing(
    program
      .command('fork')
      .description('start a linked debate with a changed brief or seating, or a follow-up')
      .argument('<id>')
      .argument('[question]', 'a follow-up question'),
  )
    .option('-f, --file <file>', 'a changed brief')
    .action(async (id, question, options) => (await import('../commands/fork')).fork(id, question, options));

  common(
    program
      .command('ask')
      .description('answer a question from a finished debate and its sources, with receipts')
      .argument('<id>')
      .argument('<question>'),
  )
    .option(
      '-m, --model <provider/model>',
      "a model to answer in place of the debate's; repeat it for fallbacks",
      repeated,
    )
    .option('--local', 'set up and use a model on this machine, with no key')
    .option('--by <name>', 'who asks, for the record (default: your user name)')
    .option('-v, --verbose', "show each call's model, time and tokens")
    .action(async (id, question, options) => (await import('../commands/ask')).ask(id, question, options));

  common(program.command('doctor').description('check Temporal, the keys and every seated model'))
    .option('-m, --model <provider/model>', "check this model in place of the config's; repeat it", repeated)
    .option('--call', 'try a schema, a tool call and the cap on each model, in three small requests (default)')
    .option('--no-call', 'generate nothing')
    .option('--grounder', 'also test the grounder on 16 built-in claims')
    .action(async (options) => (await import('../commands/doctor')).doctor(options));

  common(
    program
      .command('prompts')
      .description('list the wording that prompts_dir can replace, or print one piece')
      .argument('[name]'),
  ).action(async (name, options) => (await import('../commands/prompts')).prompts(name, options));
}
