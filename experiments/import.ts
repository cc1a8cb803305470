import { resolve } from 'node:path';
import { z } from 'zod';
import type { Archive } from '../archive/archive';
import type { Project } from '../client/project';
import { briefFileSchema } from '../workflows/protocols/schemas';
import { InputError } from '../domain/errors';
import { shortHash } from '../domain/text/hash';
import { oneLine } from '../domain/text/printable';
import { parseInput } from '../domain/text/problems';
import { modelIdSchema } from '../domain/config/settings';
import type { Arm, ImportedDebate, Scenario, Study, TurnState } from '../domain/study/study';
import { splitReasoning } from '../providers/replies/reasoning';
import { evaluatorOf } from './arms';
import { nameFromFile, nameSchema } from './definition';
import { STUDY_DEFAULTS, warningsOf } from './plan';
import { requireJson, readDataFile } from './rows';
import { loadStudy, studyNames } from './store';

const debateSchema = z.object({
  topic: z.string(),
  scenario_category: z.string().nullish(),
  scenario_focus: z.string().nullish(),
  winner: z.string().nullish(),
  total_time: z.number().nullish(),
  arguments: z
    .array(
      z.object({
        role: z.string(),
        model: z.string(),
        content: z.string().nullable(),
        round_number: z.int(),
      }),
    )
    .max(20),
});
type Published = z.infer<typeof debateSchema>;
const armsSchema = z.record(z.string().max(100), z.array(debateSchema));
const resultsSchema = z.object({ ensemble_results: armsSchema, baseline_results: armsSchema });

/** The end of a sentence, with any quotes, brackets or emphasis that close after it. */
const FULL_STOP = /[.!?。！？]["'”’)\]*_]{0,5}$/;

/** A longer turn is a model repeating itself. Its start is kept. */
const MAX_TURN_LENGTH = 100_000;
/** A whole transcript must fit in one Temporal payload of 2 MB, at up to 3 bytes a character. */
const MAX_DEBATE_LENGTH = 400_000;

/** The length to which a debate's longest turns are cut, so that it keeps within both limits. */
function turnLimit(lengths: number[]): number {
  let left = MAX_DEBATE_LENGTH;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.min(MAX_TURN_LENGTH, Math.floor(left / (lengths.length - index)));
    if (length > share) return share;
    left -= length;
  }
  return MAX_TURN_LENGTH;
}

function readTurn(content: string, limit: number): { text: string; state: TurnState } {
  const { text, reasoning, unclosed } = splitReasoning(content);
  if (text.length > limit) return { text: text.slice(0, limit), state: 'likely_cut_off' };
  if (text) return { text, state: FULL_STOP.test(text) ? 'whole' : 'likely_cut_off' };
  return { text, state: unclosed ? 'cut_off_in_reasoning' : reasoning ? 'only_reasoning' : 'empty' };
}

const scenarioIdOf = ({ topic }: Published): string => shortHash(topic).slice(0, 12);

function debateOf(published: Published): ImportedDebate {
  const limit = turnLimit(published.arguments.map(({ content }) => splitReasoning(content ?? '').text.length));
  return {
    scenario: scenarioIdOf(published),
    seconds: published.total_time ?? null,
    has_winner: ['PROPONENT', 'OPPONENT'].includes(published.winner?.toUpperCase() ?? ''),
    turns: published.arguments.map(({ role, model, content, round_number }) => ({
      seat: role === 'proponent' ? 'proposer' : role,
      round: round_number,
      model,
      ...readTurn(content ?? '', limit),
    })),
  };
}

function scenarioOf(published: Published, file: string): Scenario {
  const { topic, scenario_focus: focus, scenario_category: category } = published;
  const written = { question: topic, background: focus ? `Focus areas: ${focus}.` : undefined };
  const brief = { ...parseInput(briefFileSchema, written, file), sources: [] };
  return { id: scenarioIdOf(published), category: category ?? null, brief, answer: null };
}

function armOf(name: string, published: Published[], control: boolean, file: string): Arm {
  if (new Set(published.map(({ topic }) => topic)).size < published.length)
    throw new InputError(
      `${file}: ${oneLine(name)} debates one topic twice. Import each repeat from a file of its own.`,
    );
  const debates = published.map(debateOf);
  const models = [...new Set(debates.flatMap(({ turns }) => turns.map(({ model }) => model)))];
  return { name, control, kind: 'imported', debates, models, version: shortHash(debates) };
}

/** The paper's results as a study. The scores are not taken over: `evaluator` gives new ones. */
export async function importStudy(
  archive: Archive,
  { cwd, home, config }: Project,
  file: string,
  options: { name?: string; evaluator?: string },
): Promise<Study> {
  const name = options.name === undefined ? nameFromFile(file) : parseInput(nameSchema, options.name, '--name');
  const model =
    options.evaluator === undefined ? undefined : parseInput(modelIdSchema, options.evaluator, '--evaluator');
  const json = requireJson(readDataFile(resolve(cwd, file), file), file);
  const results = parseInput(resultsSchema, json, `${file} is not in the form of the ensemble-debates results`);
  const [ensembles, baselines] = [Object.entries(results.ensemble_results), Object.entries(results.baseline_results)];
  const published = [...ensembles, ...baselines].flatMap(([, debates]) => debates);
  if (published.length === 0) throw new InputError(`${file} holds no debates.`);
  const twice = ensembles.find(([arm]) => Object.hasOwn(results.baseline_results, arm));
  if (twice) throw new InputError(`${file}: ${oneLine(twice[0])} is both an ensemble and a baseline. Rename one.`);

  const earlier = studyNames(home).includes(name) ? await loadStudy(archive, home, name) : undefined;
  if (earlier?.arms.some(({ kind }) => kind !== 'imported'))
    throw new InputError(`An experiment called ${name} has been run here. Give the import another --name.`);

  const study = {
    ...STUDY_DEFAULTS,
    name,
    scenarios: [...new Map(published.map((debate) => [debate.topic, debate])).values()].map((one) =>
      scenarioOf(one, file),
    ),
    arms: [
      ...ensembles.map(([arm, debates]) => armOf(arm, debates, false, file)),
      ...baselines.map(([arm, debates]) => armOf(arm, debates, true, file)),
    ],
    // Importing again without --evaluator must not lose the scores that were paid for.
    evaluator: model
      ? evaluatorOf({ model: [model], reads: 'transcript' }, config.settings)
      : (earlier?.evaluator ?? null),
    digests: model ? {} : (earlier?.digests ?? {}),
  };
  return { ...study, warnings: warningsOf(study) };
}
