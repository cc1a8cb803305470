import { promises as dns } from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { mayConnect } from '../../sources/loading/addresses';
import { download } from '../../sources/loading/download';
import { isAllowed } from '../../sources/loading/hosts';
import { loadSources } from '../../sources/loading/load';
import { refusal } from './documents';

let requests: string[] = [];
let port;
const server = createServer((request, response) => {
  requests.push(request.url!);
  const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
  if (pathname === '/go') response.writeHead(302, { location: searchParams.get('to') ?? '/go' }).end();
  else if (pathname === '/slow') response.write('Start');
  else if (pathname === '/large') response.writeHead(200, { 'content-length': 60e6 }).write('Start');
  else if (pathname === '/packed')
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(51e6)));
  else if (pathname === '/missing') response.writeHead(404).end();
  else response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Terms</h1><p>Net 30');
});
const at = (path, host = '127.0.0.1') => `http://${host}:${port}${path}`;
const load = (url, allowed = ['127.0.0.1']) => loadSources([url], { baseDir: '.', allowed, onWarning: () => {} });

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  port = (server.address() as { port: number }).port;
});
beforeEach(() => (requests = []));
afterEach(() => jest.restoreAllMocks());
afterAll(() => server.close().closeAllConnections());

test('reads a page by its content type, after a redirect', async () => {
  const [source] = await load(at('/go?to=/terms.php'));
  expect(source).toMatchObject({ ref: { url: at('/go?to=/terms.php') }, snapshot: { text: 'Terms\n\nNet 30\n\n' } });
  expect((await load(at('/my%20terms#top')))[0]!.ref.name).toBe('my terms');
});

test('sends nothing to a host that is not allowed, first or after a redirect', async () => {
  await expect(load(at('/terms'), [])).rejects.toMatchObject(refusal(/not in grounding\.allowed/));
  await expect(load(at(`/go?to=${at('/terms', 'localhost')}`))).rejects.toMatchObject(
    refusal(/localhost:\d+ is not in/),
  );
  expect(requests).toEqual([expect.stringMatching(/^\/go/)]);
});

test('reaches a private address only when it is named, and connects to the one that it checked', async () => {
  const lookup = jest.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }] as never);
  const url = at('/terms', 'wiki.localhost');
  await expect(load(url, ['wiki.localhost'])).rejects.toMatchObject(refusal(/private address 127\.0\.0\.1/));
  expect(requests).toEqual([]);
  expect(await load(url, ['wiki.localhost', '127.0.0.1'])).toHaveLength(1);
  expect(lookup).toHaveBeenCalledTimes(2);
});

test.each([
  ['/go', /redirects more than 5 times/],
  ['/go?to=data:,text', /only http and https/],
  ['/large', /over the limit of 50 MB/],
  ['/packed', /over the limit of 50 MB/],
  ['/missing?token=secret', /\/missing cannot be fetched: the server answered 404/],
])('refuses %s', async (path, message) => {
  await expect(load(at(path))).rejects.toMatchObject(refusal(message));
});

test('refuses a password in a URL without repeating it', async () => {
  await expect(load(at('/terms', 'me:hunter2@127.0.0.1'))).rejects.toMatchObject(refusal(/^(?!.*hunter2).*password/));
});

test('gives up on a body that never ends', async () => {
  await expect(download(new URL(at('/slow')), ['127.0.0.1'], 200)).rejects.toMatchObject(refusal(/took over 0\.2 s/));
});

// The rest are pure functions: nothing below connects to anything.
test.each([
  ['https://Docs.Example.com./a', 'docs.example.com', true],
  ['https://docs.example.com/a', 'https://docs.example.com/', true],
  ['https://docs.example.com/a', 'docs.example.com:443', true],
  ['https://a.b.example.com/', '*.example.com', true],
  ['http://[::1]:8080/', '::1', true],
  ['https://docs.example.com:8443/', 'docs.example.com:443', false],
  ['https://example.com/', '*.example.com', false],
  ['https://badexample.com/', '*.example.com', false],
  ['https://docs.example.com/', 'example.com', false],
  ['https://example.com.other.test/', 'example.com', false],
  ['https://example.com/b', 'example.com/a', false],
  ['https://example.com/', '*', false],
])('%s under %s is allowed: %s', (url, entry, expected) => expect(isAllowed(new URL(url), [entry])).toBe(expected));

describe('addresses', () => {
  const url = new URL('https://docs.example.com/');
  test.each(
    '127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1::'.split(
      ' ',
    ),
  )('%s is private', (address) => expect(mayConnect(address, url, ['docs.example.com'])).toBe(false));

  test.each([
    ['93.184.216.34', [], true],
    ['2606:2800:220:1::1', [], true],
    ['10.1.2.3', ['10.1.2.3'], true],
    ['::1', ['localhost'], true],
    ['10.1.2.3', ['10.1.2.4', 'localhost', '10.1.2.3:8080', '*.1.2.3'], false],
  ])('%s under %j may be reached: %s', (address, allowed, expected) =>
    expect(mayConnect(address, url, allowed)).toBe(expected),
  );
});
