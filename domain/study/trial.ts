import type { Brief } from '../debate/brief';
import { draw, shortHash } from '../text/hash';
import type { Arm, Scenario, Study } from './study';

/** One arm on one scenario, once. `repeat` counts from 0. */
export interface Trial {
  arm: Arm;
  scenario: Scenario;
  repeat: number;
}

export function trialsOf({ scenarios, repeats }: Study, arm: Arm): Trial[] {
  const held = arm.kind === 'imported' ? new Set(arm.debates.map(({ scenario }) => scenario)) : undefined;
  return scenarios
    .filter(({ id }) => held?.has(id) ?? true)
    .flatMap((scenario) => Array.from({ length: repeats }, (_, repeat) => ({ arm, scenario, repeat })));
}

/** The debate whose budget a vote or a solo model matches, or whose opening turns a first round reads. */
export function matchOf(study: Study, trial: Trial): Trial | undefined {
  const { arm } = trial;
  const other = 'of' in arm ? study.arms.find(({ name }) => name === arm.of) : undefined;
  return other && { ...trial, arm: other };
}

function hashOf(study: Study, trial: Trial): string {
  const { arm, scenario, repeat } = trial;
  const match = matchOf(study, trial);
  const digests = arm.models.map((model) => study.digests[model] ?? null);
  return shortHash([
    arm.name,
    arm.version,
    digests,
    scenario.id,
    briefOf(study, trial),
    repeat,
    match && hashOf(study, match),
  ]);
}

/** Made of what the trial is, so that the archive can tell whether it has been paid for, even after the file changes. */
export function debateIdOf(study: Study, trial: Trial): string {
  const held = (trial.arm.kind === 'first_round' && matchOf(study, trial)) || trial;
  return `${study.name}.${held.arm.name}.${hashOf(study, held)}`;
}

export function evaluationIdOf(study: Study, trial: Trial): string {
  const { version, models = [] } = study.evaluator ?? {};
  const digests = models.map((model) => study.digests[model] ?? null);
  return `${study.name}.evaluator.${shortHash([hashOf(study, trial), version, digests])}`;
}

/** Of two options, the one that the proposer defends and the other. It is drawn, so that a leaning to one side gains nothing. */
export function sidesOf({ seed }: Study, { scenario, repeat }: Trial): string[] {
  const { options } = scenario.brief;
  if (options.length !== 2) return [];
  return (Math.floor(draw(seed, scenario.id, 'side') * 2) + repeat) % 2 === 0 ? options : options.toReversed();
}

/** The scenario's brief, put so that the arm's result names one of its options. */
export function briefOf(study: Study, trial: Trial): Brief {
  const { arm, scenario } = trial;
  if (arm.kind !== 'debate') return scenario.brief;
  const brief = { ...scenario.brief, max_rounds: arm.max_rounds };
  const asking = (more: string): Brief => ({ ...brief, question: `${brief.question}\n${more}` });
  if (brief.options.length === 0 || arm.protocol === 'decision') return brief;
  if (arm.protocol === 'council' || arm.outline)
    return asking('End with a line "Answer:" followed by one option, word for word.');
  const [proposed, opposed] = sidesOf(study, trial);
  if (proposed === undefined) return brief;
  return asking(`The Proposer holds that the answer is "${proposed}". The Opponent holds that it is "${opposed}".`);
}
