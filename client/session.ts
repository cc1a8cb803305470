import type { Client, WorkflowHandle } from '@temporalio/client';
import { openArchive, type Archive } from '../archive/archive';
import { withDotEnv } from '../config/dotenv';
import { configFromObject, loadConfig } from '../config/load';
import type { Config } from '../domain/config/config';
import { InputError, MootError, NotFoundError } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import type { Engine } from '../engine/engine';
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

/** Where Temporal is. The embedded engine adds its part: it holds this session's providers under `profile`. */
export type Link = { target: TemporalTarget } & Partial<Pick<Engine, 'profile' | 'release'>>;

/** A config, an archive and, once something needs it, a connection to Temporal. */
export class Session {
  /** An object, so that an `overheard` session shares it. */
  private readonly held: { link?: Promise<Link>; client?: Promise<Client>; closed?: true } = {};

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

  /** Starts the embedded engine, unless the environment names another Temporal. */
  link(): Promise<Link> {
    return (this.held.link ??= this.findTemporal().catch((error: unknown) => {
      this.held.link = undefined;
      throw error;
    }));
  }

  temporal(): Promise<Client> {
    return (this.held.client ??= this.connect());
  }

  /** Sends a query or an update to the debate's workflow. */
  async ask<Result>(id: string, request: (handle: WorkflowHandle) => Promise<Result>): Promise<Result> {
    const { askWorker } = await import('./temporal/connection');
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
    const { explainOutage } = await import('./temporal/connection');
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
    this.held.closed = true;
    await this.unlink();
    await this.archive.close();
  }

  private async unlink(): Promise<void> {
    const { held } = this;
    const [link, client] = [await held.link?.catch(() => undefined), await held.client?.catch(() => undefined)];
    held.link = held.client = undefined;
    link?.release?.();
    await client?.connection.close();
  }

  private async findTemporal(): Promise<Link> {
    const { home, env, config, say } = this;
    if (this.held.closed) throw new MootError('This client has been closed.');
    const external = externalTemporal(env);
    if (external) return { target: external };
    const engine = await (await import('../engine/engine')).ensureEngine({ home, env, config, say });
    return { ...engine, target: engine };
  }

  private async connect(): Promise<Client> {
    const linking = this.link();
    try {
      const [{ target }, { connectTemporal }] = await Promise.all([linking, import('./temporal/connection')]);
      return await connectTemporal(target, this.archive);
    } catch (error) {
      // The next use starts over, since the engine may be elsewhere by then.
      this.held.link = this.held.client = undefined;
      (await linking.catch(() => undefined))?.release?.();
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
