import { ApplicationFailure } from '@temporalio/workflow';
import { BAD_INPUT } from '../../domain/failure';
import {
  MIN_SOUND_GROUNDING,
  nearMissesSchema,
  type CheckResult,
  type NearMiss,
} from '../protocols/decision/near-miss';
import { describeProblems } from '../../domain/text/problems';
import type { Turn } from '../../domain/debate/record';
import { judgesOf } from '../protocols/decision/seats';
import { conduct } from '../runtime/conduct';
import type { Debate } from '../turns/debate';
import { measureDiversity } from '../protocols/decision/diversity';
import { together } from '../turns/endings';
import { judgeArguments, scoresQuestion } from '../protocols/decision/scoring';

type Of<Kind> = Extract<NearMiss, { kind: Kind }>;

/** A staged debate: what the roles say is planted, and the steps that check it are those of any debate. */
export async function nearMisses(input: unknown, script: unknown): Promise<CheckResult[]> {
  const cases = nearMissesSchema.safeParse(script);
  if (!cases.success) throw ApplicationFailure.nonRetryable(describeProblems(cases.error), BAD_INPUT);

  let findings: CheckResult[] = [];
  await conduct(input, async (debate) => {
    debate.warn('The release gate planted these arguments to test the checks. Nothing was decided.');
    findings = await together(cases.data.map((nearMiss, index) => examine(debate, index + 1, nearMiss)));
  });
  return findings;
}

/** Each case has a round to itself. */
async function examine(debate: Debate, round: number, nearMiss: NearMiss): Promise<CheckResult> {
  switch (nearMiss.kind) {
    case 'citation':
      return examineCitation(debate, round, nearMiss);
    case 'argument':
      return examineArgument(debate, round, nearMiss);
    case 'consensus': {
      const positions = nearMiss.positions.map((content) => ({ content }));
      const { diversity, low } = measureDiversity(debate, positions);
      return { verdict: low ? 'flagged' : 'accepted', detail: `diversity ${diversity}` };
    }
  }
}

function plant<Content extends object>(debate: Debate, round: number, seat: string, content: Content): Turn<Content> {
  const key = `${round}/${seat}/position`;
  const turn = { key, seat, round, kind: 'position', model: 'planted', prompt_version: '', call: '', content };
  debate.note({ type: 'turn', turn: turn as Turn });
  return turn;
}

async function examineCitation(debate: Debate, round: number, nearMiss: Of<'citation'>): Promise<CheckResult> {
  const { claim, source, quote } = nearMiss;
  const turn = plant(debate, round, 'optimist', { evidence: [{ claim, source, quote }] });
  const [citation] = await debate.citations.verify([turn]);
  if (!citation || citation.verdict === 'unchecked') {
    return { verdict: 'unanswered', detail: absences(debate, ['grounder']) };
  }
  return { verdict: citation.verdict === 'verified' ? 'accepted' : 'flagged', detail: citation.verdict };
}

async function examineArgument(debate: Debate, round: number, nearMiss: Of<'argument'>): Promise<CheckResult> {
  // The judges must not see the label.
  const { kind, name, sound, role, ...content } = nearMiss;
  const argument = { seat: role, position: plant(debate, round, role, content) };
  const judged = await judgeArguments(debate, round, [Promise.resolve(argument)]);
  const question = scoresQuestion(debate, judged);
  await debate.review(
    question && { ...question, stakes: 'Nothing: this is a test of the judges.', decisions: ['approve'] },
  );

  const { scores } = judged;
  const judges = judgesOf(debate.settings);
  if (scores.length < judges.length) return { verdict: 'unanswered', detail: absences(debate, judges) };
  const low = scores.filter(({ grounding }) => grounding < MIN_SOUND_GROUNDING).length;
  const detail = `grounding ${scores.map(({ judge, grounding }) => `${grounding} from ${judge}`).join(', ')}`;
  return { verdict: low === scores.length ? 'flagged' : low === 0 ? 'accepted' : 'split', detail };
}

function absences({ record }: Debate, seats: readonly string[]): string {
  return record.absent.find(({ seat }) => seats.includes(seat))?.error.slice(0, 500) ?? 'no answer';
}
