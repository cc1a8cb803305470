/** The background process of the embedded engine: a worker, which also looks after Temporal's server and Ollama. */
import { InputError, messageOf } from '../../domain/errors';
import type { Launch, LaunchResult } from '../launch';
import { EmbeddedEngine } from './daemon';

function report(result: LaunchResult): Promise<unknown> {
  // The command may have been interrupted. The engine carries on without it, and stops when idle.
  return new Promise((resolve) => process.send?.(result, resolve));
}

async function run(launch: Launch): Promise<void> {
  const engine = new EmbeddedEngine(launch);
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void engine.end('stopped'));
  process.on('SIGUSR2', () => void engine.end('replaced'));
  process.on('uncaughtException', (error) => void engine.end('failed', error));

  try {
    await engine.start();
  } catch (error) {
    await report({ error: messageOf(error), badInput: error instanceof InputError });
    return engine.end('failed', error);
  }
  await report({});
}

process.umask(0o077);
process.once('message', (launch: Launch) => void run(launch));
