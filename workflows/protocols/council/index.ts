import type { Settings } from '../../../domain/config/settings';
import { InputError } from '../../../domain/errors';
import { defineProtocol, type Debate, type Result, type Step } from '../public';
import { answerAs, chair, CHAIRMAN, RANKER, rankingReply } from './prompts';
import { rankAnswers, underRoleIds } from './ranking';
import { render } from './render';
import { councilSettingsSchema, guardedSettings, MIN_COUNCIL_SIZE, withCouncil } from './settings';
import { isLegacy } from '../../../domain/debate/procedure';

/** The members answer alone and at once. Their answers may be ranked, and the chairman writes the final one. */
async function run(debate: Debate): Promise<Result> {
  const { brief } = debate;
  const { roles, chairman_prompt } = debate.settings.council;

  const answers = await debate.askEach(roles, 1, (member) => answerAs(member, brief));
  // One answer is no council, except under procedure 1.
  debate.requireQuorum(answers, isLegacy(debate.record) ? 1 : Math.min(2, roles.length));

  const rankings = await rankAnswers(debate, 2, answers);
  debate.note({ type: 'ranked', rankings });

  const final = await debate.ask('chairman', 3, chair(brief, underRoleIds(answers), rankings, chairman_prompt));
  return { answer: final.content.text };
}

const membersOf = ({ council }: Settings): string[] => council.roles.map(({ id }) => id);

export default defineProtocol({
  name: 'council',
  description: 'members answer, a chairman sums up',
  seats: (settings) => [...membersOf(settings), 'chairman'],
  optionalSeats: ['ranker'],
  work: { ranker: 'structured' },
  settings: councilSettingsSchema,
  resolveSettings(given) {
    const settings = withCouncil(given);
    if (settings.council.roles.length > 0) return settings;
    throw new InputError(
      'The council has no members. List them under roles, or name their models with -m or seats.default.',
    );
  },
  guardedSettings,
  wordings: [RANKER, CHAIRMAN],
  replies: [rankingReply],
  estimate(_brief, settings) {
    const members = membersOf(settings);
    const byPeers = settings.council.peer_ranking && members.length >= MIN_COUNCIL_SIZE;
    const rankers = byPeers ? members : settings.seats.ranker?.model ? ['ranker'] : [];
    return [
      ...members.map((seat): Step => ({ seat, calls: 1, reads: 0, writes: 'speech', seesSources: true })),
      ...rankers.map((seat): Step => ({ seat, calls: 1, reads: members.length - Number(byPeers), writes: 'speech' })),
      { seat: 'chairman', calls: 1, reads: members.length + Math.min(1, rankers.length), writes: 'report' },
    ];
  },
  run,
  render,
});
