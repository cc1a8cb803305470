import { EXAMPLE_COUNCIL, EXAMPLE_ENV } from '../../config/templates';
import { writeTextFile } from '../../config/text-file';
import { printResult } from '../output';
import type { InitOptions } from './init';

export interface ExampleOptions extends InitOptions {
  output: string;
}

const OWNER_ONLY = 0o600;

export function initConfig(options: ExampleOptions): void {
  writeTextFile(options.output, EXAMPLE_COUNCIL, options);
  report(options, 'Choose its models, then save it as config.yaml or name it with --config.');
}

export function initEnv(options: ExampleOptions): void {
  writeTextFile(options.output, EXAMPLE_ENV, { force: options.force, mode: OWNER_ONLY });
  report(options, 'moot reads it under the name .env. Fill in the keys that you have, and keep it out of git.');
}

function report(options: ExampleOptions, next: string): void {
  printResult(options, { written: [options.output] }, () => `Wrote ${options.output}. ${next}`);
}
