import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TASK_QUEUE, WORKFLOW_TYPE, type DebateRecord, type Status } from '../../client';
import { atLeast, atMost, figure, megabytes, millis, percent, seconds, sum, times, type Scenario } from './figures';
import { footprintOf } from './processes';
import { lifelike } from './replies';
import { briefFor, inLanes, withRig, type Rig } from './rig';

const CALL_MS = 1000;
const CROWD = 100;
const THOUSAND = 1000;
const IDLE_MS = 60_000;

const idOf = (index: number): string => `debate-${index}`;

/** As any Temporal client starts one, so that no command's polling competes for the cores. */
async function start({ temporal }: Rig, index: number): Promise<void> {
  // Options shape a reply's schema, so with the same ones every debate would find its schemas ready.
  const args = [{ brief: { ...briefFor(index), options: ['acquire now', `wait ${index} days`, 'walk away'] } }];
  await temporal.workflow.start(WORKFLOW_TYPE, { workflowId: idOf(index), taskQueue: TASK_QUEUE, args });
}

async function resultOf({ temporal }: Rig, index: number): Promise<Status> {
  return ((await temporal.workflow.getHandle(idOf(index)).result()) as DebateRecord).status;
}

/** From the first start to the last result, in ms. */
async function debateAll(rig: Rig, from: number, count: number): Promise<number> {
  const began = Date.now();
  await inLanes({ count, lanes: CROWD }, async (index) => {
    await start(rig, from + index);
    await resultOf(rig, from + index);
  });
  rig.models.requests.length = 0;
  return Date.now() - began;
}

function archiveBytes({ project }: Rig): number {
  const home = join(project.cwd, '.moot');
  const files = readdirSync(home).filter((name) => name.startsWith('archive.db'));
  return sum(files.map((name) => statSync(join(home, name)).size));
}

export const crowd: Scenario = {
  about: `${CROWD} debates at once at 1 s a call, first start to last result`,
  run: () =>
    withRig(async (rig) => {
      rig.models.script = (request) => ({ ...lifelike(request), delayMs: CALL_MS });
      await debateAll(rig, 0, 1);
      const one = await debateAll(rig, 1, 1);
      const before = rig.footprint();
      const all = await debateAll(rig, 2, CROWD);
      const { worker, server } = rig.footprint();
      const archived = await (await rig.connect()).list({ status: 'completed', limit: THOUSAND });
      return [
        figure('one debate', one, seconds),
        figure('all', all, seconds),
        atMost(4, 'all over one', all / one, times),
        atLeast(CROWD, 'completed in the archive', archived.length - 2),
        atMost(600e6, 'peak memory of the worker', worker.peakBytes, megabytes),
        atMost(150, "the worker's CPU a debate", (worker.cpuMs - before.worker.cpuMs) / CROWD, millis),
        figure("the server's CPU a debate", (server.cpuMs - before.server.cpuMs) / CROWD, millis),
      ];
    }),
};

export const thousand: Scenario = {
  about: `1,000 debates at 1 s a call, ${CROWD} at a time, in two halves`,
  run: () =>
    withRig(async (rig) => {
      rig.models.script = (request) => ({ ...lifelike(request), delayMs: CALL_MS });
      const half = THOUSAND / 2;
      const ownCpu = (): number => footprintOf(process.pid).cpuMs;
      const ownAtStart = ownCpu();
      const first = await debateAll(rig, 0, half);
      const midway = rig.footprint();
      const ownMidway = ownCpu();
      const second = await debateAll(rig, half, half);
      // The scripted server does the same work in both halves, so a change in its CPU time is the machine's.
      const drift = (ownCpu() - ownMidway) / (ownMidway - ownAtStart);
      const { worker, server } = rig.footprint();
      const archived = await (await rig.connect()).list({ status: 'completed', limit: THOUSAND });
      const { historySize = NaN, historyLength } = await rig.temporal.workflow.getHandle(idOf(half)).describe();
      return [
        atLeast(THOUSAND, 'completed in the archive', archived.length),
        figure('first half', first, seconds),
        atMost(1.2, 'second half over first', second / first, times),
        figure("the same for the scripted server's CPU", drift, times),
        figure('peak memory of the worker midway', midway.worker.peakBytes, megabytes),
        atMost(1.2, 'its peak at the end over that', worker.peakBytes / midway.worker.peakBytes, times),
        figure('peak memory of the server midway', midway.server.peakBytes, megabytes),
        figure('its peak at the end', server.peakBytes, megabytes),
        figure("the worker's CPU a debate", (worker.cpuMs - midway.worker.cpuMs) / half, millis),
        figure("the server's CPU a debate", (server.cpuMs - midway.server.cpuMs) / half, millis),
        figure('history events a debate', historyLength),
        figure('history a debate', historySize, megabytes),
        figure('archive a debate', archiveBytes(rig) / THOUSAND, megabytes),
      ];
    }),
};

export const waiting: Scenario = {
  about: '1,000 debates that wait for a review',
  run: () =>
    withRig(async (rig) => {
      const { models, footprint } = rig;
      models.script = (request) => {
        const { json } = lifelike(request);
        return { json: request.model === 'other' ? { ...json, grounding: 1 } : json };
      };
      const moot = await rig.connect();
      const count = async (): Promise<number> =>
        (await moot.list({ status: 'waiting_for_review', limit: THOUSAND })).length;

      async function fillTo(target: number): Promise<void> {
        for (let open = await count(); open < target; open += CROWD) {
          await inLanes({ count: CROWD, lanes: CROWD }, (index) => start(rig, open + index));
          for (const deadline = Date.now() + 10 * 60_000; (await count()) < open + CROWD; await sleep(500)) {
            if (Date.now() > deadline) throw new Error('A debate did not reach its review.');
          }
          models.requests.length = 0;
        }
      }
      /** Over the next minute, as shares of one core. */
      async function idleCpu(): Promise<{ worker: number; server: number }> {
        const before = footprint();
        await sleep(IDLE_MS);
        const share = (name: 'worker' | 'server'): number => (footprint()[name].cpuMs - before[name].cpuMs) / IDLE_MS;
        return { worker: share('worker'), server: share('server') };
      }

      await sleep(IDLE_MS / 4);
      const empty = await idleCpu();
      await fillTo(THOUSAND / 2);
      const midway = footprint().worker.peakBytes;
      await fillTo(THOUSAND);
      // Some time after the worker falls idle, V8 collects what the debates left behind and shrinks its heap.
      const settling = [await idleCpu(), await idleCpu()];
      const full = await idleCpu();
      const { peakBytes } = footprint().worker;
      const began = Date.now();
      await moot.review(idOf(0), { reviewer: 'bench', decision: 'approve' });
      if ((await resultOf(rig, 0)) !== 'completed') throw new Error('The approved debate did not complete.');
      return [
        figure('peak memory of the worker with 500', midway, megabytes),
        atMost(1.2, 'its peak with 1,000 over that', peakBytes / midway, times),
        figure("the worker's CPU with none waiting", empty.worker, percent),
        ...settling.map(({ worker }, index) =>
          figure(`more with 1,000, minute ${index + 1}`, worker - empty.worker, percent),
        ),
        atMost(0.01, 'more with 1,000, minute 3', full.worker - empty.worker, percent),
        figure("the server's CPU with none waiting", empty.server, percent),
        atMost(0.01, 'more with 1,000, minute 3', full.server - empty.server, percent),
        figure('from approving the oldest to its result', Date.now() - began, seconds),
      ];
    }),
};
