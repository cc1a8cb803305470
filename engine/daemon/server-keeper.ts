import { isAlive, type ProcessId } from '../processes';
import { isUsable, serverAt, startServer, type Server } from '../temporal/server';
import { enginePath, logPath, readRecord, writeRecord } from '../state';

/** Keeps the one Temporal server of a home alive. Only the daemon in charge may use it. */
export class ServerKeeper {
  private server?: Server;
  private starting?: Promise<Server>;
  /** Known as soon as it is spawned, and even if the home is deleted. */
  process?: ProcessId;

  constructor(
    private readonly home: string,
    private readonly binary: string,
  ) {}

  /** `onSpawn` lets the caller do other work while the server starts. */
  ensure(onSpawn?: () => void): Promise<Server> {
    if (this.server && isAlive(this.server.process)) return Promise.resolve(this.server);
    return (this.starting ??= this.adoptOrStart(onSpawn)
      .then((server) => (this.server = server))
      .finally(() => (this.starting = undefined)));
  }

  async settled(): Promise<void> {
    await this.starting?.catch(() => undefined);
  }

  private async adoptOrStart(onSpawn?: () => void): Promise<Server> {
    const { home, binary } = this;
    const record = readRecord(home, 'server');
    if (record && isAlive(record.process)) {
      const running = serverAt(record.process, record.ports);
      this.process = running.process;
      if (await isUsable(running)) return running;
      await running.stop();
    }
    return startServer({
      binary,
      dbFile: enginePath(home, 'temporal.db'),
      logFile: logPath(home, 'server'),
      ports: record?.ports,
      onSpawn: (process, ports) => {
        this.process = process;
        writeRecord(home, 'server', { binary, ports, process });
        onSpawn?.();
      },
    });
  }
}
