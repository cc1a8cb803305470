import type { Archive } from '../../archive/archive';
import type { DebateRecord } from '../../domain/debate/record';
import { markMemo, type Marks } from '../../domain/study/marks';
import { callsOf, importedDebateOf, resultOf } from '../../domain/study/result';
import { QUALITIES, WEIGHTS, type Evaluation, type Quality } from '../../domain/study/rubric';
import type { Study } from '../../domain/study/study';
import { debateIdOf, evaluationIdOf, matchOf, trialsOf, type Trial } from '../../domain/study/trial';
import { usageOf, type Call } from '../../domain/models/usage';

export type Measure = 'accuracy' | 'findings' | 'overall' | Quality;

export const UNSCORED = {
  not_run: 'not run',
  running: 'still running',
  failed: 'failed',
  cancelled: 'cancelled',
  purged: 'purged from the archive',
  no_match: 'its debate failed, or its tokens were not counted',
  no_text: 'no text outside reasoning',
  no_answer: 'named no option',
  not_evaluated: 'not evaluated',
  evaluation_failed: 'the evaluation failed',
};
export type Unscored = keyof typeof UNSCORED;

/** Null where a provider gave no count, or no price is set. */
export interface Spending {
  tokens: number | null;
  /** Spent on requests, added up. Waiting in a provider's queue does not count. */
  seconds: number | null;
  cost_usd: number | null;
}

/** What became of one trial. */
export interface Outcome extends Spending {
  arm: string;
  scenario: string;
  category: string | null;
  question: string;
  repeat: number;
  debate: string | null;
  /** It has a result, whether or not that could be scored. */
  finished: boolean;
  choice: string | null;
  /** It finished with a tie, which is not the right answer. */
  undecided: boolean;
  answer: string | null;
  /** A measure that could not be taken is absent. */
  scores: Partial<Record<Measure, number>>;
  /** Only for a finished trial in a data room. */
  marks?: Marks;
  unscored: Unscored | null;
  error: string | null;
  /** The models that answered. */
  models: string[];
  /** Requests that gave no valid answer. */
  failed_calls: number;
  evaluation: (Spending & { id: string; model: string | null }) | null;
}

function spendingOn(calls: Call[]): Spending {
  const { input_tokens, output_tokens, cost_usd } = usageOf(calls);
  const ms = calls.flatMap(({ attempts }) => attempts).reduce((sum, { ms, queued_ms = 0 }) => sum + ms - queued_ms, 0);
  return { tokens: input_tokens === null ? null : input_tokens + (output_tokens ?? 0), seconds: ms / 1000, cost_usd };
}

function scoresOf(evaluation: DebateRecord | undefined): Outcome['scores'] {
  const given = evaluation?.turns.find(({ kind }) => kind === 'evaluation')?.content as Evaluation | undefined;
  if (!given) return {};
  const overall = QUALITIES.reduce((sum, name) => sum + WEIGHTS[name] * given[name].score, 0);
  const each = QUALITIES.map((name) => [name, given[name].score]);
  return { overall: Number(overall.toFixed(2)), ...Object.fromEntries(each) };
}

async function whyNoResult(archive: Archive, study: Study, trial: Trial): Promise<Unscored> {
  if (trial.arm.kind === 'imported') return 'no_text';
  const head = await archive.head(debateIdOf(study, trial));
  if (head?.purged) return 'purged';
  if (head) return head.status === 'running' || head.status === 'cancelled' ? head.status : 'failed';
  const match = matchOf(study, trial);
  const matched = match && (await archive.record(debateIdOf(study, match)));
  return matched && (matched.status === 'failed' || matched.usage.input_tokens === null) ? 'no_match' : 'not_run';
}

async function outcomeOf(archive: Archive, study: Study, trial: Trial): Promise<Outcome> {
  const { arm, scenario, repeat } = trial;
  const imported = importedDebateOf(trial);
  const record = imported ? undefined : await archive.record(debateIdOf(study, trial));
  const result = resultOf(study, trial, record);
  const evaluation = result && study.evaluator ? await archive.record(evaluationIdOf(study, trial)) : undefined;
  const calls = record ? callsOf(trial, record) : [];

  const checked = scenario.answer !== null && result?.choice !== undefined;
  const marks = result && record && scenario.key && markMemo(record, scenario.key);
  const scores = {
    ...(checked && { accuracy: Number(result.choice === scenario.answer) }),
    ...(marks && { findings: marks.findings.filter(({ reach }) => reach === 'found').length / marks.findings.length }),
    ...scoresOf(evaluation),
  };
  let unscored: Unscored | null = null;
  if (!result) unscored = await whyNoResult(archive, study, trial);
  else if (scenario.answer !== null && !checked) unscored = 'no_answer';
  else if (scores.overall === undefined && (study.evaluator || !(checked || marks)))
    unscored = evaluation?.status === 'failed' ? 'evaluation_failed' : 'not_evaluated';

  const answering = imported?.turns ?? calls.filter(({ attempts }) => attempts.at(-1)?.fault === null);
  return {
    arm: arm.name,
    scenario: scenario.id,
    category: scenario.category,
    question: scenario.brief.question,
    repeat: repeat + 1,
    debate: record?.id ?? null,
    finished: result !== undefined,
    choice: result?.choice ?? null,
    undecided: result?.choice === null,
    answer: scenario.answer,
    scores,
    ...(marks && { marks }),
    unscored,
    error: record?.error ?? evaluation?.error ?? null,
    ...(record ? spendingOn(calls) : { tokens: null, seconds: imported?.seconds ?? null, cost_usd: null }),
    models: [...new Set(answering.map(({ model }) => model))],
    failed_calls: usageOf(calls).failed_calls,
    evaluation: evaluation
      ? { id: evaluation.id, model: evaluation.turns[0]?.model ?? null, ...spendingOn(evaluation.calls) }
      : null,
  };
}

/** Reads only the archive, so a report needs no engine. */
export async function outcomesOf(archive: Archive, study: Study): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const trial of study.arms.flatMap((arm) => trialsOf(study, arm)))
    outcomes.push(await outcomeOf(archive, study, trial));
  return outcomes;
}
