import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { pino } from 'pino';
import type { Profile } from '../../domain/config/config';
import { messageOf, MootError } from '../../domain/errors';
import { ask, listen, type Answer, type Listener, type Request } from '../channel';
import { ServerKeeper } from './server-keeper';
import type { Launch } from '../launch';
import { OllamaKeeper } from '../local/ollama-server';
import { trimLog } from '../logs';
import { identify, isAlive, signal, stopProcess } from '../processes';
import type { ProfileStore } from '../profiles';
import { logPath, readRecord, removeRecord, writeRecord, type WorkerRecord } from '../state';
import { IdleClock } from './idle';
import type { Page } from './page';
import type { RunningWorker } from '../../workers/worker';

const TICK_MS = 1000;
/** However short the idle wait, the command that started the engine gets this long to attach. */
const FIRST_ATTACH_MS = 10_000;
/** How long model calls may go on in a worker that is stopping. A replaced one is in nobody's way. */
const DRAIN_MS = { stopped: 5000, idle: 5000, failed: 1000, replaced: 2 * 60_000 };
type Ending = keyof typeof DRAIN_MS;

interface Running {
  worker: RunningWorker;
  profiles: ProfileStore;
  address: string;
  /** The archive's settings, as JSON. A worker reads them once. */
  archive: string;
}

export class EmbeddedEngine {
  private readonly logger = pino(pino.destination({ fd: 2, sync: true }).on('error', () => undefined));
  private readonly home: string;
  private readonly server: ServerKeeper;
  private readonly ollama: OllamaKeeper;
  private readonly idle: IdleClock;
  private running?: Running;
  private listener?: Listener;
  private page: Promise<Page | undefined> = Promise.resolve(undefined);
  private ending?: Ending;
  /** False for a replacement until it has started, and again for a worker that has been replaced. */
  private inCharge: boolean;

  constructor(private readonly launch: Launch) {
    this.home = launch.home;
    this.inCharge = !launch.replaces;
    this.server = new ServerKeeper(launch.home, launch.binary);
    this.ollama = new OllamaKeeper(launch.home, process.env, (problem) => this.logger.warn(problem));
    this.idle = new IdleClock(Math.max(launch.attach.idleMs, FIRST_ATTACH_MS));
  }

  async start(): Promise<void> {
    const { home, logger } = this;
    const { attach, replaces } = this.launch;
    const preload = (): void => void import('../../workers/worker').catch(() => undefined);
    // The SDK loads while the server starts. A failure to load is reported by the second import.
    const [temporal] = await Promise.all([this.server.ensure(preload), this.ollama.ensure()]);
    const [{ startWorker }, { ProfileStore }] = await Promise.all([
      import('../../workers/worker'),
      import('../profiles'),
    ]);

    const handOver = replaces?.socket ? await ask(replaces.socket, { type: 'hand-over' }) : undefined;
    handOver?.socket.destroy();
    const profiles = new ProfileStore(home, process.env, handOver?.answer.profiles);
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
    if (this.ending) return;
    const running = (this.running = { worker, profiles, address: temporal.address, archive: JSON.stringify(archive) });
    worker.done.then(
      () => this.end('failed', new Error('The worker stopped polling.')),
      (error: unknown) => this.end('failed', error),
    );
    await this.takeCharge(running);
    if (readRecord(home, 'worker')?.stay)
      await this.servePage(running).catch((error: unknown) => logger.warn(messageOf(error)));
    logger.info({ address: temporal.address }, 'engine started');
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
      this.listener?.close();
      void this.page.then((page) => page?.close()).catch(() => undefined);
      await Promise.race([this.running?.worker.stop().catch(() => undefined), sleep(DRAIN_MS[ending])]);
      if (!this.inCharge || ending === 'replaced') return;

      await Promise.all([this.server.settled(), this.ollama.settled()]);
      const rest = [this.server.process, this.ollama.process, ...(record?.draining ?? [])];
      await Promise.all(rest.map((id) => stopProcess(id, 3000)));
      // After a failure the record stays, which tells the attached commands to start the engine again.
      if (ending !== 'failed' && record?.process.pid === process.pid) removeRecord(this.home, 'worker');
    } finally {
      process.exit(error ? 1 : 0);
    }
  }

  private async takeCharge(running: Running): Promise<void> {
    const { replaces } = this.launch;
    // Without the command there is no lock, and another replacement may be on its way.
    if (replaces && !process.connected) throw new MootError('The command that asked for a new worker has ended.');
    await this.openSocket(running, replaces && this.succeed(replaces));
    this.inCharge = true;
    signal(replaces?.process, 'SIGUSR2');
  }

  private succeed(previous: WorkerRecord): Partial<WorkerRecord> {
    return {
      process: identify(process.pid),
      draining: [...(previous.draining ?? []), previous.process].filter(isAlive),
    };
  }

  private async openSocket(running: Running, changes?: Partial<WorkerRecord>): Promise<void> {
    this.listener?.close();
    this.listener = await listen(this.home, (request) => this.answer(request, running));
    this.amendRecord({ ...changes, socket: this.listener.path });
  }

  private amendRecord(changes: Partial<WorkerRecord>): void {
    const record = readRecord(this.home, 'worker');
    if (record) writeRecord(this.home, 'worker', { ...record, ...changes });
  }

  private async answer(request: Request, running: Running): Promise<Answer> {
    const { profiles } = running;
    if (request.type === 'hand-over') return { profiles: profiles.all() };
    await this.ensureServer(running);
    if (request.type === 'start') return { runId: await running.worker.startWorkflow(request) };
    const { fingerprint, config, stay, idleMs } = request;
    const archiveDiffers = config.path !== undefined && JSON.stringify(config.archive) !== running.archive;
    if (fingerprint && (fingerprint !== this.launch.attach.fingerprint || archiveDiffers)) return { outdated: true };

    // A command that only reconnects has an older word on keys and settings than the commands since.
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
    this.idle.reset();
    while (!this.ending) {
      await this.tick(running).catch((error: unknown) => this.logger.warn(messageOf(error)));
      await sleep(TICK_MS);
    }
  }

  private async tick(running: Running): Promise<void> {
    const record = readRecord(this.home, 'worker');
    // The home was deleted or moved.
    if (record?.process.pid !== process.pid) return this.end(this.isReplaced(record) ? 'replaced' : 'stopped');

    for (const name of ['worker', 'server', 'ollama'] as const) trimLog(logPath(this.home, name));
    if (this.listener && !existsSync(this.listener.path)) await this.openSocket(running);
    await Promise.all([this.ensureServer(running), this.ollama.ensure()]);

    const inUse = (): boolean => Boolean(record.stay || this.listener?.connections() || this.ollama.isBeingPrepared());
    if (await this.idle.hasRunOut(inUse, running.worker.client)) return this.end('idle');
  }

  private isReplaced(record?: WorkerRecord): boolean {
    return record?.draining?.some(({ pid }) => pid === process.pid) ?? false;
  }
}
