import { existsSync } from 'node:fs';
import { discoverModels, NO_MODEL_HELP } from '../../config/discover';
import { withDotEnv } from '../../config/dotenv';
import { findConfig } from '../../config/find';
import { configFromObject } from '../../config/load';
import { EXAMPLE_BRIEF, starterConfig } from '../../config/templates';
import { writeTextFile } from '../../config/text-file';
import { InputError } from '../../domain/errors';
import { printResult, say } from '../output';

export interface InitOptions {
  force?: boolean;
  json?: boolean;
}

const BRIEF = 'brief.yaml';

export async function init(options: InitOptions): Promise<void> {
  const cwd = process.cwd();
  const present = findConfig(cwd);
  if (present && !options.force) {
    throw new InputError(`${present} is this folder's config already. Edit it, or add --force to start afresh.`);
  }
  const models = await discoverModels(configFromObject({}, { baseDir: cwd, env: withDotEnv(process.env, cwd) }));

  const config = present && /^moot/i.test(present) ? present : 'moot.yaml';
  const files = new Map([[config, starterConfig(models)]]);
  if (options.force || !existsSync(BRIEF)) files.set(BRIEF, EXAMPLE_BRIEF);
  else say(`Kept your ${BRIEF}.`);
  for (const [path, text] of files) writeTextFile(path, text, options);

  if (present && present !== config) say(`${config} now takes the place of ${present}, which is unchanged.`);
  if (models.length === 0) say(NO_MODEL_HELP);
  const written = [...files.keys()];
  const seated = models[0] ? `, with ${models[0]} as the first choice of model` : '';
  printResult(
    options,
    { written, models },
    () => `Wrote ${written.join(' and ')}${seated}.\nNext: moot run -f ${BRIEF}`,
  );
}
