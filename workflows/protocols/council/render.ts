import type { DebateRecord } from '../../../domain/debate/record';
import { hasEvidence } from '../../../domain/evidence/case-file';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { seatName } from '../../../domain/models/seats';
import {
  blocks,
  code,
  emphasis,
  heading,
  inline,
  modelMarkdown,
  paragraph,
  section,
  table,
  type Block,
} from '../../../domain/render/document';
import { headingsOf } from '../../../domain/render/headings';

/** Also before there is a final answer: the ranking and the members' answers stand without the chairman. */
export function render({ id, answer, rankings, turns, settings, brief, tools }: DebateRecord): Block[] {
  const name = (seat: string): string => seatName(seat, settings);
  const { include_ranking, include_role_responses } = settings.council;
  const answers = turns.filter(({ kind }) => kind === 'answer');
  const rows = rankings.map(({ rank, role_id, score, strengths, weaknesses, reasoning }) => [
    rank,
    name(role_id),
    score,
    [
      reasoning,
      strengths.length > 0 && `Strong: ${strengths.join('; ')}.`,
      weaknesses.length > 0 && `Weak: ${weaknesses.join('; ')}.`,
    ]
      .filter(Boolean)
      .join(' '),
  ]);
  const words = headingsOf(brief);
  return blocks(
    section(words.answer, answer && modelMarkdown(withoutIds(answer))),
    answer &&
      hasEvidence({ brief, tools }) &&
      paragraph(emphasis('A council answers in free text, so nothing here was checked against the sources.')),
    include_ranking && section(words.ranking, table(['Rank', 'Member', 'Score', 'Why'], rows)),
    include_role_responses || answer === null
      ? section(
          words.members,
          answers.map(({ seat, content }) => [heading(3, name(seat)), modelMarkdown(withoutIds(String(content.text)))]),
        )
      : paragraph(
          inline`The members may disagree with the chairman. The transcript has their own answers: ${code(`moot show ${id} --transcript`)}.`,
        ),
  );
}
