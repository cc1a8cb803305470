import { spawnSync } from 'node:child_process';
import { atMost, figure, median, millis, seconds, times, type Scenario } from './figures';
import { briefFor, inLanes, withRig } from './rig';

const medianOf = async (count: number, measure: () => Promise<number>): Promise<number> =>
  median(await inLanes({ count, lanes: 1 }, measure));

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const start: Scenario = {
  about: 'from `moot run` to the first request, and `moot --help`; medians',
  run: () =>
    withRig(async ({ models, project }) => {
      async function toFirstRequest(): Promise<number> {
        const began = Date.now();
        const { code, err } = await project.moot('run', briefFor(0).question);
        if (code !== 0) throw new Error(err);
        return (models.requests.splice(0)[0]?.at ?? NaN) - began;
      }
      const warm = await medianOf(9, toFirstRequest);
      const cold = await medianOf(5, () => project.moot('down').then(toFirstRequest));
      await project.moot('down');
      const bare = await medianOf(15, () =>
        timed(() => spawnSync(process.execPath, ['-e', '0'], { env: project.env })),
      );
      const help = await medianOf(15, () => timed(() => project.moot('--help')));
      return [
        atMost(600, 'with the engine up', warm, seconds),
        atMost(2500, 'from cold', cold, seconds),
        figure('node -e 0', bare, millis),
        atMost(3, '--help over that', help / bare, times),
      ];
    }),
};
