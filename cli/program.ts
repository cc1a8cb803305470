import { Command } from 'commander';
import { VERSION } from '../disk/package';
import { printable } from '../domain/text/printable';
import { declareAudit } from './declare/audit';
import { declareDebates } from './declare/debates';
import { declareEngine } from './declare/engine';
import { declareQuality } from './declare/quality';
import { declareExperiment } from './declare/experiment';
import { declareServe } from './declare/serve';
import { declareSetup } from './declare/setup';
import { declareSources } from './declare/sources';

/** Declarations only: each action imports its command from `commands/`, so that `--help` loads next to nothing. */
export function createProgram(): Command {
  const program = new Command('moot')
    .description('Puts a hard decision before a panel of language models.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see the options.')
    // Commander's errors quote what was typed.
    .configureOutput({ writeErr: (text) => process.stderr.write(printable(text)) })
    .exitOverride();

  declareDebates(program);
  declareSources(program);
  declareSetup(program);
  declareEngine(program);
  declareServe(program);
  declareAudit(program);
  declareQuality(program);
  declareExperiment(program);
  return program;
}
