// Runs PDFium in a thread that pages.ts can stop.
import { once } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { messageOf } from '../../domain/errors';
import { contentOf, type PageContent } from './page';
import { Pdfium } from './pdfium';

/** PDFium's errors for a password, and for a kind of protection that it does not know. */
const LOCKED = [4, 5];

export interface Job {
  bytes: Uint8Array;
  maxPages: number;
}

/** After a page with a picture, the thread waits for a message, so that pictures do not pile up. */
export type Report =
  | { kind: 'page'; /** Absent if the page is damaged. */ content?: PageContent }
  | { kind: 'end'; files: number }
  | { kind: 'locked' | 'too_long' }
  | { kind: 'damaged'; cause: string };

async function readPages(pdf: Pdfium, document: number, port: MessagePort): Promise<void> {
  const { call } = pdf;
  const info = call.PDFiumExt_OpenFormFillInfo();
  const form = call.FPDF_GetFormType(document) ? call.PDFiumExt_InitFormFillEnvironment(document, info) : 0;
  for (let index = 0; index < call.FPDF_GetPageCount(document); index++) {
    const page = call.FPDF_LoadPage(document, index);
    const content = page ? contentOf(pdf, page, form) : undefined;
    call.FPDF_ClosePage(page);
    port.postMessage({ kind: 'page', content } satisfies Report);
    if (content?.picture) await once(port, 'message');
  }
  call.PDFiumExt_ExitFormFillEnvironment(form);
  call.PDFiumExt_CloseFormFillInfo(info);
}

async function read(pdf: Pdfium, { bytes, maxPages }: Job, port: MessagePort): Promise<Report> {
  const { call } = pdf;
  const { pointer, free } = pdf.allocate(bytes.length);
  pdf.bytes(pointer, bytes.length).set(bytes);
  const document = pdf.wrapped.FPDF_LoadMemDocument(pointer, bytes.length, '');
  if (!document) {
    return LOCKED.includes(call.FPDF_GetLastError())
      ? { kind: 'locked' }
      : { kind: 'damaged', cause: 'it cannot be parsed' };
  }
  if (call.FPDF_GetPageCount(document) > maxPages) return { kind: 'too_long' };
  await readPages(pdf, document, port);
  const files = call.FPDFDoc_GetAttachmentCount(document);
  call.FPDF_CloseDocument(document);
  free();
  return { kind: 'end', files };
}

/** Any report but `end` is the thread's last, so nothing is freed after one. */
async function serve(port: MessagePort): Promise<void> {
  const pdf = await Pdfium.load();
  for (;;) {
    const [job] = (await once(port, 'message')) as [Job];
    port.postMessage(
      await read(pdf, job, port).catch((error): Report => ({ kind: 'damaged', cause: messageOf(error) })),
    );
  }
}

if (parentPort) void serve(parentPort);
