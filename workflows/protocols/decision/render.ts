import { constraintsOf } from '../../../domain/debate/brief';
import { missingFigures } from '../../../domain/evidence/figures';
import type { Memo } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { DIMENSIONS, type Dimension, type FinalScore } from '../../../domain/review/score';
import { seatName } from '../../../domain/models/seats';
import { blocks, bullets, paragraphs, section, table, text } from '../../../domain/render/markdown';
import { evidenceSection } from '../../../domain/render/receipts';
import { percent } from '../../../domain/render/words';

export function memoBody(record: DebateRecord, memo: Memo): string {
  const name = (seat: string): string => text(seatName(seat, record.settings));
  const { risks, criteria, next_steps, dissent, scores } = memo;
  return blocks(
    section(
      `Recommendation: ${text(memo.recommendation)}`,
      paragraphs(memo.summary),
      figuresWithoutReceipt(record, memo),
      `Self-reported confidence: ${percent(memo.confidence)}.`,
    ),
    section(
      'Risks',
      table(
        ['Risk', 'Likelihood', 'Impact', 'Mitigation'],
        risks.map((risk) => [text(risk.risk), risk.likelihood, risk.impact, text(risk.mitigation)]),
      ),
    ),
    section('Decision criteria', bullets(criteria.map((criterion) => text(criterion)))),
    section(
      'Next steps',
      table(
        ['Action', 'Owner', 'When'],
        next_steps.map(({ action, owner, timeline }) => [action, owner, timeline].map((cell) => text(cell))),
      ),
    ),
    section(
      'Dissent',
      bullets(dissent.map(({ seat, stance, view }) => `**${name(seat)}** (${text(stance)}): ${text(view)}`)) ||
        'No role dissented.',
    ),
    section('What the debate changed', changes(memo, name)),
    evidenceSection(record),
    section(
      'Scores',
      table(
        ['Argument', 'Grounding', 'Risk disclosure', 'Actionability'],
        scores.map((score) => [
          name(score.subject),
          ...DIMENSIONS.map((dimension) => scoreCell(record, score, dimension)),
        ]),
      ),
      `The mean of two judges, out of 5. Diversity of the opening positions: ${record.diversity}.`,
    ),
  );
}

export function figuresWithoutReceipt({ brief, citations }: DebateRecord, memo: Memo): string | undefined {
  if (brief.sources.length === 0) return undefined;
  const quotes = citations.filter(({ verdict }) => verdict === 'verified').map(({ quote }) => quote);
  const known = [brief.question, ...brief.options, ...constraintsOf(brief), ...quotes].join('\n');
  const figures = [...new Set(missingFigures([memo.summary, ...memo.risks.map(({ risk }) => risk)].join('\n'), known))];
  return figures.length > 0 ? `*Unverified figures in the summary and risks: ${text(figures.join(', '))}.*` : undefined;
}

export function changes({ stances }: Memo, name: (seat: string) => string): string {
  const tally = (of: string[]): string =>
    [...new Set(of)].map((stance) => `${text(stance)} ${of.filter((other) => other === stance).length}`).join(', ');
  const moved = stances.filter(({ first, last }) => first !== last);
  const opening = `Round 1, blind: ${tally(stances.map(({ first }) => first))}.`;
  if (moved.length === 0) return `${opening} No role changed its stance.`;
  return blocks(
    `${opening} At the end: ${tally(stances.map(({ last }) => last))}.`,
    bullets(moved.map(({ seat, first, last }) => `${name(seat)} moved from “${text(first)}” to “${text(last)}”.`)),
  );
}

export function scoreCell({ scores }: DebateRecord, score: FinalScore, dimension: Dimension): string {
  const points = score[dimension];
  if (points === null) return 'unscored';
  if (score.overridden.includes(dimension)) return `${points} (reviewer)`;
  if (!score.disputed.includes(dimension)) return String(points);
  const given = scores.filter(({ subject }) => subject === score.subject).map((judged) => judged[dimension]);
  return `${points} (${given.length > 1 ? `disputed: ${given.join(' and ')}` : 'one judge'})`;
}
