import type { Worker as Thread } from 'node:worker_threads';
import { createWorker, OEM, type Page, type Worker } from 'tesseract.js';
import { InputError, messageOf } from '../../domain/errors';
import { folderWith } from './languages';

const MAX_SECONDS = 180;
const IDLE_MS = 1000;

/** Tesseract runs in a thread, one job at a time, and is kept for a moment in case another follows. */
let engine: { worker: Worker; languages: string } | undefined;
let retirement: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

export async function recognize(file: Buffer, languages: string[], env: NodeJS.ProcessEnv): Promise<Page> {
  const job = (worker: Worker): ReturnType<Worker['recognize']> =>
    worker.recognize(file, { rotateAuto: true }, { text: true, blocks: true });
  return (await run(languages, env, job)).data;
}

/** Its script, and the clockwise turn that sets it upright. Nothing, if it has too few letters to tell. */
export async function detect(file: Buffer): Promise<{ script: string; degrees: number } | undefined> {
  const { data } = await run(['osd'], {}, (worker) => worker.detect(file));
  const isSure = (data.script_confidence ?? 0) > 0.5;
  return data.script ? { script: isSure ? data.script : '', degrees: data.orientation_degrees ?? 0 } : undefined;
}

function run<Result>(
  languages: string[],
  env: NodeJS.ProcessEnv,
  job: (worker: Worker) => Promise<Result>,
): Promise<Result> {
  const running = queue.then(async () => {
    clearTimeout(retirement);
    let timer: NodeJS.Timeout | undefined;
    const tooSlow = new Promise<never>(
      (_, reject) => (timer = setTimeout(reject, MAX_SECONDS * 1000, `it took over ${MAX_SECONDS} s`)),
    );
    try {
      return await Promise.race([prepared(languages, env).then(job), tooSlow]);
    } catch (error) {
      retire();
      throw error instanceof InputError ? error : new InputError(`OCR failed (${messageOf(error)})`);
    } finally {
      clearTimeout(timer);
      retirement = setTimeout(retire, IDLE_MS).unref();
    }
  });
  queue = running.catch(() => undefined);
  return running;
}

async function prepared(languages: string[], env: NodeJS.ProcessEnv): Promise<Worker> {
  if (engine?.languages === languages.join('+')) return engine.worker;
  retire();
  const langPath = await folderWith(languages, env);
  const worker = await new Promise<Worker>((resolve, reject) => {
    // Without a handler, a fault is thrown where nothing can catch it.
    const options = { langPath, cacheMethod: 'none', errorHandler: reject };
    const mode = languages[0] === 'osd' ? OEM.TESSERACT_ONLY : OEM.LSTM_ONLY;
    createWorker(languages, mode, options, { debug_file: '/dev/null' } as object).then(resolve, reject);
  });
  // The timer of a job keeps the process alive, and an idle thread should not.
  (worker as unknown as { worker: Thread }).worker.unref();
  engine = { worker, languages: languages.join('+') };
  return worker;
}

function retire(): void {
  void engine?.worker.terminate();
  engine = undefined;
}
