import type { Settings } from '../../../domain/config/settings';
import type { Brief } from '../../../domain/debate/brief';
import type { Resolution } from '../../../domain/review/review';
import { defineProtocol, together, type Debate, type Result, type Step } from '../public';
import { Critiques } from './critiques';
import { frame } from './frame';
import { FRAMING, framingReply } from './prompts/frame';
import { Opening, requireCritiques, warnOfUnheard } from './opening';
import { CHALLENGE, critique, CRITIQUE, critiqueReply, PRESS_HARDER, SETTLE, type Revision } from './prompts/critique';
import { MEMO, MEMO_RECEIPTS, memoReply, MEND } from './prompts/memo';
import { PANEL, FACTS_FIRST, POSITION, positionReply, takePosition } from './prompts/position';
import { CHARGES, rolesOf } from './prompts/roles';
import { RUBRIC, scoreReply, type Argument } from './prompts/score';
import { render } from './render';
import { reviewedMemo } from './review';
import { judgeArguments } from './scoring';
import { JUDGES, judgesOf, panelOf } from './seats';
import { decisionSettingsSchema, ROUNDS } from './settings';

/**
 * The roles take positions blind, then critique one another. Two judges score them, and a person settles disputes.
 * A quick debate has no critiques, and a thorough one has a third round to settle what is still open.
 */
async function run(debate: Debate): Promise<Result> {
  const { depth = 'standard' } = debate.settings;
  const opening = Opening.begin(debate, rolesOf(debate.settings), (role) =>
    takePosition({ brief: debate.brief, role }),
  );
  const critiques = new Critiques(debate, opening);
  let revision: Revision | undefined;
  const argue = (round: number): Promise<Argument | undefined>[] =>
    round === 1
      ? opening.asArguments()
      : critiques.hold(round, (role, heard) => critique({ brief: debate.brief, role, ...heard, revision }));

  if (depth === 'thorough') {
    await together(argue(2));
    revision = { earlier: await critiques.recap(3) };
  }
  const overrides: Resolution[] = [];
  async function decide(round: number): Promise<Result> {
    const judged = await judgeArguments(debate, round, argue(round));
    if (depth !== 'quick') requireCritiques(debate, judged.cases);
    warnOfUnheard(debate, judged.cases);
    return reviewedMemo(debate, judged, overrides, async (comment, { scores }) => {
      revision = { review: { comment, scores }, earlier: await critiques.recap(round + 1) };
      return decide(round + 1);
    });
  }
  return decide(ROUNDS[depth]);
}

function estimate(brief: Brief, settings: Settings): Step[] {
  const panel = panelOf(settings);
  const rounds = ROUNDS[settings.depth];
  const heard = Math.min(rounds, 2);
  const speeches = (round: number): Step[] =>
    panel.map((seat) => ({
      seat,
      calls: 1,
      reads: round * panel.length,
      writes: 'speech',
      seesSources: true,
      cites: true,
    }));
  return [
    { seat: 'framer', calls: brief.options.length > 0 ? 0 : 1, reads: 0, writes: 'remark' },
    ...Array.from({ length: rounds }, (_, round) => speeches(round)).flat(),
    ...judgesOf(settings).map((seat): Step => ({ seat, calls: panel.length, reads: heard, writes: 'remark' })),
    { seat: 'synthesizer', calls: 1, reads: heard * panel.length, writes: 'report', cites: true },
  ];
}

export default defineProtocol({
  name: 'decision',
  description: 'a panel argues, two judges score, a memo follows',
  seats: (settings) => [...panelOf(settings), ...judgesOf(settings), 'synthesizer'],
  apart: { seats: JUDGES, by: 'provider' },
  work: { operator: 'structured', challenger: 'open_ended', judge_a: 'structured', judge_b: 'structured' },
  cites: true,
  settings: decisionSettingsSchema,
  guardedSettings: ({ decision }) => ({ roles: decision.roles }),
  wordings: [
    FRAMING,
    PANEL,
    ...CHARGES,
    FACTS_FIRST,
    POSITION,
    CRITIQUE,
    CHALLENGE,
    PRESS_HARDER,
    SETTLE,
    RUBRIC,
    MEMO,
    MEMO_RECEIPTS,
    MEND,
  ],
  replies: [framingReply, positionReply, critiqueReply, scoreReply, memoReply],
  depths: true,
  estimate,
  frame,
  run,
  render,
});
