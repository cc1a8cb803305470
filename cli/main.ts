#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError, messageOf, MootError } from '../domain/errors';
import { EXIT, say } from './output';
import { createProgram } from './program';

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  say(`moot: ${messageOf(error)}`);
  if (!(error instanceof MootError)) {
    say(process.env.MOOT_DEBUG && error instanceof Error ? String(error.stack) : 'Set MOOT_DEBUG=1 for details.');
  }
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : EXIT.failed));

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = exitCodeOf(error);
  });
