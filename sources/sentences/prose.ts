export const MAX_SENTENCE = 1000;

/** Node 20's segmenter copies its whole input for each segment, so it is given this much at a time. */
const WINDOW = 2 * MAX_SENTENCE;
const LOOKAHEAD = 100;

const oneOf = (words: string): string =>
  `(?<![\\p{L}\\d])(?:${words.replaceAll('.', '\\. ?').replace(/ (?!\?)/g, '|')})\\.$`;

/** Abbreviations that never end a sentence. */
const LEADING = new RegExp(
  oneOf(
    'Mr Mrs Ms Dr Prof Messrs Hon Rev Gen Sen Gov St Mt [Ee].g [Ii].e [Cc]f vs? viz approx incl excl ' +
      'Hr Hrn Fr Dipl [Zz].B [Dd].h [Uu].a i.d.R i.H.v [Bb]zw [Cc]a [Vv]gl [Gg]gf [Ii]nkl [Zz]zgl [Gg]em [Ee]vtl sog lt ' +
      'MM Mme Mlle Me p.ex c.-à-d env Sra Dra',
  ),
  'u',
);
/** Those that stand before a number, such as `No. 4`. */
const BEFORE_NUMBER = new RegExp(
  oneOf(
    'nos? nr art abs ziff rn sec sect para cl ch chap kap figs? abb tab vol pp? ref ex exh sch reg rs est tel ' +
      'jan feb mar apr jun jul aug sept? oct okt nov dec dez janv févr avr juil déc',
  ),
  'iu',
);
/** Those that may end one, and initials. The next word decides. */
const AMBIGUOUS = new RegExp(
  oneOf(
    'Inc INC Corp CORP Co CO Ltd LTD Bros Jr Sr Esq Pty Pte Pvt Cie Sté Dept Ave Blvd Rd Str Ph.D etc al usw ' +
      'Mio Mrd Tsd \\p{Lu} (?:\\p{L}.){1,4}\\p{L}',
  ),
  'u',
);
const OPENER =
  /^["“„«]?(?:The|This|That|These|Those|There|It|Its|We|Our|They|Their|He|She|His|Her|You|I|An?|In|On|At|As|If|For|But|However|All|Each|No|Der|Die|Das|Dies|Es|Er|Sie|Wir|Eine?|Im|Le|La|Les|Il|Elle|Nous|Ce|Cette|Une?)\s/u;
const CLAUSE_NUMBER =
  /^[#*\s-]*(?:(?:section|article|clause|item|note|part|step|schedule|artikel|§)\s?)?(?:\d{1,3}[a-z]?(?:\.\d{1,3})*|[a-z]|[ivx]{1,5})\.$/i;
const GERMAN_ORDINAL = /(?<!\p{L})(?:[aiAI]m|[Vv]om|[Zz]u[mr]|[Dd]e[rmn]|[Dd]as) \d{1,3}\.$/u;
const GERMAN_PERIOD =
  /^(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember) \d|^(?:Quartal|Halbjahr|Mai|März|Ju[nl]i|Januar|Februar|Oktober|Dezember)(?!\p{L})/u;
/** Footnote marks and Markdown emphasis after a full stop. They are segmented as if they were closing brackets. */
const TRAILERS = /(?<=[.!?])(?:\[\^?\d{1,3}\]|\^\d{1,3}|[*_]{1,3}|[ \u00a0\u202f]»){1,4}(?=\s)/g;
/** Places to cut a runaway sentence or row, best first. */
const CUTS = [/ \| |[;；]\s?/g, /[,:]\s|[，、]/g, /\s/g];

let segmenter: Intl.Segmenter | undefined;

/** The offsets at which a paragraph's sentences end. */
export function* sentenceEnds(paragraph: string): Generator<number> {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  for (let start = 0; start < paragraph.length;) {
    const isLast = start + WINDOW >= paragraph.length;
    const window = paragraph
      .slice(start, start + WINDOW)
      .replace(TRAILERS, (marks) => ')'.repeat(marks.length))
      .replace(/\s/g, ' ');
    let from = 0;
    for (const { index } of segmenter.segment(window)) {
      if (!isLast && index > WINDOW - LOOKAHEAD) break;
      if (index === 0 || !endsSentence(window.slice(from, index), window.slice(index, index + LOOKAHEAD))) continue;
      for (const end of cappedEnds(window.slice(from, index), MAX_SENTENCE)) yield start + from + end;
      from = index;
    }
    if (isLast) {
      for (const end of cappedEnds(window.slice(from), MAX_SENTENCE)) yield start + from + end;
      return;
    }
    if (from === 0) yield start + (from = cutBefore(window, 0, MAX_SENTENCE));
    start += from;
  }
}

/** The offsets that cut a text into pieces of at most `max` characters. */
export function* cappedEnds(text: string, max: number): Generator<number> {
  let start = 0;
  while (text.length - start > max) yield (start = cutBefore(text, start, max));
  yield text.length;
}

function cutBefore(text: string, start: number, max: number): number {
  const piece = text.slice(start, start + max);
  for (const pattern of CUTS) {
    const last = [...piece.matchAll(pattern)].at(-1);
    if (last && last.index > max / 2) return start + last.index + last[0].length;
  }
  return start + piece.replace(/[\ud800-\udbff]$/, '').length;
}

/** Unicode's rules know no abbreviations, so each break that they propose is checked. */
function endsSentence(sentence: string, after: string): boolean {
  if (/[!-~]$/.test(sentence) && /^[!-~]/.test(after)) return false;
  if (/^\p{Ll}/u.test(after) || (/[」』）]$/.test(sentence) && /^(?:と|って|の|を|が)/.test(after))) return false;
  const ending = sentence.trimEnd().slice(-30);
  if (!ending.endsWith('.')) return true;
  if (LEADING.test(ending) || (sentence.length < 40 && CLAUSE_NUMBER.test(sentence.trim()))) return false;
  // The first half of a spaced abbreviation, such as "z. B."
  if (/(?:^|[\s(])\p{L}\.$/u.test(ending) && /^\p{L}\./u.test(after)) return false;
  if (BEFORE_NUMBER.test(ending) && /^(?:[\d§(]|[IVX]+\b(?! \p{Ll})|\p{Lu}[-\d])/u.test(after)) return false;
  if (/(?<![\d.,])\d{1,2}\.$/.test(ending) && GERMAN_PERIOD.test(after)) return false;
  return AMBIGUOUS.test(ending) || GERMAN_ORDINAL.test(ending) ? OPENER.test(after) : true;
}
