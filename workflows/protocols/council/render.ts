import type { DebateRecord } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import { blocks, modelMarkdown, section, table, text } from '../../../domain/render/markdown';

/** Also before there is a final answer: the ranking and the members' answers stand without the chairman. */
export function councilBody({ id, answer, rankings, turns, settings, brief }: DebateRecord): string {
  const name = (seat: string): string => text(seatName(seat, settings));
  const { include_ranking, include_role_responses } = settings.council;
  const answers = turns.filter(({ kind }) => kind === 'answer');
  const rows = rankings.map(({ rank, role_id, score, strengths, weaknesses, reasoning }) => [
    String(rank),
    name(role_id),
    String(score),
    text(
      [
        reasoning,
        strengths.length > 0 && `Strong: ${strengths.join('; ')}.`,
        weaknesses.length > 0 && `Weak: ${weaknesses.join('; ')}.`,
      ]
        .filter(Boolean)
        .join(' '),
    ),
  ]);
  return blocks(
    section('Answer', answer && modelMarkdown(answer)),
    answer &&
      brief.sources.length > 0 &&
      '*A council answers in free text, so nothing here was checked against the sources.*',
    include_ranking && section('Ranking', table(['Rank', 'Member', 'Score', 'Why'], rows)),
    include_role_responses || answer === null
      ? section(
          'What each member said',
          ...answers.map(({ seat, content }) => `### ${name(seat)}\n\n${modelMarkdown(String(content.text))}`),
        )
      : `The members may disagree with the chairman. \`moot show ${id} --transcript\` has their own answers.`,
  );
}
