import type { Arm, Study } from './study';
import { trialsOf, type Trial } from './trial';

export interface Step extends Trial {
  evaluate: boolean;
}

/** Each next arm is the one that needs the fewest models loaded. A baseline comes after the debate whose budget it matches. */
function inLoadingOrder(arms: Arm[]): Arm[] {
  const ordered: Arm[] = [];
  for (let waiting = arms; waiting.length > 0; waiting = waiting.filter((arm) => !ordered.includes(arm))) {
    const loaded = ordered.at(-1)?.models ?? [];
    const toLoad = (arm: Arm): number => arm.models.filter((model) => !loaded.includes(model)).length;
    const ready = waiting.filter((arm) => !('of' in arm && waiting.some(({ name }) => name === arm.of)));
    ordered.push(ready.reduce((best, arm) => (toLoad(arm) < toLoad(best) ? arm : best)));
  }
  return ordered;
}

/** All the work, arm by arm. The evaluator comes last, so that its model is loaded once. */
export function stepsOf(study: Study): Step[] {
  const steps = (arms: Arm[], evaluate: boolean): Step[] =>
    arms.flatMap((arm) => trialsOf(study, arm).map((trial) => ({ ...trial, evaluate })));
  const working = study.arms.filter((arm) => 'settings' in arm);
  return [...steps(inLoadingOrder(working), false), ...steps(study.evaluator ? study.arms : [], true)];
}
