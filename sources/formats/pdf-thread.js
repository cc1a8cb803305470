// Runs PDF.js in a thread that pdf-pages.ts can stop. JavaScript, so that it starts the same from source and from dist.
const { parentPort } = require('node:worker_threads');
const { getDocumentProxy } = require('unpdf');

/** Measured along the text's own direction, so that a turned page reads like any other. */
function placed({ str: text, width, transform: [a, b, c, d, e, f] }) {
  const scale = Math.hypot(a, b) || 1;
  return { text, width, x: (e * a + f * b) / scale, y: (f * a - e * b) / scale, size: Math.hypot(c, d) || 1 };
}

parentPort.on('message', async ({ bytes, maxPages }) => {
  let pdf;
  let last = { kind: 'end' };
  try {
    pdf = await getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 });
    if (pdf.numPages > maxPages) last = { kind: 'too_long' };
    for (let number = 1; last.kind === 'end' && number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      parentPort.postMessage({ kind: 'page', pieces: items.filter(({ str }) => str).map(placed) });
      page.cleanup();
    }
  } catch (error) {
    last = error?.name === 'PasswordException' ? { kind: 'locked' } : { kind: 'damaged', cause: `${error?.message}` };
  }
  await pdf?.loadingTask.destroy();
  parentPort.postMessage(last);
});
