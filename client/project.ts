import { dirname } from 'node:path';
import { withDotEnv } from '../config/dotenv';
import { configFromObject, loadConfig } from '../config/load';
import type { Config } from '../domain/config/config';
import { mootHome } from '../engine/home';

export interface SessionOptions {
  /** A config file's path, or an object with its keys. By default MOOT_CONFIG, or the moot.yaml in `cwd`. */
  config?: string | object;
  /** The state folder. By default MOOT_HOME, or `.moot` in `cwd`. */
  home?: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Hears what a command would print to stderr. */
  onNotice?(text: string): void;
}

/** Tells the user of a warning, or of what a command is waiting for. */
export type Say = (text: string) => void;

/** Where the user works, and under what config. Plain data that never changes. */
export interface Project {
  readonly cwd: string;
  /** The state folder. */
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly config: Config;
  /** False when the config is only the defaults, so that a remote worker's settings apply. */
  readonly configured: boolean;
}

/** Reads `.env` and the config. It creates and starts nothing. */
export async function loadProject(options: Omit<SessionOptions, 'onNotice'> = {}): Promise<Project> {
  const { cwd = process.cwd(), config: given } = options;
  const own = options.env ?? process.env;
  const env = withDotEnv(options.home ? { ...own, MOOT_HOME: options.home } : own, cwd);
  const config =
    typeof given === 'object'
      ? configFromObject(given, { baseDir: cwd, env })
      : await loadConfig({ path: given, cwd, env });
  const configured = typeof given === 'object' || config.path !== undefined;
  return { cwd, home: mootHome(env, cwd), env, config, configured };
}

/** With the variables of the .env beside the config. */
export function envBesideConfig({ env, config }: Project): NodeJS.ProcessEnv {
  return config.path ? withDotEnv(env, dirname(config.path)) : env;
}
