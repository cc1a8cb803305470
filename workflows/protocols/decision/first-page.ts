import { constraintsOf } from '../../../domain/debate/brief';
import { levelSchema, type Memo } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { hasToolResults } from '../../../domain/evidence/case-file';
import { missingFigures } from '../../../domain/evidence/figures-v1';
import { seatName } from '../../../domain/models/seats';
import {
  blocks,
  bullets,
  callout,
  emphasis,
  inline,
  paragraph,
  section,
  strong,
  type Block,
  type Inline,
} from '../../../domain/render/document';
import { headingsOf } from '../../../domain/render/headings';
import { shownCitations, type Receipts } from '../../../domain/render/receipts';
import { percent } from '../../../domain/render/words';
import { DIMENSIONS, mean } from '../../../domain/review/score';

/** What the summary and the lists may come to. With the headings and cautions, that is about 400. */
const MAX_WORDS = 330;
const MAX_DISSENT_WORDS = 60;
/** Reasons and risks on the page: as many as fit. */
const COUNTS = [
  [4, 3],
  [3, 3],
  [3, 2],
  [2, 2],
] as const;
const PLAINLY: Record<string, string> = {
  for: 'for (yes)',
  against: 'against (no)',
  conditional: 'conditional (yes, if the conditions are met)',
};

const wordsIn = (text: string): string[] => text.split(/\s+/);

export function worstFirst(risks: Memo['risks']): Memo['risks'] {
  const weight = ({ likelihood, impact }: Memo['risks'][number]): number =>
    levelSchema.options.indexOf(likelihood) + 1.1 * levelSchema.options.indexOf(impact);
  return risks.toSorted((a, b) => weight(b) - weight(a));
}

/** The recommendation and its conditions, the reasons, the top risks and the strongest dissent. */
export function firstPage(
  record: DebateRecord,
  memo: Memo,
  receipts: Receipts,
): { content: Block[]; hasAllDissent: boolean } {
  const words = headingsOf(record.brief);
  const dissent = strongestDissent(memo);
  const view = clipped(dissent?.view ?? '');
  const hasSources = record.brief.sources.length > 0 || hasToolResults(record);
  const shown = shownCitations(record).filter(({ verdict }) => !hasSources || verdict === 'verified');
  const own = shown.filter(({ claim }) => memo.evidence.some((evidence) => evidence.claim === claim));
  const backers = memo.stances.filter(({ last }) => last === memo.recommendation).map(({ seat }) => seat);
  const [reasons, risks] = [
    own.length > 0 ? own : shown.filter(({ seat }) => backers.includes(seat)),
    worstFirst(memo.risks),
  ];
  const fits = ([some, others]: (typeof COUNTS)[number]): boolean =>
    [
      memo.summary,
      view,
      ...memo.criteria,
      ...reasons.slice(0, some).map(({ claim }) => claim),
      ...risks.slice(0, others).map(({ risk }) => risk),
    ].flatMap(wordsIn).length <= MAX_WORDS;
  const [reasonCount, riskCount] = COUNTS.find(fits) ?? [2, 2];

  const recommended = (record.options.length === 0 && PLAINLY[memo.recommendation]) || memo.recommendation;
  const content = blocks(
    section(
      `${words.recommendation}: ${recommended}`,
      callout(cautions(record, memo).map(paragraph)),
      memo.summary.split(/\n\s*\n/).map((text) => paragraph(receipts.prose(text))),
      !memo.statements && hasSources && paragraph(emphasis(unverifiedFiguresV1(record, memo))),
      paragraph(emphasis(standing(record, memo))),
    ),
    section(words.conditions, bullets(memo.criteria)),
    section(words.reasons, bullets(reasons.slice(0, reasonCount).map((citation) => receipts.claim(citation)))),
    section(
      words.topRisks,
      bullets(
        risks
          .slice(0, riskCount)
          .map(({ risk, likelihood, impact }) => [
            receipts.prose(risk),
            ` (${words.likelihood.toLowerCase()} ${words[likelihood]}, ${words.impact.toLowerCase()} ${words[impact]})`,
          ]),
      ),
    ),
    section(
      words.strongestDissent,
      dissent
        ? paragraph(inline`${strong(seatName(dissent.seat, record.settings))} (${dissent.stance}): ${view}`)
        : 'No role dissented.',
    ),
  );
  return { content, hasAllDissent: memo.dissent.length <= 1 && view === (dissent?.view ?? '') };
}

/** Of those who ended on another stance, the one that the judges scored highest. */
function strongestDissent({ dissent, scores, recommendation }: Memo): Memo['dissent'][number] | undefined {
  const strength = ({ seat, stance }: Memo['dissent'][number]): number => {
    const score = scores.find(({ subject }) => subject === seat);
    return (
      (stance === recommendation ? 0 : 10) + (mean(DIMENSIONS.flatMap((dimension) => score?.[dimension] ?? [])) ?? 0)
    );
  };
  return dissent.toSorted((a, b) => strength(b) - strength(a))[0];
}

/** Cut at the end of a sentence where there is one. The whole is under Dissent. */
function clipped(text: string): string {
  if (wordsIn(text).length <= MAX_DISSENT_WORDS) return text;
  const start = wordsIn(text).slice(0, MAX_DISSENT_WORDS).join(' ');
  return `${/^.{80,}[.!?](?=\s)/.exec(start)?.[0] ?? start} …`;
}

export function cautions(
  { brief, lookups }: DebateRecord,
  { stances, recommendation, constraints = [] }: Memo,
): Inline[] {
  const backers = stances.filter(({ last }) => last === recommendation).length;
  const [rival] = stances
    .map(({ last }) => last)
    .filter(
      (stance) =>
        stances.filter(({ last }) => last === stance).length > stances.length / 2 && stance !== recommendation,
    );
  const broken = constraints.filter(({ met }) => met === 'no').map(({ constraint }) => constraint);
  return [
    backers === 0 &&
      inline`${strong('No role argued for this recommendation.')} It is the synthesizer's own${rival && `, and most of the panel ended on “${rival}”`}.`,
    backers > 0 && rival && inline`${strong('This goes against the panel.')} Most roles ended on “${rival}”.`,
    broken.length > 0 && inline`${strong('It breaks a constraint:')} ${broken.join('; ')}.`,
    brief.sources.length === 0 &&
      (hasToolResults({ lookups })
        ? 'No sources were given. Only what has a receipt from a tool was checked.'
        : 'No sources were given, so its facts and figures are the models’ own, and unchecked.'),
  ];
}

function standing({ brief, options, settings }: DebateRecord, { stances, recommendation, confidence }: Memo): string {
  return [
    `Backed by ${stances.filter(({ last }) => last === recommendation).length} of ${stances.length} roles. Self-reported confidence: ${percent(confidence)}.`,
    options.length > brief.options.length && `The panel proposed the options: ${options.join('; ')}.`,
    settings.depth === 'quick' &&
      'A quick debate: three roles spoke once, and one judge scored them. It left out two roles, the round of critiques, the second judge and the review of disputes.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A memo that release 0.1.0 wrote has no receipts for its own sentences. */
function unverifiedFiguresV1({ brief, citations }: DebateRecord, memo: Memo): Inline {
  const quotes = citations.filter(({ verdict }) => verdict === 'verified').map(({ quote }) => quote);
  const known = [brief.question, ...brief.options, ...constraintsOf(brief), ...quotes].join('\n');
  const figures = [...new Set(missingFigures([memo.summary, ...memo.risks.map(({ risk }) => risk)].join('\n'), known))];
  return figures.length > 0 && `Unverified figures in the summary and risks: ${figures.join(', ')}.`;
}
