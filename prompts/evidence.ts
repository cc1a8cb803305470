// How claims, and the sentences that they cite, are put before a seat.
import type { Turn } from '../domain/debate/record';
import type { Conflict, Gap } from '../domain/evidence/case-file';
import {
  hasFailed,
  idsOf,
  type Checked,
  type Citation,
  type Claim,
  type Place,
  type Quote,
} from '../domain/evidence/citation';
import { inert } from '../domain/text/inert';
import { block, linesOf } from './blocks';
import { isNumbered, type Briefing } from './briefing';
import { quoteCheckLineV1 } from './v1';

/** Of a block of cited sentences. Beyond it their neighbours are left out, and then the last of them. */
const MAX_CHARACTERS = { terse: 6000, roomy: 24_000 };

type Speech = Turn<{ evidence: Claim[] }>;

/** What a seat said. With sources its evidence stands apart, in `claimsBlock`, so that no model's copy of a quote is shown. */
export function speechText(brief: Briefing, { content }: Speech): string {
  return linesOf(isNumbered(brief) ? { ...content, evidence: [] } : content);
}

export function roundText(brief: Briefing, turns: Speech[]): string {
  const textOf = ({ content }: Speech): string =>
    linesOf(
      isNumbered(brief)
        ? { ...content, evidence: content.evidence.map(({ claim, cites = [] }) => ({ claim, cites })) }
        : content,
    );
  return turns.map((turn) => `${turn.seat}, round ${turn.round}\n${textOf(turn)}`).join('\n\n');
}

function claimLine(citation: Checked): string {
  const { claim, check, conflict, reason, verdict } = citation;
  const standing = hasFailed(citation)
    ? `FAILED its check: ${reason}`
    : verdict === 'verified'
      ? `verified${citation.corrected ? ` by a human reviewer: ${citation.corrected.reason}` : ''}`
      : check
        ? 'its sentences and figures were found'
        : 'it cites nothing, and was not checked';
  const facts = [
    idsOf(citation).join(', '),
    check?.working,
    standing,
    conflict && `the documents disagree on this: ${conflict}`,
  ];
  return `- ${inert(`${claim} (${facts.filter(Boolean).join('; ')})`)}`;
}

/** Each standing claim with the IDs that it cites, and how its check went. */
export function claimsBlock(tag: string, citations: Checked[], by?: string): string | undefined {
  const lines = [...new Set(citations.filter(({ withdrawn }) => !withdrawn).map(claimLine))];
  return lines.length > 0 ? block(tag, lines.join('\n'), by) : undefined;
}

function sentenceLines({ id, source, location, quote }: Quote, place: Place | undefined, neighbours: boolean): string {
  const about = [
    `from ${[source, location].filter(Boolean).join(', ')}`,
    neighbours && place?.title && `titled: ${place.title}`,
    place?.under && `under: ${place.under}`,
    neighbours && place?.before && `before it: ${place.before}`,
    neighbours && place?.after && `after it: ${place.after}`,
  ];
  return [`[${id}] ${inert(quote)}`, ...about.flatMap((line) => (line ? `  (${inert(line)})` : []))].join('\n');
}

/** The sources' own words for what was cited, each with its document, caption and neighbours. */
export function sentencesBlock(
  citations: Checked[],
  most = Infinity,
  shows: (id: string) => boolean = () => true,
): string | undefined {
  const cited = new Map(
    citations.flatMap(({ quotes = [], check }) =>
      quotes
        .map((quote, index) => [quote.id, { quote, place: check?.places?.[index] }] as const)
        .filter(([id]) => shows(id)),
    ),
  );
  if (cited.size === 0) return undefined;
  const entries = (neighbours: boolean): string[] =>
    [...cited.values()].map(({ quote, place }) => sentenceLines(quote, place, neighbours));
  let size = 0;
  const kept = entries(entries(true).join('').length <= most).filter(({ length }) => (size += length) <= most);
  const more = kept.length < cited.size ? [`(${cited.size - kept.length} more had no room)`] : [];
  return block('cited_sentences', [...kept, ...more].join('\n'));
}

/** For a seat that does not see the sources. */
export function citedBlock(brief: Briefing, citations: Checked[]): string | undefined {
  return sentencesBlock(citations, MAX_CHARACTERS[brief.situation?.terse ? 'terse' : 'roomy']);
}

/** For a speaker, who needs only what its dossier may lack. */
export function unseenBlock(brief: Briefing, citations: Checked[]): string | undefined {
  const whole = brief.situation?.dossier?.whole;
  return sentencesBlock(citations, MAX_CHARACTERS.terse, (id) => !whole || id.startsWith('T'));
}

/** What a judge is told of an argument's evidence. */
export function checksBlock(brief: Briefing, citations: Citation[]): string {
  const standing = citations.filter(({ withdrawn }) => !withdrawn);
  if (standing.length === 0) return block('quote_checks', 'Nothing was cited.');
  if (standing.every(({ check }) => !check)) return block('quote_checks', 'There are no sources, so none was checked.');
  if (!brief.situation) return block('quote_checks', standing.map(quoteCheckLineV1).join('\n'));
  return [claimsBlock('quote_checks', standing), citedBlock(brief, standing)].filter(Boolean).join('\n\n');
}

/** Tells a seat which of its claims failed, and why. */
export function failuresBlock(citations: Citation[], seat: string): string | undefined {
  const failed = claimsBlock(
    'your_failed_claims',
    citations.filter((citation) => citation.seat === seat && hasFailed(citation)),
  );
  return failed && `${failed}\nMend each of these with the right sentences and figures, or withdraw it.`;
}

/** Where the documents disagree, in their own words, and what they lack. */
export function conflictsBlock({ conflicts = [], gaps = [] }: { conflicts?: Conflict[]; gaps?: Gap[] } = {}):
  string | undefined {
  const side = ({ quotes = [] }: Citation): string[] =>
    quotes.map(({ id, source, quote }) => `[${id}] ${inert(`${quote} (${source})`)}`);
  const blocks = [
    conflicts.length > 0 &&
      block(
        'conflicts',
        conflicts
          .flatMap(({ about, sides }) => [`The documents disagree: ${inert(about)}`, ...sides.flatMap(side)])
          .join('\n'),
      ),
    gaps.length > 0 && block('not_in_the_documents', gaps.map(({ question }) => `- ${inert(question)}`).join('\n')),
  ];
  return blocks.filter(Boolean).join('\n\n') || undefined;
}
