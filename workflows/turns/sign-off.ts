import { shortHash } from '../../domain/text/hash';
import type { Result } from '../protocols/definition';
import type { Debate } from './debate';

const NO_AMENDS = 'Approval makes the result final as it stands. A rejection ends the debate.';

/** Puts the result on record, once as many different people as `review.sign_off` demands have approved it. */
export async function signOff(debate: Debate, first: Result): Promise<void> {
  // The setting is absent under procedure 1.
  const { sign_off: needed = 0 } = debate.settings.review;
  let result = first;
  for (let draft = 1; needed > 0; draft++) {
    const { amend, ...content } = result;
    await debate.citations.settled();
    noteResult(debate, result, { provisional: true });
    const answer = await debate.review({
      // Approvals belong to one review, and so to these very words.
      key: `sign_off/${draft}/${needed}/${shortHash(content)}`,
      reason: 'sign_off',
      question: `The result is finished, and needs the sign-off of ${needed > 1 ? `${needed} different people` : 'one person'}.`,
      stakes: NO_AMENDS,
      approvals_needed: needed,
      ...amend?.question,
      decisions: ['approve', ...(amend?.question.decisions ?? []), 'reject'],
    });
    if (answer?.decision === 'approve') break;
    if (answer && amend) result = await amend.apply(answer);
  }
  noteResult(debate, result);
}

export function noteResult(debate: Debate, result: Result, standing?: { provisional: true }): void {
  if ('memo' in result) debate.note({ type: 'memo', memo: { ...result.memo, ...standing } });
  else if ('ruling' in result) debate.note({ type: 'ruling', ruling: { ...result.ruling, ...standing } });
  else debate.note({ type: 'answer', answer: result.answer });
}
