import { partsOf } from '../../client/debates/excerpt-parts';
import { readUploads } from '../../sources/loading/load';

async function parts(name: string, text: string, from = 0, to = Infinity) {
  const [source] = await readUploads([{ name, bytes: Buffer.from(text) }], { onWarning() {} });
  return laidOut(source!.snapshot, name, from, to);
}

const laidOut = (...given: Parameters<typeof partsOf>) =>
  partsOf(...given).map((part) =>
    part.kind === 'table' ? [part.head, ...part.rows].map((row) => row?.cells) : `${part.kind}: ${part.text}`,
  );

test('a table comes back as one, with its empty cells in place and each value under its own header', async () => {
  const table = [
    ['Region', 'Note', 'Units'],
    ['North', '', '40'],
    ['South', 'late: by a week', '37'],
  ];
  expect(await parts('sales.csv', table.map((row) => row.join(',')).join('\n'))).toEqual([table]);
  const markdown = [table[0]!, ['---', '---', '---'], ...table.slice(1)].map((row) => `| ${row.join(' | ')} |`);
  expect(await parts('sales.md', `# Sales\n\n${markdown.join('\n')}`)).toEqual(['heading: Sales', table]);
  expect(laidOut({ text: 'Name,Owed\n"Ash, Ltd",4\nBirch,"1,200"', marks: [] }, 'sent.csv', 0, 99).flat(2)).toEqual([
    ...['Name', 'Owed', 'Ash, Ltd', '4', 'Birch', '1,200'],
  ]);
});

test('pages are marked, and prose is cut between words at the ends of what was asked for', () => {
  const [one, two] = [
    'Turnover rose by a fifth in the year.\n\n',
    'Year | 2025\n\nCash | 2025: 1,390\n\nNo dividend was paid.',
  ];
  const snapshot = {
    text: one + two,
    marks: [
      { label: 'p. 1', start: 0 },
      { label: 'p. 2', start: one.length },
    ],
  };
  expect(laidOut(snapshot, 'accounts.pdf', 11, snapshot.text.length - 8)).toEqual([
    'place: p. 1',
    'prose: …by a fifth in the year.',
    'place: p. 2',
    [
      ['Year', '2025'],
      ['Cash', '1,390'],
    ],
    'prose: No dividend…',
  ]);
});
