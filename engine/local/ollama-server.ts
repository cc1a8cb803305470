import { messageOf, MootError } from '../../domain/errors';
import { withLock } from '../lock';
import { callLoopback } from '../loopback';
import { freePort, LOOPBACK } from '../ports';
import { isAlive, type ProcessId } from '../processes';
import { startService } from '../service';
import { enginePath, logPath, readRecord, writeRecord, type OllamaRecord } from '../state';
import { hasGpu } from './ollama-binary';

const RETRY_MS = 30_000;
const SECRET = /KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL|^TEMPORAL_/i;

export function ollamaUrlAt(port: number): string {
  return `http://${LOOPBACK}:${port}`;
}

/** Held by whoever starts moot's own Ollama, or changes its record. */
export function withOllamaLock<T>(home: string, work: () => Promise<T>): Promise<T> {
  return withLock(enginePath(home, 'ollama.lock'), work);
}

export async function startOllama(
  home: string,
  plan: Omit<OllamaRecord, 'process'>,
  userEnv: NodeJS.ProcessEnv,
): Promise<OllamaRecord> {
  const env = {
    OLLAMA_NO_CLOUD: '1',
    // On a CPU, flash attention takes about 40% longer over a prompt of 1,000 tokens.
    ...(!hasGpu(userEnv) && { OLLAMA_FLASH_ATTENTION: '0' }),
    ...Object.fromEntries(Object.entries(userEnv).filter(([name]) => !SECRET.test(name))),
    OLLAMA_HOST: `${LOOPBACK}:${plan.port}`,
    OLLAMA_MODELS: plan.models,
  };
  const process = await startService({
    name: 'Ollama',
    command: [plan.binary, 'serve'],
    env,
    cwd: home,
    logFile: logPath(home, 'ollama'),
    onSpawn: (spawned) => writeRecord(home, 'ollama', { ...plan, process: spawned }),
    isReady: () => callLoopback(`${ollamaUrlAt(plan.port)}/api/version`),
  });
  return { ...plan, process };
}

/** Keeps alive the Ollama that `--local` started, if it started one, on the port that open debates know. */
export class OllamaKeeper {
  private starting?: Promise<void>;
  private failedAt = 0;
  private lastSeen?: ProcessId;

  constructor(
    private readonly home: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly warn: (problem: string) => void,
  ) {}

  get process(): ProcessId | undefined {
    return (this.lastSeen = readRecord(this.home, 'ollama')?.process ?? this.lastSeen);
  }

  /** A command is downloading a model, and has yet to attach. */
  isBeingPrepared(): boolean {
    return isAlive(readRecord(this.home, 'ollama')?.preparer);
  }

  /** Never rejects: debates on other providers do not need Ollama. */
  async ensure(): Promise<void> {
    if (!this.process || isAlive(this.process) || Date.now() - this.failedAt < RETRY_MS) return;
    this.starting = withOllamaLock(this.home, () => this.revive()).catch((error: unknown) => {
      this.failedAt = Date.now();
      this.warn(messageOf(error));
    });
    await this.starting;
  }

  async settled(): Promise<void> {
    await this.starting;
  }

  private async revive(): Promise<void> {
    const record = readRecord(this.home, 'ollama');
    if (!record || isAlive(record.process)) return;
    if ((await freePort(record.port)) !== record.port)
      throw new MootError(`Cannot start Ollama again: port ${record.port} is taken.`);
    await startOllama(this.home, record, this.env);
  }
}
