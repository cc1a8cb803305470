import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export function afterTest(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'moot-test-')));
  afterTest(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeProgram(path: string, source: string, interpreter = '/bin/sh') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!${interpreter}\n${source}\n`, { mode: 0o755 });
  return path;
}

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  afterTest(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const serveNothing = () => serve((_, response) => response.writeHead(404).end());

export async function eventually(condition: () => unknown) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition}`);
    await sleep(50);
  }
}
