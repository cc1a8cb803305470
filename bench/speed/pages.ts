import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DebateRecord } from '../../client';
import { report } from '../long-report';
import { atMost, figure, megabytes, seconds, times, type Scenario } from './figures';
import { footprintOf } from './processes';
import { lifelike } from './replies';
import { briefFor, withRig } from './rig';

type Costs = Record<'indexed' | 'whole' | 'command' | 'worker' | 'history', number>;

function debateOver(count: number): Promise<Costs> {
  return withRig(async ({ models, project, temporal, footprint }) => {
    models.script = lifelike;
    writeFileSync(join(project.cwd, 'report.pdf'), await report(count));
    const began = Date.now();
    const { child, ended } = project.background('run', briefFor(0).question, '--source', 'report.pdf', '--json');
    let command = 0;
    const watch = setInterval(() => {
      if (child.exitCode === null) command = footprintOf(child.pid as number).peakBytes || command;
    }, 50);
    const { out, err, code } = await ended.finally(() => clearInterval(watch));
    const whole = Date.now() - began;
    if (code !== 0) throw new Error(err);

    const { id, citations } = JSON.parse(out) as DebateRecord;
    if (!citations.some(({ verdict }) => verdict === 'verified')) throw new Error('No citation was verified.');
    const { historySize = NaN } = await temporal.workflow.getHandle(id).describe();
    // The first prompt holds passages, so by then the pages have been read, stored and indexed.
    const indexed = (models.requests[0]?.at ?? NaN) - began;
    return { indexed, whole, command, worker: footprint().worker.peakBytes, history: historySize };
  });
}

export const pages: Scenario = {
  about: '`moot run` over a generated PDF of 100 pages and of 1,000, with models that answer at once',
  async run() {
    const [small, large] = [await debateOver(100), await debateOver(1000)];
    return [
      figure('100 pages, read and indexed', small.indexed, seconds),
      figure('100 pages, whole debate', small.whole, seconds),
      figure('100 pages, peak memory of the command', small.command, megabytes),
      figure('100 pages, peak memory of the worker', small.worker, megabytes),
      figure('100 pages, history', small.history, megabytes),
      atMost(30_000, '1,000 pages, read and indexed', large.indexed, seconds),
      figure('1,000 pages, whole debate', large.whole, seconds),
      figure('1,000 pages, peak memory of the command', large.command, megabytes),
      figure('1,000 pages, peak memory of the worker', large.worker, megabytes),
      atMost(1e9, '1,000 pages, both peaks together', large.command + large.worker, megabytes),
      atMost(2e6, '1,000 pages, history', large.history, megabytes),
      atMost(10, 'reading and indexing ten times the pages takes', large.indexed / small.indexed, times),
    ];
  },
};
