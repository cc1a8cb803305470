import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DebateRecord } from '../../client';
import { engineStatus } from '../../engine/engine';
import { report } from '../long-report';
import { atLeast, atMost, figure, megabytes, percent, seconds, times, type Scenario } from './figures';
import { footprintOf } from './processes';
import { lifelike } from './replies';
import { briefFor, spanOf, withRig, type Rig } from './rig';

const PAGES = 5000;
const KILL_AT_PART = 300;
const whole = (count: number): string => count.toLocaleString('en-US');

const CALL_MS = 2000;
const AT_ONCE = 32;

/** Writes a report of so many pages, and gives the arguments of a debate that reads it all. */
async function debateOver({ models, project }: Rig, pages: number): Promise<string[]> {
  writeFileSync(join(project.cwd, 'report.pdf'), await report(pages));
  project.write('large.yaml', {
    providers: { a: { base_url: models.openaiUrl, max_concurrent: AT_ONCE } },
    seats: { default: 'a/main' },
    defaults: { context_tokens: 32_000 },
    reading: { max_tokens: 10_000_000 },
  });
  const { question, options } = briefFor(0);
  const choices = options.flatMap((option) => ['--option', option]);
  return ['run', question, '-c', 'large.yaml', '--source', 'report.pdf', ...choices, '--json'];
}

export const reader: Scenario = {
  about: `the reader over a generated PDF of 1,000 pages, at 2 s a call and ${AT_ONCE} at once`,
  run: () =>
    withRig(async (rig) => {
      const { models, project } = rig;
      models.script = (request) => ({ ...lifelike(request), delayMs: request.schemaName === 'findings' ? CALL_MS : 0 });
      const args = await debateOver(rig, 1000);
      const began = Date.now();
      const { err, code } = await project.moot(...args);
      if (code !== 0) throw new Error(err.slice(-2000));
      const parts = models.requests.filter(({ schemaName }) => schemaName === 'findings');
      const own = Math.ceil(parts.length / AT_ONCE) * CALL_MS;
      const filed = models.requests.find(({ schemaName }) => schemaName !== 'findings')?.at ?? NaN;
      const first = parts[0]?.at ?? NaN;
      return [
        figure('parts', parts.length),
        figure("the models' own time", own, seconds),
        atMost(1.3, 'from the first request to the last reply, over that', spanOf(parts) / own, times),
        figure('the same until the case file is in use', (filed - first) / own, times),
        figure('before the first request, to read the PDF', first - began, seconds),
      ];
    }),
};

export const reading: Scenario = {
  about: 'the reader over a generated PDF of 5,000 pages, with models that answer at once and the worker killed midway',
  run: () =>
    withRig(async (rig) => {
      const { models, project, temporal, footprint } = rig;
      const args = await debateOver(rig, PAGES);

      // A part is told by its first sentence's ID.
      const asked: string[] = [];
      let killed = { peak: 0, at: 0 };
      models.script = (request) => {
        const [part] = (request.schemaName === 'findings' && /^\[D[\d.]+\]/m.exec(request.text)) || [];
        if (part && asked.push(part) === KILL_AT_PART) {
          killed = { peak: footprint().worker.peakBytes, at: Date.now() };
          process.kill(engineStatus(join(project.cwd, '.moot')).pids.worker as number, 'SIGKILL');
        }
        request.body = request.messages = [];
        return lifelike(request);
      };

      const began = Date.now();
      const { child, ended } = project.background(...args);
      let command = 0;
      const watch = setInterval(() => {
        if (child.exitCode === null) command = footprintOf(child.pid as number).peakBytes || command;
      }, 200);
      const { out, err, code } = await ended.finally(() => clearInterval(watch));
      if (code !== 0) throw new Error(err.slice(-2000));

      const record = JSON.parse(out) as DebateRecord;
      const { historySize = NaN, historyLength } = await temporal.workflow.getHandle(record.id).describe();
      const finished = record.calls.filter(
        ({ seat, attempts }) => seat === 'reader' && Date.parse(attempts[0]?.at ?? '') < killed.at,
      );
      const parts = new Set(asked).size;
      return [
        figure('the whole debate', Date.now() - began, seconds),
        atLeast(1, 'of the text read', record.coverage?.share ?? 0, percent),
        figure('parts', parts, whole),
        figure('parts on record before the kill', finished.length, whole),
        atMost(
          0,
          'parts that are on record twice',
          record.calls.filter(({ seat }) => seat === 'reader').length - parts,
          whole,
        ),
        atMost(
          KILL_AT_PART - finished.length + 32,
          'parts asked again, since they were in flight at the kill',
          asked.length - parts,
          whole,
        ),
        atMost(1e9, 'peak memory of the command', command, megabytes),
        atMost(1e9, 'peak memory of the worker', Math.max(killed.peak, footprint().worker.peakBytes), megabytes),
        atMost(50e6, 'history', historySize, megabytes),
        atMost(51_200, 'events in history', historyLength, whole),
        figure('the record', JSON.stringify(record).length, megabytes),
      ];
    }),
};
