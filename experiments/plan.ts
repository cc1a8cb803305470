import type { Archive } from '../archive/archive';
import type { Project, Say } from '../client/project';
import { InputError, messageOf } from '../domain/errors';
import { optionsOf } from '../domain/models/seats';
import { splitModelId } from '../domain/config/settings';
import type { Arm, Scenario, Study } from '../domain/study/study';
import { findProtocol, type Found } from '../loader/protocols';
import { armsOf, evaluatorOf } from './arms';
import { readDefinition } from './definition';
import { loadRooms } from './rooms';
import { loadScenarios } from './scenarios';

export const STUDY_DEFAULTS = { format: 1, seed: 1, repeats: 1, concurrency: 16 } as const;

const MAX_TRIALS = 50_000;
const MIN_VOTE_TEMPERATURE = 0.3;

/** Only an evaluator can score it. */
const isOpen = ({ answer, key }: Scenario): boolean => answer === null && !key;

/** Checks an experiment's file and settles everything but the models' digests, which only a worker can give. */
export async function planStudy(archive: Archive, project: Project, say: Say, file: string): Promise<Study> {
  const definition = readDefinition(file, project.cwd);
  const { format, name, seed, repeats, concurrency } = { ...STUDY_DEFAULTS, ...definition };
  const { settings } = project.config;
  const scenarios = definition.rooms
    ? await loadRooms(archive, project, say, definition)
    : await loadScenarios(archive, project, say, definition, seed);
  const protocols = new Map<string, Found>();
  for (const [arm, { protocol }] of Object.entries(definition.arms ?? {})) {
    if (!protocol) continue;
    const found = await findProtocol(project, protocol).catch((error: unknown) => {
      throw new InputError(`${definition.file}: arms.${arm}.protocol: ${messageOf(error)}`);
    });
    protocols.set(arm, found);
  }
  const arms = armsOf(definition, settings, scenarios, protocols);
  const evaluator = definition.evaluator ? evaluatorOf(definition.evaluator, settings) : null;

  if (!evaluator && scenarios.every(isOpen))
    throw new InputError(`${file}: nothing would be measured. Name an evaluator, or give the scenarios known answers.`);
  const trials = arms.length * scenarios.length * repeats;
  if (trials > MAX_TRIALS)
    throw new InputError(
      `${file}: ${trials} trials are over the limit of ${MAX_TRIALS}. Set sample, or lower repeats.`,
    );
  const study = { format, name, seed, repeats, concurrency, scenarios, arms, evaluator, digests: {} };
  return { ...study, warnings: warningsOf(study) };
}

export function warningsOf({ arms, evaluator, scenarios }: Omit<Study, 'warnings'>): string[] {
  const names = (some: Arm[]): string => some.map(({ name }) => name).join(', ');
  // One model may be served under two providers' names.
  const bare = (id: string): string => splitModelId(id).model.replace(/:latest$/, '');
  const judged = (evaluator?.models ?? []).flatMap((model) => {
    const own = arms.filter(({ models }) => models.some((other) => bare(other) === bare(model)));
    return own.length > 0
      ? `The evaluator ${model} is also a contestant, in ${names(own)}. It may favour its own words.`
      : [];
  });
  const cold = arms.filter(
    (arm) =>
      arm.kind === 'vote' &&
      (optionsOf('baseline', arm.models[0] ?? '', arm.settings).temperature ?? 1) < MIN_VOTE_TEMPERATURE,
  );
  const forms = new Set(arms.map((arm) => (arm.kind === 'debate' ? arm.protocol : arm.kind)));
  const open = scenarios.filter(isOpen).length;
  return [
    ...judged,
    cold.length > 0 &&
      `${names(cold)} samples at a temperature under ${MIN_VOTE_TEMPERATURE}, so its votes will hardly differ.`,
    evaluator?.reads === 'transcript' &&
      forms.size > 1 &&
      "The arms' transcripts differ in form, so the evaluator can tell them apart.",
    !evaluator && open > 0 && `${open} of the scenarios have no known answer, and with no evaluator they go unscored.`,
  ].filter((warning) => typeof warning === 'string');
}
