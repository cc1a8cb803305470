import { Command } from 'commander';
import { declareSetup } from './declare/setup';

/** Declarations only: each action imports its command from `commands/`, so that `--help` loads next to nothing. */
export function createProgram(): Command {
  const program = new Command('moot')
    .description('Puts a hard decision before a panel of language models.')
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();

  declareSetup(program);
  return program;
}
