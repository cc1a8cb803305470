import { messageOf, MootError } from '../../domain/errors';
import type { OllamaApi, Status } from './ollama-api';
import type { OnProgress } from './progress';

/** How long the registry may take over the list of a model's files, and then over their next byte. */
const TIMEOUT_MS = { manifest: 8000, firstByte: 30_000, nextByte: 120_000 };
/** Below this a layer is a template or a licence. */
const WEIGHTS_BYTES = 10e6;

/** Not one byte of the model could be had. */
export class RegistryUnreachable extends MootError {}

export async function pull(ollama: OllamaApi, model: string, progress: OnProgress): Promise<void> {
  const stalled = new AbortController();
  const received = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  const restartTimer = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(`nothing arrived for ${ms / 1000} s`), ms);
  };

  function onStatus({ digest, total = 0, completed = 0 }: Status): void {
    // Verifying comes after the layers, and is silent for as long as the disk takes.
    if (!digest) return received.size > 0 ? clearTimeout(timer) : undefined;
    if (received.get(digest) === completed) return;
    received.set(digest, completed);
    restartTimer(completed > 0 ? TIMEOUT_MS.nextByte : TIMEOUT_MS.firstByte);
    if (total >= WEIGHTS_BYTES) progress({ label: `Downloading ${model}`, done: completed, total });
  }

  try {
    restartTimer(TIMEOUT_MS.manifest);
    await ollama.run('pull', { model }, onStatus, stalled.signal);
  } catch (error) {
    const reason = stalled.signal.aborted
      ? String(stalled.signal.reason)
      : messageOf(error).replace(/\s+/g, ' ').trim();
    if (/requires a newer version|no space left/i.test(reason) || [...received.values()].some((bytes) => bytes > 0)) {
      throw new MootError(`Could not download ${model}: ${reason}. The next run carries on where this one stopped.`);
    }
    throw new RegistryUnreachable(reason);
  } finally {
    clearTimeout(timer);
  }
}
