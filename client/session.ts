import type { Client, WorkflowHandle } from '@temporalio/client';
import { openArchive, type Archive } from '../archive/archive';
import { withDotEnv } from '../config/dotenv';
import { configFromObject, loadConfig } from '../config/load';
import type { Config } from '../domain/config';
import { InputError, NotFoundError } from '../domain/errors';
import { oneLine } from '../domain/printable';
import { ensureHome, mootHome } from '../engine/home';
import { externalTemporal, type TemporalTarget } from '../engine/target';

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

export interface Link {
  client: Client;
  target: TemporalTarget;
  /** Set on the embedded engine, whose worker holds this session's providers under it. */
  profile?: string;
  release?(): void;
}

/** A config, an archive and, once something needs it, a connection to Temporal. */
export class Session {
  private linked: Promise<Link> | undefined;

  constructor(
    readonly home: string,
    readonly env: NodeJS.ProcessEnv,
    readonly cwd: string,
    public config: Config,
    /** False when the config is only the defaults, so that a remote worker's settings apply. */
    readonly configured: boolean,
    readonly archive: Archive,
    readonly say: (text: string) => void,
  ) {}

  get external(): boolean {
    return externalTemporal(this.env) !== undefined;
  }

  /** Starts the embedded engine if that is what it connects to. */
  link(): Promise<Link> {
    this.linked ??= this.connect().catch((error: unknown) => {
      this.linked = undefined;
      throw error;
    });
    return this.linked;
  }

  async temporal(): Promise<Client> {
    return (await this.link()).client;
  }

  /** Sends a query or an update to the debate's workflow. */
  async ask<Result>(id: string, request: (handle: WorkflowHandle) => Promise<Result>): Promise<Result> {
    const { askWorker } = await import('./temporal');
    return askWorker({ client: await this.temporal(), patient: !this.external }, id, request);
  }

  /** A whole ID, a unique prefix of one, or `last`. */
  async resolveId(given: string): Promise<string> {
    const found =
      given === 'last'
        ? (await this.archive.list({ limit: 1 })).map(({ id }) => id)
        : await this.archive.findIds(given, 6);
    const [first] = found;
    if (given && first && (found.length === 1 || first === given)) return first;
    if (first) throw new InputError(`"${given}" begins more than one ID: ${found.join(', ')}. Give more of it.`);
    if (given === 'last') throw new NotFoundError('There is no debate yet. Start one with `moot run`.');
    // Workers elsewhere may keep another archive.
    if (given && this.external && (await this.describe(given))) return given;
    throw new NotFoundError(`No debate's ID begins with "${oneLine(given, 130)}". \`moot list\` shows them.`);
  }

  /** Undefined when Temporal has no such workflow. */
  async describe(id: string): Promise<Awaited<ReturnType<WorkflowHandle['describe']>> | undefined> {
    const { WorkflowNotFoundError } = await import('@temporalio/client');
    const { explainOutage } = await import('./temporal');
    const handle = (await this.temporal()).workflow.getHandle(id);
    return handle.describe().catch((error: unknown) => {
      if (error instanceof WorkflowNotFoundError) return undefined;
      throw explainOutage(error);
    });
  }

  /** The same session, but what it would say goes into `notices`. */
  overheard(notices: string[]): Session {
    return Object.create(this, { say: { value: (text: string) => notices.push(text) } }) as Session;
  }

  /** Later debates use this config's providers. */
  async reconfigure(config: Config): Promise<void> {
    this.config = config;
    await this.unlink();
  }

  async close(): Promise<void> {
    await this.unlink();
    await this.archive.close();
  }

  private async unlink(): Promise<void> {
    const link = await this.linked?.catch(() => undefined);
    this.linked = undefined;
    link?.release?.();
    await link?.client.connection.close();
  }

  private async connect(): Promise<Link> {
    const { home, env, config, say } = this;
    const external = externalTemporal(env);
    const starting = external ? undefined : (await import('../engine/engine')).ensureEngine({ home, env, config, say });
    const [{ connectTemporal }, engine] = await Promise.all([import('./temporal'), starting]);
    const target = (external ?? engine) as TemporalTarget;
    try {
      return {
        client: await connectTemporal(target, this.archive),
        target,
        profile: engine?.profile,
        release: engine?.release,
      };
    } catch (error) {
      engine?.release();
      throw error;
    }
  }
}

export async function openSession(options: SessionOptions = {}): Promise<Session> {
  const { cwd = process.cwd(), config: given, onNotice = () => undefined } = options;
  const own = options.env ?? process.env;
  const env = withDotEnv(options.home ? { ...own, MOOT_HOME: options.home } : own, cwd);
  const config =
    typeof given === 'object'
      ? configFromObject(given, { baseDir: cwd, env })
      : await loadConfig({ path: given, cwd, env });
  const home = mootHome(env, cwd);
  ensureHome(home);
  const archive = await openArchive({ home, env, config: config.archive });
  return new Session(home, env, cwd, config, typeof given === 'object' || config.path !== undefined, archive, onNotice);
}
