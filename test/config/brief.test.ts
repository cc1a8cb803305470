import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readBriefFile } from '../../config/brief-file';
import { folderWith, refusal, SAVED_AS } from './folder';

const read = async (content: string | Buffer, name = 'brief.yaml') =>
  (await readBriefFile(name, folderWith({ [name]: content }))).brief;
const piped = async (text: string) => (await readBriefFile('-', '.', Readable.from([Buffer.from(text)]))).brief;

describe('a brief', () => {
  it.each(SAVED_AS)('reads the same saved as %s', async (_, save) => {
    expect(await read(save('question: Buy the café?\nconstraints:\n  budget: €2M\n'))).toMatchObject({
      question: 'Buy the café?',
      constraints: { budget: '€2M' },
    });
  });

  it('has its sources beside it', async () => {
    const cwd = folderWith({ 'deals/a.YML': 'Question: Buy?\nSOURCES: report.pdf\nSuccess Criteria: cheap' });
    expect(await readBriefFile('deals/a.YML', cwd)).toMatchObject({
      baseDir: join(cwd, 'deals'),
      brief: { question: 'Buy?', sources: ['report.pdf'], success_criteria: ['cheap'] },
    });
  });

  it.each([
    'Northwind: buy or build: which?',
    'Is vendor #2 better than #3?',
    '#1 priority: hire or train?',
    'Should we drop the #general channel?',
    'C# or F#?',
    'Keep #dev, #ops or neither?',
    'Choose one:',
    '2026',
  ])('keeps every character of the unquoted question %s', async (question) => {
    expect(await read(`question: ${question}\nclient: acme`)).toMatchObject({ question, client: 'acme' });
  });

  it.each([
    ['question: Should we buy\n  vendor #2, and if so: when?', 'Should we buy vendor #2, and if so: when?'],
    ['question:\n  Northwind: buy it?', 'Northwind: buy it?'],
    ['```yaml\nquestion: Buy?\n```\n', 'Buy?'],
    ['question: "Buy #2?" #ask first', 'Buy #2?'],
    ['question: "Buy\n  #2: now?"', 'Buy #2: now?'],
    ['question: Buy?  # ask first', 'Buy?'],
    ['question: |\n\tBuy: #2\n\t# or not\n', 'Buy: #2\n# or not'],
    ['question: |\n  Buy: #2\n  \t# or not\n', 'Buy: #2\n\t# or not'],
    ['question: "Buy\n  it: now?" #ask first', 'Buy it: now?'],
    ['---\nquestion: Buy?\n---\n', 'Buy?'],
  ])('reads %j', async (yaml, question) => expect((await read(yaml)).question).toBe(question));

  it.each([
    ['options:\n- Plan A: buy: now\n- vendor #2\n- #3 vendor', ['Plan A: buy: now', 'vendor #2', '#3 vendor']],
    ['options: [vendor #1, Plan B: wait] # two', ['vendor #1', 'Plan B: wait']],
    ['options: # two\n\t- 1.10\n\t- 007\n\t- No\n\t- null', ['1.10', '007', 'No', 'null']],
    ['options: [\n  vendor #1, # cheap\n  "b, c",\n]', ['vendor #1', 'b, c']],
    ['options: [pay $10,000, pay $1,500,000]', ['pay $10,000', 'pay $1,500,000']],
    ['options: [100,200]', ['100', '200']],
    ['options: [100, 250, 500]', ['100', '250', '500']],
    ['options: #2 of them\n  - a\n  - b', ['a', 'b']],
    ['options:', []],
  ])('reads %j', async (yaml, options) => expect((await read(`question: Q\n${yaml}`)).options).toEqual(options));

  it.each([
    ['constraints: { Budget: $10,000, Rate: 1.10 }', { Budget: '$10,000', Rate: '1.10' }],
    ['constraints:\n  budget: $10M\n  rank: #1 in Spain', { budget: '$10M', rank: '#1 in Spain' }],
    ['constraints:\n  - budget: $10M\n  - no layoffs', ['budget: $10M', 'no layoffs']],
    ['constraints: no layoffs', ['no layoffs']],
  ])('reads %j', async (yaml, expected) => expect((await read(`question: Q\n${yaml}`)).constraints).toEqual(expected));

  it.each([
    ['question: Q\noptions: [100,250, 500]', /^brief.yaml, line 2: 100,250 could be one number or two entries. Put/],
    ['question: Q\noptions: [hire 1,500 people, wait]', /line 2: 1,500 could be one number/],
    ['question: Q\nconstraints: { budget: 10,000 EUR }', /line 2: 10,000 could be one number/],
    ['question: Q\noptions:\n- a\n- b\n-', /line 5: options\[3\]: this is empty/],
    ['question: Q\nconstraints:\n\u00a0\u00a0client: none', /line 3: a no-break space/],
    ['question:\u00a0Buy?', /line 1: a no-break space/],
    ['question:Buy?', /line 1: expected "key: value"/],
    ['question: What # of seats?', /line 1: question: this "#" could be text or the start of a comment/],
    ['question: Q\noptions:\n  - a\n  - raise the # of seats', /line 4: options\[2\]: this "#"/],
    ['question: Q\nconstraints:\n  seats: max # is 5', /line 3: constraints.seats: this "#"/],
    ['question: Is vendor\n  #2 better?', /line 1: question: this "#"/],
    ['question: Q\nconstraints: { where: Paris, France }', /line 2: constraints: an entry has no value/],
    ['question: Q\nconstraints:\n  budget:', /line 3: constraints.budget: this is empty/],
    ['{"question": "Q", "constraints": {"budget": null}}', /constraints.budget: this is empty/],
    ['question: Q\n  options: [a, b]', /line [12]: cannot read this/],
    ['question: Q\noptoins: [a, b]', /^brief.yaml, line 2: unknown key "optoins". Did you mean "options"\?$/],
    ['question: A\n\nQuestion: B', /line 3: question: also set on line 1/],
    ['question: A\n---\nquestion: B', /line 2: a second document/],
    ['question: "Buy?\nclient: a\nrecall: true\n', /line 1: cannot read this: .*closing quote/],
    ['question: Q\nmax_rounds: three', /line 2: max_rounds: expected a number/],
    ["question: 'Tis time to sell?", /line 1: cannot read this: .*closing quote/],
    ['', /question is empty/],
    ['Should we buy?', /line 1: expected "key: value" lines, with keys such as question/],
  ])('refuses %j and says why', async (yaml, message) => expect(await refusal(() => read(yaml))).toMatch(message));

  it.each([
    '"Build" or "buy"?',
    '[Urgent] Should we sell?',
    '*Really* sell?',
    '@ops: should we move?',
    '!important Should we sell?',
    '&more or less?',
    '> 5% churn: act?',
  ])('asks for quotes round %s, which starts with a mark that YAML reserves', async (question) => {
    expect(await refusal(() => read(`question: ${question}\nclient: acme`))).toMatch(/line 1: .*in quotes/);
  });

  it('reads JSON with the same care', async () => {
    const json = '{\n\t"Question": "A # b: c",\n\t"options": [1.10, 2]\n}';
    expect(await read(json, 'b.JSON')).toMatchObject({ question: 'A # b: c', options: ['1.10', '2'] });
    expect(await read(json.replace(']', '],'), 'b.json')).toMatchObject({ question: 'A # b: c' });
    expect(await refusal(() => read('{"question": "a",\n"question": "b"}', 'b.json'))).toMatch(/line 2.*line 1/);
  });

  it('takes any other file as the question itself', async () => {
    expect((await read('# Deal\n\nquestion: buy?\n', 'q.md')).question).toBe('# Deal\n\nquestion: buy?');
    expect(await refusal(() => read(' \n', 'q.txt'))).toMatch(/^q.txt: question: the question is empty/);
    expect(await refusal(() => read(Buffer.from([1, 0, 0, 0, 2, 3, 0]), 'q.bin'))).toMatch(/not a text file/);
  });

  it('names a path that cannot be read', async () => {
    const cwd = folderWith({ 'deals/big.txt': 'x'.repeat(1_000_001) });
    expect(await refusal(() => readBriefFile('no.yaml', cwd))).toMatch(/^no.yaml: there is no such file/);
    expect(await refusal(() => readBriefFile('deals', cwd))).toMatch(/this is a folder/);
    expect(await refusal(() => readBriefFile('deals/big.txt', cwd))).toMatch(/limit of 1 MB/);
  });
});

describe('standard input', () => {
  it.each(['question: Buy?\noptions: [a, b]', '{"question": "Buy?", "options": ["a", "b"]}'])(
    'is a brief in %j',
    async (text) => expect(await piped(text)).toMatchObject({ question: 'Buy?', options: ['a', 'b'] }),
  );

  it.each(['Buy?', 'Northwind: buy?', 'Question: buy?\nWe have the cash.', 'Context: cash is short\nQuestion: buy?'])(
    'is the question in %j',
    async (text) => expect((await piped(text)).question).toBe(text),
  );

  it('reports a broken brief, and does not debate its text', async () => {
    expect(await refusal(() => piped('question: Buy?\noptions: [a, b'))).toMatch(/^standard input, line 2/);
    expect(await refusal(() => piped('question: Buy?\noptoins: [a, b]'))).toMatch(/Did you mean "options"/);
  });

  it('has a limit', async () => expect(await refusal(() => piped('x'.repeat(1_000_001)))).toMatch(/1 MB/));
});

it('warns when a brief has a name that makes it the question', async () => {
  const warningFor = async (name: string, text: string) =>
    (await readBriefFile(name, folderWith({ [name]: text }))).warning;
  expect(await warningFor('brief.yaml.txt', 'Question: Buy?')).toMatch(/^brief.yaml.txt looks like a brief/);
  expect(await warningFor('brief.txt', 'question: Buy?\noptions: [a, b]')).toMatch(/looks like a brief/);
  expect(await warningFor('ask.txt', 'Question: should we buy?')).toBeUndefined();
});
