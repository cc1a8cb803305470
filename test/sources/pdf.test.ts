import { pdf, read, refusal } from './documents';

test('marks pages, keeps accents, and passes over blank pages', async () => {
  const bytes = await pdf((d) =>
    d.text('La séance est ouverte à Montréal.').addPage().addPage().addPage().text('The lease ends in March.'),
  );
  const { ref, labels, warnings, locate, text } = await read('Minutes.PDF', bytes);
  expect(text).toContain('La séance est ouverte à Montréal.');
  expect([ref.pages, labels, locate('the lease ends in March')]).toEqual([4, ['p. 1', 'p. 4'], 'p. 4']);
  expect([ref.unread, warnings]).toEqual([undefined, []]);
});

test('reads columns of prose one after the other', async () => {
  const prose = Array.from({ length: 20 }, (_, at) => `The buyer agreed to clause ${at} after a long talk.`).join(' ');
  const { text } = await read('a.pdf', await pdf((d) => d.text(prose, { columns: 2, height: 200, align: 'justify' })));
  expect(text.replace(/\s+/g, ' ')).toBe(prose);
});

describe('a table comes out in rows', () => {
  const rows = ['North', 'South', 'East', 'West'].map((name, at) => [name, `${at}1`, `${at}2`, `${at}3`]);
  const cells = rows.flatMap((row, y) => row.map((text, x) => ({ text, x, y })));
  test.each([
    ['row by row', cells],
    ['column by column', cells.toSorted((a, b) => a.x - b.x)],
    ['backwards', cells.toReversed()],
  ])('when it is drawn %s', async (_, drawn) => {
    const bytes = await pdf((d) => drawn.forEach(({ text, x, y }) => d.text(text, 72 + x * 100, 72 + y * 15)));
    expect((await read('a.pdf', bytes)).text).toBe(rows.map((row) => row.join(' | ')).join('\n'));
  });
});

test('does not run a raised footnote number into a figure', async () => {
  const bytes = await pdf((d) => d.text('The fee is $10', 72, 72).fontSize(7).text('2', 149, 71));
  expect((await read('a.pdf', bytes)).text).toMatch(/\$10 ?\^2/);
});

test('finds a sentence that runs past a page number and a running head', async () => {
  const bodies = ['Opening words. The lease on the', 'warehouse ends in March. It is', 'not open to renewal by us.'];
  const draw = (d) =>
    bodies.forEach((body, at) =>
      d
        .addPage()
        .text('Acme report')
        .text(body)
        .text(`Page ${at + 7}`),
    );
  const { locate } = await read('a.pdf', await pdf(draw, { autoFirstPage: false }));
  expect(locate('The lease on the warehouse ends in March')).toBe('p. 1');
  expect(locate('It is open to renewal by us')).toBeUndefined();
});

test('refuses a file with no text, a locked file and a broken one by name, and reads on afterwards', async () => {
  const scan = await pdf((d) => d.rect(0, 0, 99, 99).fill());
  const locked = await pdf((d) => d.text('Secret'), { userPassword: 'word' });
  await expect(read('scan.pdf', scan)).rejects.toMatchObject(refusal(/scan\.pdf has no text.*OCR/));
  await expect(read('locked.pdf', locked)).rejects.toMatchObject(refusal(/locked\.pdf is locked/));
  await expect(read('broken.pdf', 'not a PDF')).rejects.toMatchObject(refusal(/broken\.pdf is damaged/));
  const both = await Promise.all(['One', 'Two'].map(async (word) => read('a.pdf', await pdf((d) => d.text(word)))));
  expect(both.map(({ text }) => text)).toEqual(['One', 'Two']);
});

test('refuses more pages than a debate may have', async () => {
  const bytes = await pdf((d) => Array.from({ length: 5000 }, () => d.addPage()), { compress: false });
  await expect(read('long.pdf', bytes)).rejects.toMatchObject(refusal(/long\.pdf is over the limit of 5,000 pages/));
});
