import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { declareAudit } from './declare/audit';
import { declareDebates } from './declare/debates';
import { declareEngine } from './declare/engine';
import { declareQuality } from './declare/quality';
import { declareExperiment } from './declare/experiment';
import { declareServe } from './declare/serve';
import { declareSetup } from './declare/setup';

/** Declarations only: each action imports its command from `commands/`, so that `--help` loads next to nothing. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(require.resolve('moot/package.json'), 'utf8')) as { version: string };
  const program = new Command('moot')
    .description('Puts a hard decision before a panel of language models.')
    .version(version)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();

  declareDebates(program);
  declareSetup(program);
  declareEngine(program);
  declareServe(program);
  declareAudit(program);
  declareQuality(program);
  declareExperiment(program);
  return program;
}
