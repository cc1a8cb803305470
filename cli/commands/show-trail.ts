import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive } from '../../archive/archive';
import { describeFailure, openTrail, type Trail } from '../../client/audit/open-trail';
import { loadProject, type Project } from '../../client/project';
import { Temporal } from '../../client/temporal/temporal';
import { InputError, NotFoundError } from '../../domain/errors';
import { LOOPBACK } from '../../engine/ports';
import { EXIT, printResult, say } from '../output';
import { printAndWrite } from '../result';
import type { ShowFlags } from './show';

/** Shows an exported trail. It needs no model, no Temporal and no state, and leaves none. */
export async function showTrail(path: string, flags: ShowFlags): Promise<void> {
  const { output, web } = flags;
  if (output !== undefined && isSameFile(path, output))
    throw new InputError('-o names the trail itself. Choose another file.');
  if (output !== undefined && web) throw new InputError('Give either -o or --web. The page has the files to download.');
  const [project, trail] = [await loadProject({ config: flags.config }), await openTrail(path)];
  const { verification, record } = trail;
  if (!verification.ok) process.exitCode = EXIT.failed;
  const signed = verification.signed_by.length > 0 ? 'Its signatures hold' : 'It is not signed';
  const verdict = verification.ok
    ? `The trail is consistent, and its citations check out again. ${signed}.`
    : `${describeFailure(verification)} \`moot audit verify ${path}\` lists the problems.`;

  if (web) return serveTrail(project, trail, flags, verdict);
  await printAndWrite(trail, project, record, flags, path).finally(() => say(verdict));
  if (path !== '-') say(`To click through its receipts: moot show ${path} --web`);
}

function isSameFile(...paths: string[]): boolean {
  const [a, b] = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

async function serveTrail(project: Project, trail: Trail, flags: ShowFlags, verdict: string): Promise<void> {
  const { startHttpServer } = await import('../../server/http');
  const { id } = trail.record;
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const temporal = new Temporal({
    isExternal: () => true,
    isUp: async () => false,
    connect: () => Promise.reject(new NotFoundError(`This page shows only the debate ${id}.`)),
  });
  // The page's lists and figures need an archive. This one stays empty.
  const home = mkdtempSync(join(tmpdir(), 'moot-show-'));
  const archive = await openArchive({ home, env: {} });
  try {
    // The config's named tokens, sign-in and address are another server's.
    const { tokens, requests_per_minute } = project.config.server;
    const access = { tokens: tokens.filter(({ name }) => name === undefined), requests_per_minute };
    const own = { ...project, config: { ...project.config, server: access } };
    const shown = { id, open: async () => trail, alone: true };
    const server = await startHttpServer({ archive, temporal }, own, say, { host: LOOPBACK, port: 0 }, shown);
    const url = `${server.url}/#/debates/${encodeURIComponent(id)}`;
    say(`${verdict}\nOpen this address in a browser. Ctrl-C stops serving it.`);
    printResult(flags, { url, verified: trail.verification.ok }, () => url);
    await stopped;
    await server.close();
  } finally {
    await archive.close();
    rmSync(home, { recursive: true, force: true });
  }
}
