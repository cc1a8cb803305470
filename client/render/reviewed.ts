// What people did to a result, as it stands in every format.
import type { DebateRecord } from '../../domain/debate/record';
import { inline, paragraph, strong, type Content, type Inline } from '../../domain/render/document';
import { headingsOf } from '../../domain/render/headings';
import { isAbout } from '../../domain/review/correction';
import { signatoriesOf, type Resolution, type Review } from '../../domain/review/review';
import { oneLine } from '../../domain/text/printable';

const who = ({ reviewer, identity }: Resolution): string =>
  `${reviewer} (${identity === 'claimed' ? 'name as given' : 'signed in'})`;

export function signatures(record: DebateRecord): Content {
  const names = signatoriesOf(record).map((approval) => `${who(approval)}, ${approval.at.slice(0, 10)}`);
  return names.length > 0 && paragraph(inline`${strong(headingsOf(record.brief).signedOff)} ${names.join('; ')}.`);
}

export function reviewLines(record: DebateRecord): Inline[] {
  return record.reviews.flatMap((review) => {
    const { question, approvals = [], resolution } = review;
    // A sign-off's last approval is its resolution too.
    const isListed = approvals.length > 0 && resolution?.decision === 'approve';
    const answers = resolution && !isListed ? [...approvals, resolution] : approvals;
    return answers.map((answer, index) => [
      index === 0 && `${question} `,
      answerLine(record, answer),
      answer.decision === 'approve' && hasLapsed(review) && ' This approval has lapsed.',
    ]);
  });
}

function hasLapsed({ reason, state, resolution }: Review): boolean {
  return reason === 'sign_off' && state !== 'open' && resolution?.decision !== 'approve';
}

function answerLine({ citations, findings }: DebateRecord, answer: Resolution): Inline {
  const { decision, comment, at, corrections = [] } = answer;
  return [
    inline`${strong(decision)}, by ${who(answer)} on ${at.slice(0, 10)}${comment ? inline`: “${comment}”` : '.'}`,
    corrections.map((correction) => {
      const claim = [...citations, ...findings].find((one) => isAbout(correction, one))?.claim ?? correction.citation;
      return ` Set “${oneLine(claim, 200)}” to ${correction.verdict}: “${correction.reason}”`;
    }),
  ];
}
