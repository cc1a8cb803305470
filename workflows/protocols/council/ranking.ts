import { bordaCount } from './borda';
import { draw } from '../../../domain/text/hash';
import type { Ranking } from '../../../domain/debate/memo';
import type { Turn } from '../../../domain/debate/record';
import { MIN_COUNCIL_SIZE } from './settings';
import { rank, type LabelledAnswer } from './prompts';
import type { Text } from '../../../prompts/task';
import type { Debate } from '../public';

export function underRoleIds(answers: Turn<Text>[]): LabelledAnswer[] {
  return answers.map(({ seat, content }) => ({ label: seat, text: content.text }));
}

/** By the peers if the config asks for that, else by the ranker if there is one. Empty when nobody ranked. */
export async function rankAnswers(debate: Debate, round: number, answers: Turn<Text>[]): Promise<Ranking[]> {
  const { council, seats } = debate.settings;
  if (council.peer_ranking && answers.length >= MIN_COUNCIL_SIZE) return rankByPeers(debate, round, answers);
  if (council.peer_ranking) debate.warn('Peer ranking needs three answers or more, so the members did not rank.');
  if (!seats.ranker?.model) return [];

  const task = rank(debate.brief, underRoleIds(shuffled(debate, 'ranker', answers)), council.ranker_prompt);
  const turn = await debate.tryAsk('ranker', round, task);
  if (!turn) debate.warn('The ranker gave no ranking, so the chairman worked alone.');
  return turn ? bestFirst(turn.content.rankings) : [];
}

/** Each member ranks the others' answers, without their names and in an order of its own. */
async function rankByPeers(debate: Debate, round: number, answers: Turn<Text>[]): Promise<Ranking[]> {
  const papersOf = (voter: string): (LabelledAnswer & { seat: string })[] =>
    shuffled(
      debate,
      voter,
      answers.filter(({ seat }) => seat !== voter),
    ).map(({ seat, content }, index) => ({
      seat,
      label: String.fromCharCode('A'.charCodeAt(0) + index),
      text: content.text,
    }));

  const voters = answers.map(({ seat }) => ({ id: seat }));
  const turns = await debate.askEach(voters, round, ({ id }) => rank(debate.brief, papersOf(id)));
  const ballots = turns.map(({ seat, content }) =>
    bestFirst(content.rankings).flatMap(
      ({ role_id }) => papersOf(seat).find(({ label }) => label === role_id)?.seat ?? [],
    ),
  );
  if (ballots.length < voters.length) debate.warn(`Only ${ballots.length} of ${voters.length} members gave a ranking.`);
  return bordaCount(
    voters.map(({ id }) => id),
    ballots,
  );
}

function bestFirst(rankings: Ranking[]): Ranking[] {
  return [...rankings].sort((a, b) => a.rank - b.rank);
}

function shuffled(debate: Debate, reader: string, answers: Turn<Text>[]): Turn<Text>[] {
  const place = ({ seat }: Turn<Text>): number => draw(debate.record.id, reader, seat);
  return [...answers].sort((a, b) => place(a) - place(b));
}
