import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { onPath } from '../../engine/programs';

/** .ci/run installs one where there is none. */
export const CHROMIUM = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => onPath(name, process.env))
  .find(Boolean);

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const AXE = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');
const LOOKS = [
  { name: 'phone', colorScheme: 'light', width: 375, height: 740 },
  { name: 'dark', colorScheme: 'dark', width: 1280, height: 900 },
  { name: 'light', colorScheme: 'light', width: 1280, height: 900 },
] as const;

export const click = (page: Page, name: string | RegExp) => page.getByRole('button', { name }).click();
export const score = (page: Page, name: string, points: string) =>
  page.getByRole('group', { name }).getByRole('button', { name: points });
export async function decide(page: Page, decision: string, confirmation: string) {
  await page.getByRole('group', { name: 'Decide' }).getByRole('button', { name: decision }).click();
  await page.getByRole('dialog').getByRole('button', { name: confirmation }).click();
}
export async function see(page: Page, text: string | RegExp) {
  await page
    .getByText(text)
    .first()
    .waitFor()
    .catch(async () => {
      throw new Error(
        `The page does not show ${text}, but:\n${(await page.innerText('body')).replace(/\n+/g, ' ¶ ').slice(0, 1500)}`,
      );
    });
}

/** Real Chromium. A test fails if its page threw, broke its content policy or asked another origin for anything. */
export function useBrowser() {
  let browser: Browser;
  const trouble: string[] = [];
  beforeAll(async () => {
    const chromiumSandbox = process.getuid?.() !== 0;
    browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS, chromiumSandbox });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(trouble.splice(0)).toEqual([]);
  });
  afterAll(() => browser.close());

  return async function open(url: string, signInAt?: string, options: BrowserContextOptions = {}) {
    const page = await (await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options })).newPage();
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && trouble.push(message.text()));
    page.on(
      'request',
      (request) =>
        [new URL(url).origin, signInAt].includes(new URL(request.url()).origin) || trouble.push(request.url()),
    );
    await page.goto(url);
    return page;
  };
}

/** No finding from axe and no sideways scroll, on a phone, dark and light. MOOT_SCREENSHOTS names a folder for pictures. */
export async function inspect(page: Page, view: string) {
  const folder = process.env.MOOT_SCREENSHOTS;
  await page.evaluate(`window.axe ? 0 : (() => { ${AXE} })()`);
  for (const { name, colorScheme, ...size } of LOOKS) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    if (folder) await page.screenshot({ path: join(folder, `${view}-${name}.png`), fullPage: true });
    const findings = await page.evaluate(
      `axe.run({ preload: false, resultTypes: ['violations'] }).then(({ violations }) => violations.map(({ id, nodes }) => id + ': ' + nodes[0].html))`,
    );
    const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
    expect({ view, name, findings, overflow }).toEqual({ view, name, findings: [], overflow: 0 });
  }
  if (folder) await page.pdf({ path: join(folder, `${view}.pdf`), format: 'A4' });
}
