import { basename, dirname, isAbsolute, normalize } from 'node:path';
import type { z } from 'zod';
import { spellingsApart } from '../domain/config/access';
import type { Config } from '../domain/config/config';
import { InputError } from '../domain/errors';
import { builtIn, PROTOCOLS } from '../workflows/protocols';
import { resolveServer, resolveWebhooks } from './access';
import { anyConfigSchema, withoutCouncilKeys } from './council-format';
import { withDotEnv } from './dotenv';
import { findConfig } from './find';
import { readPrompts } from './prompts-dir';
import { resolveProviders } from './providers';
import { ownSeatsOf, withCheckedSeats } from './seat-names';
import { readTextFile, resolvePath, statOf } from './text-file';
import { resolveTools } from './tools';
import { parseDocument, parseValue } from './yaml/parse';
import { unknownName, type Report } from './yaml/problems';

/** The config at `path`, else at MOOT_CONFIG, else the one in `cwd`, else the defaults. */
export async function loadConfig(options: { path?: string; cwd: string; env: NodeJS.ProcessEnv }): Promise<Config> {
  const { cwd } = options;
  const env = withDotEnv(options.env, cwd);
  if (options.path === '') throw new InputError("the config's path is empty: name a file");
  const name = options.path ?? (env.MOOT_CONFIG || findConfig(cwd));
  if (name === undefined) return configFromObject({}, { baseDir: cwd, env });

  const path = resolvePath(cwd, name);
  const text = readTextFile(path, !options.path && env.MOOT_CONFIG ? `${name} (from MOOT_CONFIG)` : name);
  const baseDir = dirname(path);
  return { path, ...parseDocument(text, configSchema(baseDir, withDotEnv(env, baseDir)), name) };
}

/** A config from a value with the keys of moot.yaml. Paths in it are relative to `baseDir`. No .env is read. */
export function configFromObject(
  value: unknown,
  { baseDir, env }: { baseDir: string; env: NodeJS.ProcessEnv },
): Config {
  return parseValue(value ?? {}, configSchema(baseDir, env), 'config');
}

/** A transform, so that what is found wrong here is reported with its line too. */
function configSchema(baseDir: string, env: NodeJS.ProcessEnv): z.ZodType<Config> {
  return anyConfigSchema.transform((written, context): Config => {
    const report: Report = (path, message) => context.addIssue({ code: 'custom', path, message });
    const file = withoutCouncilKeys(withCheckedSeats(written, report), report);
    const { protocol, protocols, providers, prompts_dir, archive, print, server, webhooks, tools, ...settings } = file;

    if (protocol && protocols.length === 0 && !builtIn(protocol))
      report(
        ['protocol'],
        unknownName(
          'protocol',
          protocol,
          PROTOCOLS.map(({ name }) => name),
        ),
      );

    const folder = prompts_dir && resolvePath(baseDir, prompts_dir);
    const found = folder && statOf(folder)?.isDirectory();
    if (folder && !found) report(['prompts_dir'], 'there is no such folder: give its path from the config file');
    const access = resolveServer(server, env);
    const apart = spellingsApart(access);
    return {
      ...(protocol && { protocol }),
      ...(protocols.length > 0 && {
        protocols: protocols.map((path) => ({
          path: resolvePath(baseDir, path),
          label: isAbsolute(path) ? basename(path) : normalize(path),
        })),
        ownSeats: ownSeatsOf(file),
      }),
      settings: { ...settings, prompts: found ? readPrompts(folder) : {} },
      providers: resolveProviders(providers, { env, baseDir }, report),
      tools: resolveTools(tools, { env, baseDir }, report),
      print: { ...print, fonts: print.fonts.map((font) => resolvePath(baseDir, font)) },
      server: access,
      webhooks: resolveWebhooks(webhooks, env, report),
      archive: {
        ...archive,
        ...(apart.length > 0 && { apart }),
        ...(archive.signing_key && { signing_key: resolvePath(baseDir, archive.signing_key) }),
      },
    };
  });
}
