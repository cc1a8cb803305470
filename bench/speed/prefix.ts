import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SeenRequest } from '../../test/support/model-server';
import { report } from '../long-report';
import { atLeast, figure, percent, sum, type Figure, type Scenario } from './figures';
import { lifelike } from './replies';
import { briefFor, complete, withRig } from './rig';

/** Long enough that the calls of a stage overlap, as they do on a real provider. */
const CALL_MS = 1000;

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

type Earlier = (request: SeenRequest, all: SeenRequest[]) => SeenRequest[];
const sent: Earlier = (request, all) => all.slice(0, all.indexOf(request));
const answered: Earlier = ({ at }, all) => all.filter(({ endedAt = Infinity }) => endedAt <= at);

/** The share of these requests' text that begins an earlier prompt to the same model. */
function cacheable(counted: SeenRequest[], all: SeenRequest[], earlier: Earlier): number {
  const reused = counted.map((request) => {
    const others = earlier(request, all).filter(({ model }) => model === request.model);
    return Math.max(0, ...others.map(({ text }) => sharedLength(request.text, text)));
  });
  return sum(reused) / sum(counted.map(({ text }) => text.length));
}

export const prefix: Scenario = {
  about: "a debate's input that repeats the beginning of an earlier prompt, with a source of 100 pages",
  run: () =>
    withRig(async ({ models, project, connect }) => {
      models.script = (request) => ({ ...lifelike(request), delayMs: CALL_MS });
      writeFileSync(join(project.cwd, 'report.pdf'), await report(100));
      const figures: Figure[] = [];
      const setups = {
        'the defaults': {},
        'an 8k window': { defaults: { context_tokens: 8192 } },
        'a 200k window': { defaults: { context_tokens: 200_000 } },
      };
      for (const [name, config] of Object.entries(setups)) {
        await complete(await connect(config), { brief: { ...briefFor(0), sources: ['report.pdf'] } });
        const all = models.requests.splice(0);
        const round2 = Math.min(...all.filter(({ schemaName }) => schemaName === 'critique').map(({ at }) => at));
        figures.push(
          atLeast(0.7, `${name}, sent before`, cacheable(all, all, sent), percent),
          figure(`${name}, answered before`, cacheable(all, all, answered), percent),
          figure(
            `${name}, answered before, after round 1`,
            cacheable(
              all.filter(({ at }) => at >= round2),
              all,
              answered,
            ),
            percent,
          ),
          figure(`${name}, characters sent in all`, sum(all.map(({ text }) => text.length))),
        );
      }
      return figures;
    }),
};
