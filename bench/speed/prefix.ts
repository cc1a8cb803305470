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

/** The share of these requests' text that begins a prompt which the same model had already answered. */
function cacheable(counted: SeenRequest[], all: SeenRequest[]): number {
  const reused = counted.map(({ model, at, text }) => {
    const answered = all.filter((other) => other.model === model && (other.endedAt ?? Infinity) <= at);
    return Math.max(0, ...answered.map((other) => sharedLength(text, other.text)));
  });
  return sum(reused) / sum(counted.map(({ text }) => text.length));
}

export const prefix: Scenario = {
  about: 'input after round 1 that repeats the beginning of an answered prompt, with a source of 100 pages',
  run: () =>
    withRig(async ({ models, project, connect }) => {
      models.script = (request) => ({ ...lifelike(request), delayMs: CALL_MS });
      writeFileSync(join(project.cwd, 'report.pdf'), await report(100));
      const figures: Figure[] = [];
      const setups = {
        'the defaults': {},
        'an 8k window': { defaults: { context_tokens: 8192 } },
        'passage_tokens 32,000': { grounding: { passage_tokens: 32_000 } },
      };
      for (const [name, config] of Object.entries(setups)) {
        await complete(await connect(config), { brief: { ...briefFor(0), sources: ['report.pdf'] } });
        const all = models.requests.splice(0);
        const share = (...kinds: string[]): number =>
          cacheable(
            all.filter(({ schemaName = '' }) => kinds.includes(schemaName)),
            all,
          );
        figures.push(
          atLeast(0.7, `${name}, all calls`, share('critique', 'score', 'grounding', 'memo'), percent),
          figure(`${name}, critiques`, share('critique'), percent),
          figure(`${name}, characters sent in all`, sum(all.map(({ text }) => text.length))),
        );
      }
      return figures;
    }),
};
