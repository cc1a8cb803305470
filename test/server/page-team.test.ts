import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';
import { CHROMIUM, click, decide, inspect, see, useBrowser } from './browser';
import { disputing, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const open = useBrowser();
const test = CHROMIUM ? it : it.skip;

const GROWTH = 'Revenue grew 12% in 2025.';
const citingGrowth: Script = (request) => {
  if (kindOf(request) === 'grounding') return { json: { supported: true } };
  const evidence = [{ claim: GROWTH, source: 'accounts.txt', quote: GROWTH }];
  return ['position', 'critique', 'memo'].includes(kindOf(request)) ? { json: { evidence } } : undefined;
};

test('of two reviewers who decide in the same instant, the loser is told who decided what, and keeps the draft', async () => {
  h.models.script = disputing;
  const { url, run, call } = await serve();
  const { id } = await run();
  const page = await open(`${url}/#/debates/${id}/review`);
  await page.getByLabel('Reviewer').fill('Bob');
  await page.getByLabel('Comment').fill('Not at this price.');
  await page.route('**/reviews', async (route) => {
    await call(`/debates/${id}/reviews`, { body: { reviewer: 'Ann', decision: 'approve' } });
    await route.continue();
  });
  const answered = page.waitForResponse('**/reviews');
  await decide(page, 'Reject', 'Reject the debate');

  const response = await answered;
  expect([response.status(), (await response.json()).error]).toEqual([409, expect.stringMatching(/Ann[^]*approve/i)]);
  await see(page, 'Ann decided this review: Approve');
  await see(page, 'Not at this price.');
});

test('a corrected file of the same name verifies the claim that failed, which is listed once', async () => {
  h.models.script = citingGrowth;
  const { url, run, ended } = await serve({ grounding: { unverified: 'review' } });
  const { id } = await run({
    brief: { ...BRIEF, sources: [{ name: 'accounts.txt', text: 'The accounts are late.' }] },
  });
  const page = await open(`${url}/#/debates/${id}/review`);
  await see(page, '1 of 1 citations could not be verified');
  await inspect(page, 'claims-review');

  const corrected = join(h.home, 'accounts.txt');
  writeFileSync(
    corrected,
    `${'An earlier line. '.repeat(600)}\n\n${GROWTH}\n\n${'A later line. '.repeat(600)}The end.`,
  );
  await page.getByLabel('Reviewer').fill('Ann');
  await page.getByLabel('Comment').fill('These are the final accounts.');
  await click(page, /^Revise/);
  await page.getByLabel('Drop documents').setInputFiles(corrected);
  await click(page, 'Ask for another round');
  const { memo, citations, reviews } = await ended(id);
  expect([reviews.length, memo!.evidence.length, citations.at(-1)!.verdict]).toEqual([1, 1, 'verified']);

  await page.getByRole('link', { name: 'Memo' }).click();
  await page
    .getByRole('button', { name: /accounts\.txt/ })
    .first()
    .click();
  const text = page.getByRole('region', { name: 'The text of accounts.txt' });
  expect(await text.locator('mark').innerText()).toBe(GROWTH);
  expect(await text.innerText()).not.toContain('The end.');
  await click(page, 'Show later text');
  await click(page, 'Show earlier text');
  await until(async () => (await text.getByRole('button').count()) === 0, 'the whole text');
  expect(await text.innerText()).toContain('The end.');
});

test('a client is offered in a list, and is the same client however it is typed', async () => {
  const { url, run, stores, settled } = await serve();
  await run({ brief: { ...BRIEF, client: 'Acme Foods' }, protocol: 'duel' });
  const page = await open(`${url}/#/new`);
  await page.locator('datalist option[value="Acme Foods"]').waitFor({ state: 'attached' });
  await page.getByLabel('Question').fill('Should we lease the vans?');
  await page.getByRole('combobox', { name: 'Client' }).fill('Acme Food');
  await see(page, 'a new one, with no context on file');
  await page.getByRole('combobox', { name: 'Client' }).fill(' acme  foods');
  await see(page, "adds that client's confidential context");
  await click(page, 'Start the debate');
  await see(page, 'Recommendation');
  await settled((await stores.archive.list())[0]!.id);

  await page.getByRole('link', { name: 'Debates' }).click();
  await page.getByRole('combobox', { name: 'Client' }).fill('ACME FOODS');
  await until(async () => (await page.locator('tbody a').count()) === 2, 'both debates');
  expect(await page.locator('datalist option').count()).toBe(1);
});

test("a question from a protocol of one's own shows its draft, and takes the person's words", async () => {
  const run = `const person = await debate.askPerson('Is the date right?', { draft: 'Ship on **1 May**.' });
    return { answer: 'They said: ' + person.comment };`;
  const code = `export default { name: 'dated', seats: ['one'], async run(debate) { ${run} } };`;
  writeFileSync(join(h.home, 'dated.js'), code);
  h.workerConfig = { protocols: ['dated.js'] };
  const served = await serve({ ...h.workerConfig, seats: { default: ['a/one'] } });
  const { id } = await served.run({ brief: BRIEF, protocol: 'dated' });

  const page = await open(`${served.url}/#/debates/${id}`);
  await see(page, 'Is the date right?');
  await see(page, 'Ship on 1 May.');
  await inspect(page, 'own-question');
  await page.getByLabel('Reviewer').fill('Ann');
  await page.getByLabel('Comment').fill('Make it June.');
  await decide(page, 'Approve', 'Approve');
  await see(page, 'They said: Make it June.');
});
