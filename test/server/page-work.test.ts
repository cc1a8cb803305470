import { mkdirSync, writeFileSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { debate } from '../archive/debates';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import { panelReply, SOURCE } from '../support/panel';
import { CHROMIUM, click, decide, inspect, score, see, useBrowser } from './browser';
import { disputing, NAMED, TOKENS, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const open = useBrowser();
const test = CHROMIUM ? it : it.skip;

test('a new debate keeps its words and files through a reload, and names each file that is wrong', async () => {
  const { url, stores, settled } = await serve();
  const file = (name: string, text: string) => {
    const path = join(h.home, name);
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text);
    return path;
  };
  const [first, second, huge] = [
    file('a/notes.txt', 'Rent is due.'),
    file('b/notes.txt', 'Rent is paid.'),
    file('huge.txt', ''),
  ];
  truncateSync(huge, 51_000_000);
  const page = await open(`${url}/#/new`);
  const choose = (...paths: string[]) => page.getByLabel('Drop documents').setInputFiles(paths);
  await page.getByLabel('Question').fill('Should we move the depot?');
  await page.getByLabel('Options').fill('move');
  await page.getByLabel('Depth').selectOption('quick');
  await page.getByLabel('Language').fill('German');
  await choose(first, second, first, huge, file('one.pdf', '%PDF-1.4 torn'), file('two.docx', 'PK\x03\x04 torn'));
  await see(page, 'huge.txt is over the limit of 50 MB');
  await see(page, /one\.pdf is damaged[^]*two\.docx is damaged/);

  writeFileSync(first, 'Rent is overdue.');
  utimesSync(first, new Date(), new Date(Date.now() + 60_000));
  await click(page, 'Start the debate');
  await see(page, 'notes.txt was saved again');
  await inspect(page, 'new-files');
  for (const name of ['huge.txt', 'one.pdf', 'two.docx']) await click(page, `Remove ${name}`);
  await choose(first);
  await until(async () => (await page.getByRole('alert').count()) === 0, 'the errors to go');

  await page.getByRole('link', { name: 'Metrics' }).click();
  await page.goBack();
  await page.reload();
  await click(page, 'Start the debate');
  await see(page, /^Options: give two options or more/);
  await page.getByLabel('Options').fill('move\nstay');
  await click(page, 'Start the debate');
  await see(page, 'Empfehlung');

  const { brief, settings } = await settled((await stores.archive.list())[0]!.id);
  const texts = brief.sources.map(async ({ name, hash }) => [name, (await stores.archive.snapshot(hash))!.text.trim()]);
  expect([brief.question, settings.depth, Object.fromEntries(await Promise.all(texts))]).toEqual([
    'Should we move the depot?',
    'quick',
    { 'notes.txt': 'Rent is overdue.', 'notes-2.txt': 'Rent is paid.' },
  ]);
  await page.getByRole('link', { name: 'New debate' }).click();
  expect(await page.getByLabel('Question').inputValue()).toBe('');
});

test("filters, page and scroll are in the address and the history, and days are the viewer's", async () => {
  const { url, stores } = await serve();
  const client = `Consolidated ${'Intercontinental'.repeat(4)} Holdings`;
  for (let n = 10; n < 62; n++) {
    // Sunday evening in UTC is Monday in Tokyo.
    const at = n < 61 ? `2025-03-02T20:00:${n - 10 < 10 ? 0 : ''}${n - 10}.000Z` : '2025-02-10T12:00:00.000Z';
    await stores.archive.append(`lease-${n}`, debate(`lease-${n}`, { question: `Renew lease ${n}?`, client }, at));
  }
  const page = await open(url, undefined, { timezoneId: 'Asia/Tokyo', viewport: { width: 1280, height: 500 } });
  await page.getByLabel('From').fill('2025-03-03');
  await page.getByLabel('To', { exact: true }).fill('2025-03-03');
  await see(page, 'Renew lease 60?');
  await click(page, 'Next');
  await page.getByRole('link', { name: 'Renew lease 15?' }).scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate('new Promise((done) => requestAnimationFrame(() => done(scrollY)))');
  expect(scrolled).toBeGreaterThan(200);
  await page.getByRole('link', { name: 'Renew lease 15?' }).click();
  await see(page, 'Completed');
  for (const step of [() => page.goBack(), () => page.reload()]) {
    await step();
    await see(page, 'Page 2');
    await until(async () => (await page.evaluate('scrollY')) === scrolled, 'the scroll');
    expect(await page.getByLabel('From').inputValue()).toBe('2025-03-03');
  }
  await page.getByRole('searchbox').fill('lease-42');
  await until(async () => (await page.locator('tbody a').allTextContents()).join() === 'Renew lease 42?');
  await inspect(page, 'long-client');

  await page.goto(`${url}/#/reviews?page=2`);
  await see(page, 'Nothing is waiting.');
  expect(page.url()).toBe(`${url}/#/reviews`);

  await page.getByRole('link', { name: 'Metrics' }).click();
  await page.getByRole('combobox', { name: 'Client' }).fill(client);
  await page.reload();
  await page.getByRole('img', { name: 'Debates. Week of 10 Feb 2025: 1; Week of 3 Mar 2025: 51' }).waitFor();
  expect(await page.getByRole('combobox', { name: 'Client' }).inputValue()).toBe(client);
  await inspect(page, 'metrics-weeks');
});

test('two reviewers: the second keeps the draft, sees the override, corrects a verdict, and both sign off', async () => {
  h.models.script = (request) => disputing(request) ?? panelReply(request);
  const { url, run, ended } = await serve({ review: { sign_off: 2, independent: true } });
  const { id } = await run({ brief: { ...BRIEF, sources: [SOURCE] }, started_by: 'Sam' });
  const [ann, bob] = [await open(`${url}/#/debates/${id}/review`), await open(`${url}/#/debates/${id}/review`)];
  await see(bob, 'Sam started this debate');
  await bob.getByLabel('Reviewer').fill('sam');
  expect(await bob.getByLabel('Comment').isDisabled()).toBe(true);
  await bob.getByLabel('Reviewer').fill('Bob');
  await bob.getByLabel('Comment').fill('The growth is one customer.\nCheck the ledger.');
  await bob.getByRole('link', { name: 'Transcript' }).click();
  await bob.goBack();
  await bob.reload();
  await see(bob, /^Provisional recommendation: /);
  await see(bob, 'At stake:');

  await ann.getByLabel('Reviewer').fill('Ann');
  await score(ann, 'Optimist: Grounding', '1').click();
  await decide(ann, 'Approve', 'Override instead');
  await click(ann, 'Send my override');
  await see(ann, 'Your decision is on record: Override.');

  await see(bob, 'Ann decided this review: Override');
  await see(bob, 'Optimist: grounding 1, by Ann');
  expect(await bob.getByLabel('Comment').inputValue()).toBe('The growth is one customer.\nCheck the ledger.');
  await bob.getByText("The memo's own claims").click();
  await click(bob, 'Mark as unsupported');
  await bob.getByRole('textbox', { name: 'Why the source does not bear it out' }).fill('One year is no trend.');
  await inspect(bob, 'sign-off');
  await decide(bob, 'Override', 'Send my override');
  await see(bob, 'A reviewer set the verdict');

  await decide(bob, 'Approve', 'Sign off');
  await see(bob, 'The sign-off now needs someone else.');
  await see(ann, 'Approved so far by Bob (1 of 2)');
  await decide(ann, 'Approve', 'Sign off');
  await see(ann, 'Signed off by');
  const { memo, citations } = await ended(id);
  expect(memo!.scores.find(({ subject }) => subject === 'optimist')!.grounding).toBe(1);
  expect(citations.find(({ corrected }) => corrected)).toMatchObject({
    verdict: 'unsupported',
    corrected: { reviewer: 'Bob', reason: 'One year is no trend.' },
  });
}, 300_000);

test('a draft outlives the last review and a token, and another tab follows a debate that is carried on', async () => {
  let down = true;
  h.models.script = (request) => (down && kindOf(request) === 'memo' ? { fault: 'retired_model' } : disputing(request));
  const { url, run, call } = await serve({ server: NAMED }, TOKENS);
  const { id } = await run();
  const first = await open(`${url}/#/debates/${id}`);
  const second = await first.context().newPage();
  await second.goto(first.url());
  for (const page of [first, second]) {
    await page.getByLabel('Token').fill('risk');
    await page.keyboard.press('Enter');
    await see(page, 'Failed.');
  }
  down = false;
  await click(first, 'Carry on');
  await second.getByLabel('Comment').fill('I would wait.');
  await call(`/debates/${id}/reviews`, { body: { reviewer: 'Ann', decision: 'conclude', comment: 'Enough.' } });
  await see(second, 'Completed');
  await second.reload();
  expect(await second.getByRole('alert').innerText()).toMatch(
    /^Ann decided this review: Conclude[^]*Enough[^]*I would wait/,
  );
  await inspect(second, 'too-late');

  await second.evaluate("sessionStorage.setItem('moot.token', 'withdrawn')");
  await see(second, 'revoked');
  await second.getByLabel('Token').fill('risk');
  await second.keyboard.press('Enter');
  await see(second, 'I would wait.');
});

test('a review of the budget says what Approve will spend, and what is spent counts in the metrics', async () => {
  const { url, run, call } = await serve({ budget: { max_tokens: 4000, on_exceed: 'review' } });
  const { id, usage } = await run({ brief: { ...BRIEF, client: 'thrifty' } });
  expect(usage.calls).toBeGreaterThan(0);
  expect((await call('/figures?client=thrifty')).json.totals.usage.input_tokens.total).toBe(usage.input_tokens);
  const page = await open(`${url}/#/debates/${id}`);
  await page.getByLabel('Reviewer').fill('Ann');
  await click(page, 'Approve');
  expect(await page.getByRole('dialog').innerText()).toMatch(/spend up to 4,?000 tokens more/);
  expect(await page.locator('main').innerText()).not.toContain('max_tokens');
  await inspect(page, 'budget');
});
