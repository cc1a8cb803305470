import { statementsKey } from '../debate/memo';
import type { DebateRecord } from '../debate/record';
import { hasToolResults, type Lookup } from '../evidence/case-file';
import { idsOf, type Citation, type Place, type Quote } from '../evidence/citation';
import { withoutIds } from '../evidence/inline-ids';
import { literal } from '../text/literal';
import { oneLine } from '../text/printable';
import { stemsOf } from '../text/similarity';
import {
  blocks,
  bullets,
  code,
  emphasis,
  footnoteDefinition,
  footnoteReference,
  inline,
  paragraph,
  section,
  sourceLink,
  strong,
  type Block,
  type Inline,
} from './document';
import { headingsOf, type Headings } from './headings';
import { count } from './words';

const MAX_FROM_THE_DEBATE = { verified: 12, unverified: 4 };
const MAX_REASON = 200;

export const WHY_UNVERIFIED = {
  unknown_source: 'no such source',
  not_allowed: 'the source is not allowed',
  quote_not_found: 'the quote is not in the source',
  unsupported: 'the quote does not bear it out',
  unchecked: 'not checked',
};

export function verdictMark({ verdict, source, check, corrected }: Citation, unverified = 'unverified'): Inline {
  if (verdict === 'verified') return emphasis(`(verified${corrected ? ` by ${corrected.reviewer}` : ''})`);
  if (corrected)
    return emphasis(`(${unverified}: ${corrected.reviewer} ruled “${oneLine(corrected.reason, MAX_REASON)}”)`);
  // Code's own reason names the figure. The grounder's is a model's prose, and stays in the record.
  const why =
    verdict === 'unsupported' && check?.problem
      ? oneLine(check.problem, MAX_REASON).replace(/\.$/, '')
      : WHY_UNVERIFIED[verdict];
  return emphasis(`(${unverified}: ${why}${source && ` (${oneLine(source, 80)})`})`);
}

/** Not withdrawn, and not part of a draft that was discarded. */
export function standingCitations({ citations, memo, turns }: DebateRecord): Citation[] {
  const drafts = turns
    .filter(({ kind, key }) => kind === 'memo' && key !== memo?.turn)
    .flatMap(({ key }) => [key, statementsKey(key)]);
  return citations.filter(({ turn, withdrawn }) => !withdrawn && !drafts.includes(turn));
}

/** Each claim once, by its best verdict: all the memo's own, then some of the debate's. */
export function shownCitations(record: DebateRecord): Citation[] {
  const { memo } = record;
  const standing = standingCitations(record).filter(
    ({ removed, turn }) => !removed && turn !== statementsKey(memo?.turn ?? ''),
  );
  const isOwn = ({ turn }: Citation): boolean => turn === memo?.turn;
  const worth = (citation: Citation): number => 2 * Number(citation.verdict === 'verified') + Number(isOwn(citation));
  const ordered = [...standing.filter(isOwn), ...standing.filter((citation) => !isOwn(citation))];
  const best = [...new Set(ordered.map(({ claim }) => claim))].map((claim) => {
    const alike = ordered.filter((citation) => citation.claim === claim);
    return { own: alike.some(isOwn), citation: alike.reduce((a, b) => (worth(b) > worth(a) ? b : a)) };
  });
  const others = best.filter(({ own }) => !own).map(({ citation }) => citation);
  return [
    ...best.filter(({ own }) => own).map(({ citation }) => citation),
    ...others.filter(({ verdict }) => verdict === 'verified').slice(0, MAX_FROM_THE_DEBATE.verified),
    ...others.filter(({ verdict, check }) => check && verdict !== 'verified').slice(0, MAX_FROM_THE_DEBATE.unverified),
  ];
}

/** Marks claims with their receipts, and lists the receipts that were used. One for each document that is made. */
export class Receipts {
  private readonly notes = new Map<string, Block>();
  private readonly words: Headings;

  constructor(private readonly record: DebateRecord) {
    this.words = headingsOf(record.brief);
  }

  /** A receipt's number, or a plain mark that there is none. */
  mark(citation: Citation): Inline {
    if (citation.verdict !== 'verified')
      return [
        ' ',
        citation.check ? verdictMark(citation, this.words.unverified) : emphasis(`(${this.words.unverified})`),
      ];
    const key = JSON.stringify([
      idsOf(citation),
      citation.quotes ? '' : citation.check?.span,
      citation.check?.working,
      citation.conflict,
      citation.corrected,
    ]);
    if (!this.notes.has(key)) this.notes.set(key, footnoteDefinition(key, paragraph(this.receipt(citation))));
    return [citation.conflict && [' ', emphasis(`(${this.words.disputed})`)], footnoteReference(key)];
  }

  claim(citation: Citation): Inline {
    return [withoutIds(citation.claim).trim(), this.mark(citation)];
  }

  /** Some of the memo's own prose, with a receipt after each sentence that has one, and a mark on each figure that has none. */
  prose(text: string): Inline {
    const { memo, citations } = this.record;
    const marks = (memo?.statements ?? []).map(({ text: sentence, figures }) => ({
      text: sentence,
      draw: (): Inline => {
        const citation = citations.find(
          ({ turn, claim }) => turn === statementsKey(memo?.turn ?? '') && claim === sentence,
        );
        return citation ? [sentence, this.mark(citation)] : this.withMarks(sentence, figures);
      },
    }));
    return redrawn(text, marks);
  }

  /** The source's own words, each after its place. */
  quotes({ quotes, check, quote, claim }: Citation): Inline {
    if (!quotes) return inline`${check?.span && sourceLink(check.span)}: “${quote}”`;
    return quotes.map((one, index) => [
      index > 0 && ' ',
      quoteAt(one, check?.places?.[index], check?.places?.[index - 1], claim, this.record.lookups),
    ]);
  }

  /** Each claim with its receipt or a plain mark. */
  evidence(): Block[] {
    const { brief } = this.record;
    const claims = bullets(shownCitations(this.record).map((citation) => this.claim(citation)));
    if (brief.sources.length === 0 && !hasToolResults(this.record))
      return section(
        this.words.evidence,
        paragraph(inline`No sources were given, so ${strong('nothing was verified')}.`),
        claims,
      );

    const standing = standingCitations(this.record);
    const verified = standing.filter(({ verdict, corrected }) => verdict === 'verified' && !corrected).length;
    const ruled = standing.filter(({ corrected }) => corrected).length;
    const removed = standing.filter((citation) => citation.removed).length;
    const tally =
      `${verified} of ${count(standing.length, 'citation')} in the debate passed every check${removed > 0 ? `, and ${removed} were removed` : ''}. ` +
      (ruled > 0 ? `A reviewer set the verdict of ${ruled}. ` : '') +
      'Only a claim with a receipt number was verified; the rest of this page is judgement.';
    return section(this.words.evidence, claims, tally);
  }

  /** Goes last, once every claim has been marked. */
  section(): Block[] {
    return section(this.words.receipts, blocks([...this.notes.values()]));
  }

  private receipt(citation: Citation): Inline {
    const { check, conflict, corrected } = citation;
    const others = this.record.conflicts
      .find(({ about }) => about === conflict)
      ?.sides.filter((side) => !idsOf(side).some((id) => idsOf(citation).includes(id)));
    return [
      this.quotes(citation),
      check?.working && inline` Working: ${check.working}.`,
      corrected && inline` Verified by ${corrected.reviewer}: “${corrected.reason}”`,
      conflict &&
        inline` ${strong('The documents disagree:')} ${conflict.replace(/\.$/, '')}. Against this stands ${(others ?? []).map((side) => [this.quotes(side), ' '])}`,
    ];
  }

  /** The text with a mark after each of these figures, which have no receipt. */
  withMarks(text: string, [figure, ...rest]: string[]): Inline {
    const end = figure === undefined ? undefined : endOf(figure, text);
    if (end === undefined) return text;
    return [text.slice(0, end), ' ', emphasis(`(${this.words.noReceipt})`), this.withMarks(text.slice(end), rest)];
  }
}

/** The text with these parts of it drawn their own way. They are drawn in reading order, which numbers the footnotes. */
export function redrawn(text: string, parts: { text: string; draw: () => Inline }[]): Inline {
  const found = parts
    .map((part) => ({ ...part, at: text.indexOf(part.text) }))
    .filter((part) => part.text && part.at >= 0);
  const [first] = found.sort((a, b) => a.at - b.at || b.text.length - a.text.length);
  return first
    ? [text.slice(0, first.at), first.draw(), redrawn(text.slice(first.at + first.text.length), parts)]
    : text;
}

/** Where the figure first stands by itself, since "5%" is also the end of "15%" and of "2.5%". */
function endOf(figure: string, text: string): number | undefined {
  const found = new RegExp(`(?!(?<=\\d[.,]?)\\d)${literal(figure)}(?!(?<=\\d)[.,]?\\d)`, 'u').exec(text);
  return found ? found.index + figure.length : undefined;
}

function quoteAt(
  { source, location, quote }: Quote,
  place: Place | undefined,
  previous: Place | undefined,
  claim: string,
  lookups: Lookup[],
): Inline {
  const sameTable =
    previous !== undefined && previous.under === place?.under && previous.span?.hash === place.span?.hash;
  if (!place?.span) {
    // A server may answer otherwise tomorrow, so its receipt says when it was asked.
    const { server, at = '' } = lookups.find(({ result }) => result === location) ?? {};
    const asked = server && inline` (${server}, ${at.slice(0, 16).replace('T', ' ')} UTC)`;
    return sameTable && !server
      ? inline`“${quote}”`
      : inline`${source} ${code(place?.under ?? '')}${asked} gave “${quote}”`;
  }
  if (sameTable && previous.span?.location === location) return inline`“${quote}”`;
  const under = place.under && !location.includes(place.under.replace(/^#+ /, '')) && inline`, under “${place.under}”`;
  // The sentence before is shown when the claim draws on it, as when it names the subject.
  const [own, before] = [stemsOf(`${quote} ${place.under} ${source}`), stemsOf(place.before)];
  const drawsOnIt = [...stemsOf((claim.match(/\p{Lu}\p{L}+/gu) ?? []).join(' '))].some(
    (stem) => before.has(stem) && !own.has(stem),
  );
  return inline`${sourceLink(place.span)}${under}: ${drawsOnIt && inline`(after “${place.before}”) `}“${quote}”`;
}
