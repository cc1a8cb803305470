import { constraintsOf } from '../../../domain/debate/brief';
import { missingFigures } from '../../../domain/evidence/figures';
import type { Memo } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { DIMENSIONS, type Dimension, type FinalScore } from '../../../domain/review/score';
import { seatName } from '../../../domain/models/seats';
import {
  blocks,
  bullets,
  emphasis,
  inline,
  paragraph,
  paragraphs,
  section,
  strong,
  table,
  type Block,
  type Content,
} from '../../../domain/render/document';
import { evidenceSection } from '../../../domain/render/receipts';
import { percent } from '../../../domain/render/words';

export function render(record: DebateRecord): Block[] {
  const { memo } = record;
  if (!memo) return [];
  const name = (seat: string): string => seatName(seat, record.settings);
  const { risks, criteria, next_steps, dissent, scores } = memo;
  return blocks(
    section(
      `Recommendation: ${memo.recommendation}`,
      paragraphs(memo.summary),
      figuresWithoutReceipt(record, memo),
      `Self-reported confidence: ${percent(memo.confidence)}.`,
    ),
    section(
      'Risks',
      table(
        ['Risk', 'Likelihood', 'Impact', 'Mitigation'],
        risks.map((risk) => [risk.risk, risk.likelihood, risk.impact, risk.mitigation]),
      ),
    ),
    section('Decision criteria', bullets(criteria)),
    section(
      'Next steps',
      table(
        ['Action', 'Owner', 'When'],
        next_steps.map(({ action, owner, timeline }) => [action, owner, timeline]),
      ),
    ),
    section(
      'Dissent',
      bullets(dissent.map(({ seat, stance, view }) => inline`${strong(name(seat))} (${stance}): ${view}`)) ??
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

export function figuresWithoutReceipt({ brief, citations }: DebateRecord, memo: Memo): Content {
  if (brief.sources.length === 0) return undefined;
  const quotes = citations.filter(({ verdict }) => verdict === 'verified').map(({ quote }) => quote);
  const known = [brief.question, ...brief.options, ...constraintsOf(brief), ...quotes].join('\n');
  const figures = [...new Set(missingFigures([memo.summary, ...memo.risks.map(({ risk }) => risk)].join('\n'), known))];
  return (
    figures.length > 0 && paragraph(emphasis(`Unverified figures in the summary and risks: ${figures.join(', ')}.`))
  );
}

export function changes({ stances }: Memo, name: (seat: string) => string): Content {
  const tally = (of: string[]): string =>
    [...new Set(of)].map((stance) => `${stance} ${of.filter((other) => other === stance).length}`).join(', ');
  const moved = stances.filter(({ first, last }) => first !== last);
  const opening = `Round 1, blind: ${tally(stances.map(({ first }) => first))}.`;
  if (moved.length === 0) return `${opening} No role changed its stance.`;
  return blocks(
    `${opening} At the end: ${tally(stances.map(({ last }) => last))}.`,
    bullets(moved.map(({ seat, first, last }) => `${name(seat)} moved from “${first}” to “${last}”.`)),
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
