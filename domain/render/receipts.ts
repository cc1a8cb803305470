import type { Citation } from '../evidence/citation';
import type { DebateRecord } from '../debate/record';
import type { Span } from '../evidence/source';
import {
  blocks,
  bullets,
  emphasis,
  inline,
  numbered,
  paragraph,
  receiptMark,
  section,
  strong,
  type Block,
  type Inline,
} from './document';
import { oneLine } from '../text/printable';
import { count } from './words';

const MAX_FROM_THE_DEBATE = { verified: 8, unverified: 4 };

export const WHY_UNVERIFIED = {
  unknown_source: 'no such source',
  not_allowed: 'the source is not allowed',
  quote_not_found: 'the quote is not in the source',
  unsupported: 'the quote does not bear it out',
  unchecked: 'not checked',
};

function verdictText({ verdict, source }: Citation): string {
  return verdict === 'verified'
    ? 'verified'
    : `unverified: ${WHY_UNVERIFIED[verdict]}${source && ` (${oneLine(source, 80)})`}`;
}

export function verdictMark(citation: Citation): Inline {
  return emphasis(`(${verdictText(citation)})`);
}

/** The citations that a result shows: all the memo's own, then some of the debate's. */
export function shownCitations({ citations, memo, turns }: DebateRecord): Citation[] {
  const drafts = new Set(turns.filter(({ kind, key }) => kind === 'memo' && key !== memo?.turn).map(({ key }) => key));
  const standing = citations.filter(({ removed, turn }) => !removed && !drafts.has(turn));
  const own = standing.filter(({ turn }) => turn === memo?.turn);
  const fresh = standing.filter((citation, index) =>
    [...own, ...standing.slice(0, index)].every(
      ({ claim, verdict }) => claim !== citation.claim || verdict !== citation.verdict,
    ),
  );
  return [
    ...own,
    ...fresh.filter(({ verdict }) => verdict === 'verified').slice(0, MAX_FROM_THE_DEBATE.verified),
    ...fresh.filter(({ verdict, check }) => check && verdict !== 'verified').slice(0, MAX_FROM_THE_DEBATE.unverified),
  ];
}

export const keyOf = ({ hash, start, end }: Span): string => `${hash}:${start}:${end}`;

export function receiptOf({ verdict, check }: Citation): Span | undefined {
  return (verdict === 'verified' && check?.span) || undefined;
}

/** One for each verified stretch of a source, by its key and in the order in which every rendering numbers them. */
export function receiptsAmong(citations: Citation[]): Map<string, Citation> {
  return new Map(
    citations.flatMap((citation) => {
      const span = receiptOf(citation);
      return span ? [[keyOf(span), citation] as const] : [];
    }),
  );
}

function distinct(lines: Inline[]): Inline[] {
  return [...new Map(lines.map((line) => [JSON.stringify(line), line])).values()];
}

/** Each claim with the number of its receipt or a plain mark, and then the receipts: file, page, quote. */
export function evidenceSection(record: DebateRecord): Block[] {
  const { brief, citations } = record;
  const shown = shownCitations(record);
  if (brief.sources.length === 0) {
    return section(
      'Evidence',
      paragraph(inline`No sources were given, so ${strong('nothing was verified')}.`),
      bullets(distinct(shown.map(({ claim }) => inline`${claim} ${emphasis('(unverified)')}`))),
    );
  }

  const receipts = receiptsAmong(shown);
  const claims = shown.map((citation) => {
    const span = receiptOf(citation);
    const mark = span ? receiptMark([...receipts.keys()].indexOf(keyOf(span)) + 1) : verdictMark(citation);
    return inline`${citation.claim} ${mark}`;
  });
  const lines = [...receipts.values()].map(({ check, quote }) => {
    const place = [check?.span?.source, check?.span?.location].filter(Boolean).join(', ');
    return inline`${place}: “${quote}”`;
  });
  const verified = citations.filter(({ verdict }) => verdict === 'verified').length;
  const removed = citations.filter((citation) => citation.removed).length;
  const tally =
    `${verified} of ${count(citations.length, 'citation')} in the debate passed every check${removed > 0 ? `, and ${removed} were removed` : ''}. ` +
    'Only a claim with a receipt number was verified; the rest of this page is judgement.';
  return blocks(section('Evidence', bullets(distinct(claims)), tally), section('Receipts', numbered(lines)));
}
