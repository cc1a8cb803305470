import { resolve } from 'node:path';
import { ensureWritableHome } from '../home';
import { freePort } from '../ports';
import { identify, isAlive, signal } from '../processes';
import type { Say } from '../programs';
import { readRecord, writeRecord } from '../state';
import { findOllama } from './ollama-binary';
import { ollamaUrlAt, startOllama, withOllamaLock } from './ollama-server';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` with moot's own Ollama, started if need be. Meanwhile the engine does not count as idle. */
export async function withOwnOllama<T>(
  { home, env, say }: { home: string; env: NodeJS.ProcessEnv; say: Say },
  work: (url: string) => Promise<T>,
): Promise<T> {
  ensureWritableHome(home);
  const preparer = identify(process.pid);
  const { port } = await withOllamaLock(home, async () => {
    const known = readRecord(home, 'ollama');
    if (known && isAlive(known.process)) {
      writeRecord(home, 'ollama', { ...known, preparer });
      return known;
    }
    const binary = await findOllama(env, say);
    const models = env.OLLAMA_MODELS ? resolve(env.OLLAMA_MODELS) : undefined;
    return startOllama(home, { binary, port: await freePort(known?.port), models, preparer }, env);
  });

  const forgetInterrupts = stopIfAbandoned(home);
  try {
    return await work(ollamaUrlAt(port));
  } finally {
    forgetInterrupts();
    await withOllamaLock(home, async () => {
      const record = readRecord(home, 'ollama');
      if (record?.preparer?.pid === process.pid) writeRecord(home, 'ollama', { ...record, preparer: undefined });
    });
  }
}

const watchedHomes = new Set<string>();

/** The engine stops Ollama. If this process ends and no engine has started, nobody else will. */
function stopIfAbandoned(home: string): () => void {
  function stop(): void {
    const record = readRecord(home, 'ollama');
    const othersNeedIt = record?.preparer?.pid !== process.pid && isAlive(record?.preparer);
    if (!othersNeedIt && !isAlive(readRecord(home, 'worker')?.process)) signal(record?.process, 'SIGTERM');
  }
  function onInterrupt(name: NodeJS.Signals): void {
    // With a listener of its own, the program decides whether it ends, and `exit` then follows.
    if (process.listenerCount(name) > 1) return;
    stop();
    forget();
    process.kill(process.pid, name);
  }
  const forget = (): void => INTERRUPTS.forEach((name) => process.off(name, onInterrupt));

  if (!watchedHomes.has(home)) process.once('exit', stop);
  watchedHomes.add(home);
  INTERRUPTS.forEach((name) => process.prependListener(name, onInterrupt));
  return forget;
}
