import { constraintsOf, stancesOf } from '../../../domain/debate/brief';
import type { Memo } from '../../../domain/debate/memo';
import type { Turn } from '../../../domain/debate/record';
import type { Citation } from '../../../domain/evidence/citation';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { withoutRemoved } from '../../../domain/evidence/removal';
import { describeCorrections } from '../../../domain/review/correction';
import type { Resolution } from '../../../domain/review/review';
import { settleScores, type Override } from '../../../domain/review/score';
import { coverage, similarity } from '../../../domain/text/similarity';
import { ifAnswered, type Debate } from '../public';
import { mend, synthesize, type Synthesis } from './prompts/memo';
import { synthesizeV1 } from './prompts/memo-v1';
import type { Argument } from './prompts/score';
import { checkMemo, type CheckedMemo } from './receipts';
import { turnsOf, type Judged } from './scoring';

const SAME_QUESTION = 0.6;

type Constraints = NonNullable<Memo['constraints']>;

/** A memo, with the citations of the arguments behind it and its own. */
export interface Draft {
  memo: Memo;
  citations: Citation[];
}

/** Has the synthesizer write a provisional memo. `overrides` are the reviewers' answers that replaced scores or verdicts. */
export async function draftMemo(debate: Debate, judged: Judged, overrides: Resolution[] = []): Promise<Draft> {
  const argued = await debate.citations.verify(judged.cases.flatMap(turnsOf));
  const cases = withoutRemoved(judged.cases, debate.record);
  const replaced: Override[] = overrides.flatMap(({ scores = [] }) => scores);
  const scores = settleScores(
    cases.map(({ seat }) => seat),
    judged.scores,
    judged.disputes,
    replaced,
  );
  const { brief, record } = debate;
  const corrected = describeCorrections(debate.citations.corrections, [...record.citations, ...record.findings]);
  const comment = [...overrides.map((override) => override.comment), ...corrected].join(' ').trim();

  const task = (brief.situation ? synthesize : synthesizeV1)({
    brief,
    cases,
    scores,
    citations: argued,
    findings: record.findings,
    comment,
  });
  const first = await debate.ask('synthesizer', judged.round, task);
  let checked = await checkMemo(debate, first, argued);
  if (checked.failures.length > 0 && mayMend(debate)) {
    const again = mend(task, first.content, checked.failures);
    const second = await ifAnswered(debate.ask('synthesizer', judged.round, again, { optional: 'leftover' }));
    const mended = second && (await checkMemo(debate, second, argued));
    if (mended && mended.failures.length <= checked.failures.length) checked = mended;
  }

  const memo = noteMemo(debate, checked, cases, scores);
  return { memo, citations: [...argued, ...checked.evidence, ...checked.sentences] };
}

/** Puts the synthesizer's words on record as a provisional memo, with what the roles and judges said. */
export function noteMemo(
  debate: Debate,
  { turn, evidence, statements }: CheckedMemo,
  cases: Argument[],
  scores: Memo['scores'],
): Memo {
  const written = {
    ...withoutIds({
      ...turn.content,
      ...(debate.brief.situation && completed(debate, turn)),
      stances: cases.map(stanceOf),
      dissent: cases.flatMap((argument) => dissentOf(argument, turn.content.recommendation)),
    }),
    evidence: evidence.map(({ claim, source, quote, cites, calculation }) => ({
      claim,
      source,
      quote,
      ...(cites && { cites, calculation }),
    })),
  };
  const memo = { provisional: true, turn: turn.key, ...withoutRemoved(written, debate.record), statements, scores };
  debate.note({ type: 'memo', memo });
  return memo;
}

/** A quick debate that paid for a framer skips the rewrite, to stay within eight calls. */
function mayMend({ settings, record }: Debate): boolean {
  return settings.depth !== 'quick' || record.brief.options.length > 0;
}

/** Every constraint once, whatever the synthesizer left out or repeated, and every gap that the analyst found. */
function completed({ brief, record }: Debate, { content }: Turn<Synthesis>): Partial<Synthesis> {
  const { open_questions = [], would_change = [] } = content;
  const stances = [content.recommendation, ...stancesOf(brief)];
  const options = (content.options ?? []).map((one) => ({
    ...one,
    option: stances.find((stance) => same(stance, one.option)) ?? one.option,
  }));
  return {
    options: options.filter(({ option }, index) => options.findIndex((other) => same(other.option, option)) === index),
    constraints: answersTo(constraintsOf(brief), content.constraints ?? []),
    open_questions: [
      ...open_questions,
      ...record.gaps.filter(
        (gap) => !open_questions.some(({ question }) => similarity(question, gap.question) > SAME_QUESTION),
      ),
    ],
    would_change,
  };
}

function same(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** A model that no schema holds may reword a constraint. One that it calls broken is kept, even if it matches none. */
function answersTo(named: string[], given: Constraints): Constraints {
  const nameOf = (constraint: string): string => constraint.split(':')[0] ?? '';
  const exact = named.map(
    (constraint) =>
      given.find((one) => same(one.constraint, constraint)) ??
      given.find((one) => same(one.constraint, nameOf(constraint))),
  );
  const others = given.filter(
    (one) => !named.some((name) => [name, nameOf(name)].some((it) => same(it, one.constraint))),
  );
  const answers = named.map(
    (constraint, index) => exact[index] ?? others.find((one) => coverage(nameOf(constraint), one.constraint) === 1),
  );
  return [
    ...named.map((constraint, index) => {
      const { met = 'unknown', why = 'The synthesizer did not address it.' } = answers[index] ?? {};
      return { constraint, met, why };
    }),
    ...others.filter((one) => one.met === 'no' && !answers.includes(one)),
  ];
}

function lastWord({ position, critique }: Argument): { stance: string; position: string } {
  return (critique ?? position).content;
}

function stanceOf(argument: Argument): Memo['stances'][number] {
  const { seat, position, critique } = argument;
  const [first, last] = [position.content.stance, lastWord(argument).stance];
  return {
    seat,
    first,
    last,
    ...(first !== last && { moved_by: critique?.content.moved_by || critique?.content.position }),
  };
}

/** Taken from the roles' own turns, so the synthesizer cannot drop it. The Challenger's objection always stands. */
function dissentOf(argument: Argument, recommendation: string): Memo['dissent'] {
  const { stance, position } = lastWord(argument);
  const challenge = argument.critique?.content.challenge;
  const view = [stance !== recommendation && position, challenge && `Against the consensus: ${challenge}`]
    .filter(Boolean)
    .join(' — ');
  return view ? [{ seat: argument.seat, stance, view }] : [];
}
