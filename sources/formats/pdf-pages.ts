import { Worker } from 'node:worker_threads';
import { packagePath } from '../../disk/package';
import { InputError, messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { MAX_PAGES, tooLong } from '../limits';
import type { Piece } from './pdf-piece';

const MAX_SECONDS_A_PAGE = 60;
/** A small PDF can unpack to gigabytes, outside the heap where a thread's own limits apply. */
const MAX_GROWTH_BYTES = 1e9;
const IDLE_MS = 500;

type Report =
  { kind: 'page'; pieces: Piece[] } | { kind: 'end' | 'locked' | 'too_long' } | { kind: 'damaged'; cause: string };

const THREAD = packagePath('dist/sources/formats/pdf-thread.js');

/** One thread reads PDFs in turn, and is kept for a moment in case another follows. */
let idle: { thread: Worker; timer: NodeJS.Timeout } | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Calls `onPage` with the text pieces of each page, in order. What it throws stops the reading. */
export function eachPdfPage(bytes: Uint8Array, name: string, onPage: (pieces: Piece[]) => void): Promise<void> {
  const reading = queue.then(async () => {
    clearTimeout(idle?.timer);
    const thread = idle?.thread ?? new Worker(THREAD, { execArgv: [] });
    idle = undefined;
    try {
      await readIn(thread, bytes, name, onPage);
    } catch (error) {
      await thread.terminate();
      throw error;
    }
    const retire = (): void => {
      idle = undefined;
      void thread.terminate();
    };
    thread.unref();
    idle = { thread, timer: setTimeout(retire, IDLE_MS).unref() };
  });
  queue = reading.catch(() => undefined);
  return reading;
}

function readIn(thread: Worker, bytes: Uint8Array, name: string, onPage: (pieces: Piece[]) => void): Promise<void> {
  const ceiling = process.memoryUsage.rss() + MAX_GROWTH_BYTES;
  let lastPageAt = performance.now();
  let watch: NodeJS.Timeout;
  const refusal = (cause: string): InputError => new InputError(`${name} ${cause}.`);
  const damaged = (cause: unknown): InputError =>
    refusal(`is damaged, or not a PDF (${oneLine(messageOf(cause), 120).replace(/\.$/, '')}): export it again`);

  return new Promise<void>((resolve, reject) => {
    watch = setInterval(() => {
      if (process.memoryUsage.rss() > ceiling) reject(refusal('unpacks to over the limit of 1 GB: split it'));
      if (performance.now() - lastPageAt > MAX_SECONDS_A_PAGE * 1000) {
        reject(refusal(`has a page that takes over ${MAX_SECONDS_A_PAGE} s to read: export it again`));
      }
    }, 100);
    thread.on('error', (error) => reject(damaged(error)));
    thread.on('message', (report: Report) => {
      lastPageAt = performance.now();
      try {
        if (report.kind === 'page') onPage(report.pieces);
        else if (report.kind === 'end') resolve();
        else if (report.kind === 'damaged') throw damaged(report.cause);
        else
          throw report.kind === 'locked' ? refusal('is locked with a password: save an unlocked copy') : tooLong(name);
      } catch (error) {
        reject(error);
      }
    });
    // A copy, since PDF.js refuses a Buffer.
    thread.postMessage({ bytes: new Uint8Array(bytes), maxPages: MAX_PAGES });
  }).finally(() => {
    clearInterval(watch);
    thread.removeAllListeners('message').removeAllListeners('error');
    thread.on('error', () => undefined);
  });
}
