import type { Debate } from '../../turns/debate';
import { defineProtocol, type Result, type Step } from '../definition';
import { Critiques } from './critiques';
import { draftMemo } from './memo';
import { Opening, warnOfUnheard } from './opening';
import { CHALLENGE, critique, CRITIQUE, critiqueReply, PRESS_HARDER, type Revision } from './prompts/critique';
import { MEMO, memoReply } from './prompts/memo';
import { PANEL, POSITION, positionReply, takePosition } from './prompts/position';
import { CHARGES, rolesOf } from './prompts/roles';
import { RUBRIC, scoreReply } from './prompts/score';
import { render } from './render';
import { reviewMemo } from './review';
import { judgeArguments } from './scoring';
import { JUDGES, panelOf } from './seats';
import { decisionSettingsSchema } from './settings';

/** The roles take positions blind, then critique one another. Two judges score them, and a person settles disputes. */
async function run(debate: Debate): Promise<Result> {
  const roles = rolesOf(debate.settings);
  const opening = Opening.begin(debate, roles, (role) => takePosition({ brief: debate.brief, role }));
  const critiques = new Critiques(debate, opening);
  let revision: Revision | undefined;

  for (let round = 2; ; round++) {
    const arguing = critiques.hold(round, (role, heard) => critique({ brief: debate.brief, role, ...heard, revision }));
    const judged = await judgeArguments(debate, round, arguing);
    warnOfUnheard(debate, judged.cases);

    const draft = await draftMemo(debate, judged);
    const { memo, revise } = await reviewMemo(debate, judged, draft);
    if (revise === undefined) return { memo: { ...memo, provisional: false } };

    revision = { comment: revise, scores: memo.scores, earlier: await critiques.recap(round + 1) };
  }
}

export default defineProtocol({
  name: 'decision',
  description: 'a panel argues, two judges score, a memo follows',
  seats: (settings) => [...panelOf(settings), ...JUDGES, 'synthesizer'],
  apart: { seats: JUDGES, by: 'provider' },
  work: { operator: 'structured', challenger: 'open_ended', judge_a: 'structured', judge_b: 'structured' },
  cites: true,
  settings: decisionSettingsSchema,
  guardedSettings: ({ decision }) => ({ roles: decision.roles }),
  wordings: [PANEL, ...CHARGES, POSITION, CRITIQUE, CHALLENGE, PRESS_HARDER, RUBRIC, MEMO],
  replies: [positionReply, critiqueReply, scoreReply, memoReply],
  estimate(_brief, settings) {
    const panel = panelOf(settings);
    const speech = (seat: string, reads: number): Step => ({
      seat,
      calls: 1,
      reads,
      writes: 'speech',
      seesSources: true,
      cites: true,
    });
    return [
      ...panel.flatMap((role) => [speech(role, 0), speech(role, panel.length)]),
      ...JUDGES.map((seat): Step => ({ seat, calls: panel.length, reads: 2, writes: 'remark' })),
      { seat: 'synthesizer', calls: 1, reads: 2 * panel.length, writes: 'report', cites: true },
    ];
  },
  run,
  render,
});
