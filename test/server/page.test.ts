import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import { CHROMIUM, click, inspect, see, useBrowser } from './browser';
import { northwind } from './northwind';
import { disputing, NAMED, TOKENS, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const open = useBrowser();
const test = CHROMIUM ? it : it.skip;
const DOCUMENTS = 'examples/acquisition/documents';

test('a reviewer signs in, starts a debate with uploads, watches it, overrides a dispute and opens a receipt', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  h.models.script = async (request) => {
    if (request.model === 'retired') return { fault: 'retired_model' };
    if (kindOf(request) === 'lookup') return undefined;
    if (request.model === 'challenger' && h.requests('position', 'challenger').length === 1)
      return { raw: (res) => res.writeHead(503).end() };
    if (request.model === 'challenger') await held;
    return northwind(request);
  };
  const seats = { operator: ['b/retired', 'a/operator'] };
  const seated = [...Object.values(h.config({ seats }).seats)].flat();
  const models = Object.fromEntries(seated.map((model) => [model, { price: { input: 3, output: 15 } }]));
  const { url, stores } = await serve(
    { server: NAMED, seats, models, decision: { stagger: false } },
    { ...TOKENS, MOOT_TEMPORAL_UI_URL: h.temporalUrls.ui },
  );
  const page = await open(url);

  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await see(page, 'This token is not known');
  await inspect(page, 'sign-in');
  await page.getByLabel('Token').fill('risk');
  await page.keyboard.press('Enter');

  await page.getByRole('link', { name: 'New debate' }).click();
  await page.getByLabel('Question').fill('Should Acme acquire Northwind, a maker of route-planning software?');
  await page.getByLabel('Options').fill('acquire now\nacquire with an earn-out\nwalk away');
  await page.getByLabel('Constraints').fill('budget: $10M, integration included');
  await page.getByLabel('Client').fill('acme');
  await page.getByLabel('Drop documents').setInputFiles(`${DOCUMENTS}/financial-review.pdf`);
  const dataTransfer = await page.evaluateHandle(`{
    const dropped = new DataTransfer();
    dropped.items.add(new File([${JSON.stringify(readFileSync(`${DOCUMENTS}/technical-review.md`, 'utf8'))}], 'technical-review.md'));
    dropped;
  }`);
  await page.dispatchEvent('.drop', 'drop', { dataTransfer });
  await see(page, /About \$\d/);
  await inspect(page, 'new');
  await click(page, 'Start the debate');

  await see(page, 'Fallback to a/operator');
  await see(page, 'Retrying: attempt 2');
  await inspect(page, 'panel');
  await page.getByRole('link', { name: 'Debates', exact: true }).click();
  release();
  await page.getByRole('link', { name: /^Reviews/ }).click();
  await see(page, 'Judges disagree');
  await inspect(page, 'queue');

  await page.getByRole('link', { name: /Should Acme/ }).click();
  await see(page, 'that quote is not in the source');
  await click(page, /^Override/);
  await see(page, 'first choose a score');
  await page.getByRole('group', { name: 'Optimist: Grounding' }).getByRole('button', { name: '2' }).press('Space');
  await page.getByLabel('Comment').fill('The sales figure has no source.');
  expect(await page.getByText('first choose a score').count()).toBe(0);
  await inspect(page, 'review');
  if (process.env.MOOT_SCREENSHOTS) {
    await page.setViewportSize({ width: 1280, height: 1008 });
    await page.evaluate('scrollTo(0, 0)');
    await page.screenshot({ path: join(process.env.MOOT_SCREENSHOTS, 'review.png') });
  }
  expect((await page.locator('.decide').boundingBox())!.height).toBeLessThan(70);
  await click(page, /^Override/);
  await click(page, 'Send my override');

  await see(page, '2 (reviewer)');
  await see(page, 'Completed');
  await see(page, 'Head of Risk (signed in)');
  await inspect(page, 'memo');
  const [{ id }] = (await stores.archive.list()) as [never];
  expect(await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toBe(
    `${h.temporalUrls.ui}/namespaces/default/workflows/${id}`,
  );
  expect(await page.locator('.matrix tbody tr').allTextContents()).toEqual(['HighA', 'MediumCB', 'LowD']);
  await page.getByRole('button', { name: 'Receipt 2: financial-review.pdf, p. 2' }).first().click();
  expect(await page.locator('dialog mark').innerText()).toMatch(/^We value Northwind at \$11.5 million/);
  expect(await page.locator('dialog').innerText()).toContain('chance of renewal');
  await inspect(page, 'receipt');
  await page.keyboard.press('Escape');

  const download = async (format: string) =>
    (await Promise.all([page.waitForEvent('download'), click(page, `Download as ${format}`)]))[0];
  expect(readFileSync(await (await download('Word')).path(), 'latin1')).toContain('word/footnotes.xml');
  expect(readFileSync(await (await download('PDF')).path(), 'latin1')).toMatch(/^%PDF/);
  await (await download('HTML')).saveAs(join(h.home, 'memo.html'));
  const file = await open(`file://${join(h.home, 'memo.html')}`);
  await file.locator('#receipt-2 summary').click();
  expect(await file.locator('#receipt-2 mark').innerText()).toContain('We value Northwind');
  const prose = (view: Page) => view.locator('article > :is(h2, p)').allTextContents();
  expect(await prose(file)).toEqual(await prose(page));
  await inspect(file, 'file');

  await page.getByRole('link', { name: 'Ask', exact: true }).click();
  await page.getByLabel('Ask about this debate').fill('What if Harbourline leaves?');
  await page.keyboard.press('Enter');
  await see(page, /^Head of Risk · /);
  await inspect(page, 'ask');
  await click(page, 'Receipt 1: financial-review.pdf, p. 2');
  expect(await page.locator('dialog mark').innerText()).toMatch(/^We value Northwind/);
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Transcript' }).click();
  await see(page, 'Judge B: score of Optimist');
  await see(page, 'To Optimist: It counts on sales');
  await inspect(page, 'transcript');
  await page.getByRole('link', { name: 'Metrics' }).click();
  await page.getByRole('img', { name: /^Actionability\. .*: 4$/ }).waitFor();
  expect(await page.locator('.tiles .card', { hasText: 'overruled' }).innerText()).toMatch(/100%\s+1 of 1/);
  await inspect(page, 'metrics');
  await page.getByRole('link', { name: 'Debates', exact: true }).click();
  await page.getByRole('searchbox').fill('zeppelins');
  await see(page, 'No debate matches.');
  await page.getByRole('searchbox').fill('harbourline');
  await see(page, 'Should Acme acquire');
  await inspect(page, 'debates');
}, 300_000);

test('the documents tab follows the reading, and shows what was read, conflicts, findings and lookups', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  h.models.script = async (request) => {
    if (kindOf(request) === 'findings' && request.text.includes('80% of the engine')) await held;
    return northwind(request);
  };
  const { url } = await serve({
    defaults: { context_tokens: 7000, max_tokens: 1000, short_lists: true },
    reading: { lookups: 1 },
  });
  const page = await open(`${url}/#/new`);
  await page.getByLabel('Question').fill('Should Acme acquire Northwind?');
  await page.getByLabel('Options').fill('acquire now\nacquire with an earn-out\nwalk away');
  await page.getByLabel('Constraints').fill('budget: $10M, integration included');
  await page.getByLabel('Depth').selectOption('quick');
  const files = readdirSync(DOCUMENTS).map((name) => ({ name, buffer: readFileSync(join(DOCUMENTS, name)) }));
  const zip = {
    name: 'more.zip',
    buffer: Buffer.from(zipSync({ 'lease.pdf': strToU8('%PDF-1.4 torn'), 'a.txt': strToU8('No news.') })),
  };
  await page.getByLabel('Drop documents').setInputFiles([...files, zip].map((file) => ({ ...file, mimeType: '' })));
  await see(page, 'Read part by part');
  await click(page, 'Start the debate');
  await page.getByRole('link', { name: 'Documents' }).click();
  await see(page, /Reading the documents: [1-9]\d* of \d+ parts/);
  await inspect(page, 'reading');
  release();

  await see(page, 'Completed');
  expect(await page.getByRole('row', { name: /lease\.pdf/ }).innerText()).toMatch(/damaged[^]*Not read/);
  expect(await page.locator('.sides q').allTextContents()).toEqual([
    expect.stringContaining('profitable on an adjusted basis'),
    'Northwind is not profitable.',
  ]);
  expect(await page.locator('.lookup tbody tr').allTextContents()).toEqual([
    expect.stringMatching(/Harbourline Foods1302000$/),
    expect.stringMatching(/Coldwater Freight420000$/),
  ]);
  await inspect(page, 'documents');
  await page.getByRole('listitem').filter({ hasText: 'Margins rose' }).getByRole('button').click();
  await page.locator('dialog mark').first().waitFor();
  expect(await page.locator('dialog mark').allTextContents()).toEqual(['Gross margin', '71%', '74%', '76%']);
  expect(await page.locator('dialog :is(th, .source-place)').allTextContents()).toEqual([
    'Page 1',
    'Year',
    '2024',
    '2025',
    '2026',
    'Page 2',
  ]);
  await inspect(page, 'source-table');
}, 300_000);

test('revise, approve, conclude and reject are each confirmed before and after', async () => {
  h.models.script = disputing;
  const { url, run, ended, stores } = await serve();
  const decide = async (id: string, ...buttons: RegExp[]) => {
    const page = await open(`${url}/#/debates/${id}/review`);
    await page.getByLabel('Reviewer').fill('Counsel');
    await page.getByLabel('Comment').fill('Weigh the lawsuit.');
    for (const button of buttons) await click(page, button);
    await see(page, 'Your decision is on record');
  };
  const [first, second, third] = [await run(), await run(), await run()];
  await decide(first.id, /^Revise/, /^Ask for another round/);
  await until(async () => (await stores.archive.record(first.id))!.reviews.length === 2);
  await decide(first.id, /^Approve/, /^Approve the result/);
  await decide(second.id, /^Conclude/, /^Conclude the debate/);
  await decide(third.id, /^Reject/, /^Reject the debate/);

  const records = await Promise.all([first, second, third].map(({ id }) => ended(id)));
  expect(records.flatMap(({ reviews }) => reviews.map(({ resolution }) => resolution))).toMatchObject(
    ['revise', 'approve', 'conclude', 'reject'].map((decision) => ({
      decision,
      reviewer: 'Counsel',
      identity: 'claimed',
    })),
  );
});

test('a reviewer names the winner of a deadlock', async () => {
  h.models.script = (request) => (kindOf(request) === 'assessment' ? { json: { ethical_question: true } } : undefined);
  const { url, run } = await serve();
  const { id } = await run({ brief: BRIEF, protocol: 'adversarial' });
  const page = await open(`${url}/#/debates/${id}`);
  await page.getByLabel('Reviewer').fill('Counsel');
  await inspect(page, 'sides');
  await click(page, /^Override/);
  await click(page, 'Rule for the opponent');
  await see(page, 'Decided by reviewer Counsel.');
  expect(await page.locator('article h2').first().textContent()).toMatch(/^Ruling: \w.* \(for the opponent\)$/);
  await inspect(page, 'ruling');
});

test("a model's and a user's markup stays text, in the page and in the file", async () => {
  const markup = '<img src="/seen.png"><b id="injected">bold</b> ![image](/seen.png) [link](javascript:void(0))';
  h.models.script = (request) =>
    request.schema ? undefined : { text: `# Findings\n\n**Yes & no.** ${markup}\n\n| a | b |\n|-|-|\n| 1 | 2 |` };
  const { url, run, call } = await serve({ seats: { default: 'a/member' } });
  const { id } = await run({ brief: { question: `</title>${markup}`, client: '<i>' }, protocol: 'council' });
  const [page, file] = [await open(`${url}/#/debates/${id}`), await open('about:blank')];
  await file.setContent((await call(`/debates/${id}/memo?format=html`)).text);
  for (const view of [page, file]) {
    expect(await view.locator('article strong').first().innerText()).toBe('Yes & no.');
    expect(await view.locator('h1').innerText()).toBe(`</title>${markup}`);
    expect(await view.locator('article').innerText()).toContain(markup);
    expect(await view.locator('main :is(img, i, #injected, [href^=javascript])').count()).toBe(0);
  }
  await inspect(page, 'council');
  await page.getByRole('link', { name: 'Panel' }).click();
  await see(page, /^Findings: Yes & no\. </);
});
