import { randomBytes } from 'node:crypto';
import { setFact } from '../../client/audit/context';
import { BRIEF, useHarness } from '../support/harness';
import { CHROMIUM, inspect, useBrowser } from './browser';
import { SECRET, startIdentityProvider } from './identity-provider';
import { NAMED, TOKENS, useServers } from './serving';

const h = useHarness({ MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64') });
const serveWith = useServers(h);
const duelFor = (client: string) => ({ brief: { ...BRIEF, client }, protocol: 'duel' });

const people = {
  ann: { email: 'ann@example.com', email_verified: true, groups: ['acme-board', 'auditors', 'canteen'] },
  bo: { email: 'ann@example.com', email_verified: false, preferred_username: 'bo', groups: 'acme-board' },
  cy: { preferred_username: 'cy', groups: ['canteen'] },
};
const groups = { 'acme-board': { rights: ['read', 'review'], clients: ['Acme'] }, auditors: {} };
let idp: Awaited<ReturnType<typeof startIdentityProvider>>;
beforeAll(async () => void (idp = await startIdentityProvider(people)));
afterAll(() => idp.close());

async function serve(oidc: object = {}, server: object = NAMED) {
  const config = { issuer: idp.issuer, client_id: 'moot', client_secret_env: 'OIDC_SECRET', groups, ...oidc };
  const env = server === NAMED ? TOKENS : {};
  const served = await serveWith(
    { server: { ...server, oidc: config }, review: { sign_off: 2 } },
    { ...env, OIDC_SECRET: SECRET },
  );
  idp.register(served.url);

  /** What the page does, with the redirects followed by hand. */
  async function signIn(person: string, changes: object = {}) {
    idp.atTheKeyboard = person;
    const { url, attempt } = (await served.call('/sign-in/begin', { method: 'POST' })).json;
    const cookies: string[] = [];
    let next = new URL(url);
    while (next.origin === idp.issuer) {
      const { headers } = await fetch(next, { redirect: 'manual', headers: { cookie: cookies.join('; ') } });
      cookies.push(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]!));
      next = new URL(headers.get('location')!, next);
    }
    return served.call('/sign-in/finish', { body: { ...attempt, query: next.search, ...changes } });
  }
  return { ...served, signIn };
}

test('groups give rights for their own clients, and the trail names each proven person once', async () => {
  const { call, run, signIn, ended } = await serve();
  const [acme, globex] = [await run(duelFor(' ACME')), await run(duelFor('Globex'))];
  const [ann, bo] = [(await signIn('ann')).json.token, (await signIn('bo')).json.token];
  const approve = (id: string, token: string) =>
    call(`/debates/${id}/reviews`, { token, body: { decision: 'approve', reviewer: 'Someone else' } });

  expect((await call('/session', { token: ann })).json).toMatchObject({ name: 'ann@example.com', clients: null });
  expect((await call('/session', { token: bo })).json).toMatchObject({
    name: 'bo',
    clients: ['Acme'],
    temporal_url: null,
  });
  expect((await call(`/debates/${globex.id}`, { token: ann })).status).toBe(200);
  expect((await approve(globex.id, ann)).status).toBe(404);
  expect((await call('/debates', { token: ann, body: duelFor('Acme') })).status).toBe(403);

  expect((await approve(acme.id, ann)).json.state).toBe('open');
  people.ann.email = 'ann.lee@example.com';
  expect((await approve(acme.id, (await signIn('ann')).json.token)).status).toBe(409);
  await h.client.workflow
    .getHandle(acme.id)
    .signal('review', { reviewer: 'X', decision: 'approve', account: 'made up' });
  await approve(acme.id, bo);
  expect((await ended(acme.id)).reviews[0]!.approvals).toMatchObject([
    { reviewer: 'ann@example.com', identity: 'oidc', account: `${idp.issuer}#ann` },
    { reviewer: 'bo', identity: 'oidc' },
  ]);
  expect((await approve(acme.id, 'risk')).json.error).toContain(
    'ann@example.com and bo answered review-1 with "approve"',
  );
});

test('each way of not being let in is named', async () => {
  const { call, signIn } = await serve({}, {});
  expect((await call('/debates')).status).toBe(401);
  expect(await signIn('cy')).toMatchObject({ status: 403, text: expect.stringContaining('cy is in no group') });
  expect(await signIn('')).toMatchObject({ status: 401, text: expect.stringContaining('cancelled') });
  expect(await signIn('bo', { state: 'another-tabs-state-value' })).toMatchObject({ status: 401 });
  const { token } = (await signIn('bo')).json;

  const refusal = async (server: { call: typeof call }, given: string) =>
    (await server.call('/session', { token: given })).json.error;
  expect(await refusal({ call }, token.slice(0, -1))).toContain('sign-in has ended');
  expect(await refusal({ call }, '"risk"')).toContain('badly pasted: it has quotes');
  expect(await refusal({ call }, 'risk')).toContain('revoked');
  expect(await refusal(await serve({ session: '1ms' }), token)).toContain('sign-in has ended');
  expect(await refusal(await serve({ groups: { auditors: {} } }), token)).toContain('access has been revoked');
  await expect(serve({ client_secret_env: 'UNSET' })).rejects.toThrow('UNSET is not set');
});

test('a client is one in any spelling, unless the spellings have different tokens', async () => {
  const config = { seats: { default: 'c/one' }, server: NAMED };
  const { call, run, stores } = await serveWith(config, TOKENS);
  await setFact(stores.archive, 'Initech Ltd', 'reserve', 'It is $3M.');
  const own = await run(duelFor('INITECH  ltd'));
  expect(own).toMatchObject({ confidential: true, brief: { client: 'INITECH  ltd' } });
  const names = async (token?: string) =>
    (await call('/clients', { token })).json.clients.map(({ name }: never) => name);
  expect(await names()).toContain('Initech Ltd');
  expect((await names('acme')).map((name: string) => name.toLowerCase())).toEqual(['acme']);
  expect((await call('/figures?client=initechltd')).json.by_client).toMatchObject([
    { client: 'Initech Ltd', debates: 1 },
  ]);
  expect((await call('/debates', { body: duelFor('x'.repeat(101)) })).json.message).toBe(
    'Client: give at most 100 characters.',
  );

  const scoped = (token_env: string, client: string) => ({ token_env, clients: [client] });
  const tokens = { A: scoped('T_RISK', 'INITECH  ltd'), B: scoped('T_ACME', 'initech ltd') };
  const apart = await serveWith({ ...config, server: { tokens } }, TOKENS);
  const sees = async (token: string) => [
    (await apart.call(`/debates/${own.id}`, { token })).status,
    (await apart.call('/debates', { token })).json.debates.length,
  ];
  expect([await sees('risk'), await sees('acme')]).toEqual([
    [200, 1],
    [404, 0],
  ]);
  expect(await apart.stores.archive.contextSources('initech ltd')).toEqual([]);
});

(CHROMIUM ? describe : describe.skip)('in a browser', () => {
  const open = useBrowser();

  test('a link leads through the provider to its place', async () => {
    const { url } = await serve();
    const page = await open(`${url}/#/metrics`, idp.issuer);
    await page.getByLabel('Token').fill('“risk”');
    await page.keyboard.press('Enter');
    await page.getByText('badly pasted').waitFor();
    await inspect(page, 'sign-in-oidc');

    idp.atTheKeyboard = 'bo';
    await page.getByRole('button', { name: 'Sign in with your organisation' }).click();
    await page.getByRole('heading', { name: 'Metrics' }).waitFor();
    expect(page.url()).toMatch(/\d\/#\/metrics/);
  });
});
