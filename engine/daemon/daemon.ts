import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { pino } from 'pino';
import type { Profile } from '../../domain/config/config';
import { messageOf, MootError } from '../../domain/errors';
import {
  ask,
  listen,
  newSocketPath,
  requestStop,
  type Answer,
  type Attach,
  type Launch,
  type Listener,
  type Request,
} from '../channel';
import { ServerKeeper } from './server-keeper';
import { OllamaKeeper } from '../local/ollama-server';
import { trimLog } from '../logs';
import { identify, isAlive, stopProcess } from '../processes';
import type { ProfileStore } from '../profiles';
import { logPath, readRecord, removeRecord, writeRecord, type WorkerRecord } from '../state';
import { IdleClock } from './idle';
import type { Page } from './page';
import type { RunningWorker } from '../../workers/worker';

const TICK_MS = 1000;
/** How long the command that spawned the daemon has to send `launch`, and then to attach. */
const FIRST_ATTACH_MS = 10_000;
/** How long model calls may go on in a worker that is stopping. A replaced one is in nobody's way. */
const DRAIN_MS = { stopped: 5000, idle: 5000, failed: 1000, replaced: 2 * 60_000 };
type Ending = keyof typeof DRAIN_MS;

interface Running {
  worker: RunningWorker;
  profiles: ProfileStore;
  address: string;
  fingerprint?: string;
  /** The archive's settings, as JSON. A worker reads them once. */
  archive: string;
}

/** Runs the worker and the web page, keeps Temporal's server and Ollama alive, and answers on the socket. */
export class Daemon {
  private readonly logger = pino(pino.destination({ fd: 2, sync: true }).on('error', () => undefined));
  private readonly server: ServerKeeper;
  private readonly ollama: OllamaKeeper;
  private readonly idle = new IdleClock(FIRST_ATTACH_MS);
  private launched = false;
  private running?: Running;
  private listener?: Listener;
  private page: Promise<Page | undefined> = Promise.resolve(undefined);
  private ending?: Ending;
  /** Whether the server and Ollama are this daemon's to stop. For a replacement, not until it has started. */
  private inCharge = false;

  constructor(
    private readonly home: string,
    binary: string,
  ) {
    this.server = new ServerKeeper(home, binary);
    this.ollama = new OllamaKeeper(home, process.env, (problem) => this.logger.warn(problem));
  }

  async awaitLaunch(socket: string): Promise<void> {
    await this.listenOn(socket);
    await sleep(FIRST_ATTACH_MS);
    if (!this.launched) await this.end('failed', new Error('The command that spawned this process has ended.'));
  }

  private async launch({ attach, replaces }: Launch, command: Socket): Promise<void> {
    const { home, logger } = this;
    [this.launched, this.inCharge] = [true, !replaces];
    const preload = (): void => void import('../../workers/worker').catch(() => undefined);
    // The SDK loads while the server starts. A failure to load is reported by the second import.
    const [temporal] = await Promise.all([this.server.ensure(preload), this.ollama.ensure()]);
    const [{ startWorker }, { ProfileStore }] = await Promise.all([
      import('../../workers/worker'),
      import('../profiles'),
    ]);

    const inherited = await ask(replaces?.socket, { type: 'hand-over' });
    const profiles = new ProfileStore(home, process.env, inherited?.profiles);
    profiles.hold(attach.config);
    const { archive } = (await profiles.latest()).config;

    const worker = await startWorker({
      temporal,
      home,
      env: process.env,
      profiles,
      archive,
      logger,
      drainMs: DRAIN_MS.replaced,
    });
    if (this.ending) throw new MootError('It was told to stop.');
    const running = (this.running = {
      worker,
      profiles,
      address: temporal.address,
      fingerprint: attach.fingerprint,
      archive: JSON.stringify(archive),
    });
    worker.done.then(
      () => this.end('failed', new Error('The worker stopped polling.')),
      (error: unknown) => this.end('failed', error),
    );
    // Without the command there is no lock, and another replacement may be on its way.
    if (replaces && command.closed) throw new MootError('The command that asked for a new worker has ended.');
    await this.takeCharge(replaces);
    if (readRecord(home, 'worker')?.stay)
      await this.servePage(running).catch((error: unknown) => logger.warn(messageOf(error)));
    logger.info({ address: temporal.address }, 'engine started');
    this.idle.reset(Math.max(attach.idleMs, FIRST_ATTACH_MS));
    void this.supervise(running);
  }

  async end(ending: Ending, error?: unknown): Promise<void> {
    if (this.ending) {
      if (this.ending === 'replaced' && ending === 'stopped') setTimeout(() => process.exit(0), DRAIN_MS.failed);
      return;
    }
    this.ending = ending;
    try {
      this.logger[error ? 'error' : 'info']({ reason: ending, error: error && messageOf(error) }, 'engine stopping');
      const record = readRecord(this.home, 'worker');
      // The request that led here gets its answer first.
      await setImmediate();
      this.listener?.close();
      void this.page.then((page) => page?.close()).catch(() => undefined);
      await Promise.race([this.running?.worker.stop().catch(() => undefined), sleep(DRAIN_MS[ending])]);
      if (!this.inCharge || ending === 'replaced') return;

      await Promise.all([this.server.settled(), this.ollama.settled()]);
      const rest = [this.server.process, this.ollama.process, ...(record?.draining ?? [])];
      await Promise.all(rest.map((id) => stopProcess(id, 3000)));
      // After a failure the record stays, so that an attached command starts the engine again.
      if (ending !== 'failed' && record?.process.pid === process.pid) removeRecord(this.home, 'worker');
    } finally {
      process.exit(error ? 1 : 0);
    }
  }

  private async takeCharge(previous?: WorkerRecord): Promise<void> {
    const draining = previous && { draining: [...(previous.draining ?? []), previous.process].filter(isAlive) };
    this.amendRecord({ process: identify(process.pid), socket: this.listener?.path, ...draining });
    this.inCharge = true;
    if (previous) await requestStop(previous, 'replaced');
  }

  private async listenOn(path: string): Promise<void> {
    this.listener?.close();
    this.listener = await listen(path, (request, connection) => this.answer(request, connection));
  }

  private amendRecord(changes: Partial<WorkerRecord>): void {
    const record = readRecord(this.home, 'worker');
    if (record) writeRecord(this.home, 'worker', { ...record, ...changes });
  }

  private async answer(request: Request, connection: Socket): Promise<Answer> {
    const { running } = this;
    if (request.type === 'attach' && running) return this.attach(request, running);
    if (request.type === 'hand-over' && running) return { profiles: running.profiles.all() };
    if (request.type === 'stop') void this.end(request.reason);
    else if (request.type === 'launch' && !this.launched) {
      await this.launch(request, connection).catch((error: unknown) => {
        void this.end('failed', error);
        throw error;
      });
    } else throw new MootError(`The worker did not expect the request "${request.type}".`);
    return {};
  }

  private async attach({ fingerprint, config, stay, idleMs }: Attach, running: Running): Promise<Answer> {
    const { profiles } = running;
    await this.ensureServer(running);
    const archiveDiffers = config.path !== undefined && JSON.stringify(config.archive) !== running.archive;
    if (fingerprint && (fingerprint !== running.fingerprint || archiveDiffers)) return { outdated: true };

    // A command that only reconnects must not overwrite the keys and settings of later commands.
    const known = fingerprint ? undefined : profiles.idOf(config);
    const profile = known ?? profiles.hold(config);
    profiles.save(profile);
    if (stay) this.amendRecord({ stay });
    // Only a `moot up` that has just been typed decides who may use the page.
    if (stay && fingerprint) await this.servePage(running, { id: profile, config });
    this.idle.reset(idleMs);
    return { profile };
  }

  private async servePage({ worker: { client }, profiles }: Running, asked?: Profile): Promise<void> {
    const { home, logger } = this;
    const serving = this.page.then(async (earlier) => {
      if (earlier && isDeepStrictEqual(earlier.asked, asked)) return earlier;
      await earlier?.close();
      const { servePage } = await import('./page');
      const page = await servePage({ home, client, target: await this.server.ensure(), profiles, logger }, asked);
      this.amendRecord({ http_url: page?.url });
      return page;
    });
    this.page = serving.catch(() => void this.amendRecord({ http_url: undefined }));
    await serving;
  }

  private async ensureServer({ address }: Running): Promise<void> {
    if ((await this.server.ensure()).address === address) return;
    void this.end('failed', new Error("Temporal's port was taken while it was down."));
    await new Promise(() => undefined);
  }

  private async supervise(running: Running): Promise<void> {
    while (!this.ending) {
      await this.tick(running).catch((error: unknown) => this.logger.warn(messageOf(error)));
      await sleep(TICK_MS);
    }
  }

  private async tick(running: Running): Promise<void> {
    const record = readRecord(this.home, 'worker');
    if (record?.process.pid !== process.pid) {
      // Another daemon has taken over, or else the state folder was deleted or moved.
      return this.end(record?.draining?.some(({ pid }) => pid === process.pid) ? 'replaced' : 'stopped');
    }

    for (const name of ['worker', 'server', 'ollama'] as const) trimLog(logPath(this.home, name));
    // Systems delete old files under /tmp.
    if (!record.socket || !existsSync(record.socket)) {
      await this.listenOn(await newSocketPath(this.home));
      this.amendRecord({ socket: this.listener?.path });
    }
    await Promise.all([this.ensureServer(running), this.ollama.ensure()]);

    const inUse = (): boolean => Boolean(record.stay || this.listener?.connections() || this.ollama.isBeingPrepared());
    if (await this.idle.hasExpired(inUse, running.worker.client)) return this.end('idle');
  }
}
