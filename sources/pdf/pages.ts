import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../disk/package';
import { InputError, messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { MAX_PAGES, tooLong } from '../limits';
import type { PageContent } from './page';
import type { Job, Report } from './thread';

const MAX_SECONDS_A_PAGE = 60;
/** A small PDF can unpack to gigabytes, outside the heap where a thread's own limits apply. */
const MAX_GROWTH_BYTES = 1e9;
const IDLE_MS = 500;

/** `content` is absent for a page that is damaged. */
type OnPage = (content?: PageContent) => Promise<void>;

const THREAD = packagePath('dist/sources/pdf/thread.js');

/** One thread reads PDFs in turn, and is kept for a moment in case another follows. */
let idle: { thread: Worker; timer: NodeJS.Timeout } | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Calls `onPage` for each page in turn. What it throws stops the reading. Gives the number of attached files. */
export function eachPdfPage(bytes: Uint8Array, name: string, onPage: OnPage): Promise<number> {
  const reading = queue.then(async () => {
    clearTimeout(idle?.timer);
    const thread = idle?.thread ?? new Worker(THREAD, { execArgv: [] });
    idle = undefined;
    const files = await readIn(thread, bytes, name, onPage).catch(async (error: unknown) => {
      await thread.terminate();
      throw error;
    });
    const retire = (): void => {
      idle = undefined;
      void thread.terminate();
    };
    thread.unref();
    idle = { thread, timer: setTimeout(retire, IDLE_MS).unref() };
    return files;
  });
  queue = reading.catch(() => undefined);
  return reading;
}

async function readIn(thread: Worker, bytes: Uint8Array, name: string, onPage: OnPage): Promise<number> {
  const refusal = (cause: string): InputError => new InputError(`${name} ${cause}.`);
  const damaged = (cause: unknown): InputError =>
    refusal(`is damaged, or not a PDF (${oneLine(messageOf(cause), 120).replace(/\.$/, '')}): export it again`);
  const reports = on(thread, 'message') as AsyncIterableIterator<[Report]>;

  // Only the wait for the thread is watched: OCR has limits of its own.
  const next = (): Promise<Report> => {
    const [since, before] = [performance.now(), process.memoryUsage.rss()];
    let watch: NodeJS.Timeout;
    return new Promise<Report>((resolve, reject) => {
      watch = setInterval(() => {
        if (process.memoryUsage.rss() - before > MAX_GROWTH_BYTES)
          reject(refusal('has a page that unpacks to over the limit of 1 GB: split it'));
        if (performance.now() - since > MAX_SECONDS_A_PAGE * 1000) {
          reject(refusal(`has a page that takes over ${MAX_SECONDS_A_PAGE} s to read: export it again`));
        }
      }, 100);
      reports.next().then(
        ({ value }) => resolve(value?.[0]),
        (error) => reject(damaged(error)),
      );
    }).finally(() => clearInterval(watch));
  };

  thread.postMessage({ bytes, maxPages: MAX_PAGES } satisfies Job);
  try {
    for (;;) {
      const report = await next();
      if (report.kind === 'end') return report.files;
      if (report.kind === 'damaged') throw damaged(report.cause);
      if (report.kind !== 'page') {
        throw report.kind === 'locked' ? refusal('is locked with a password: save an unlocked copy') : tooLong(name);
      }
      await onPage(report.content);
      if (report.content?.picture) thread.postMessage('next');
    }
  } finally {
    await reports.return?.();
  }
}
