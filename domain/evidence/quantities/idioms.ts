// Shares and multiples that are said in words: "a quarter", "doubled".
import type { Quantity } from './figure';
import { END, Glossary, START } from './vocabulary';

const NUMERATORS = new Glossary<number>([
  ['an?|one|eine?[mn]?|une?|la|le|die|der|一|1', 1],
  ['two|zwei|deux|dos|二|2', 2],
  ['three|drei|trois|tres|三|3', 3],
  ['four|vier|quatre|cuatro|四|4', 4],
  ['nine', 9],
]);
const DENOMINATORS = new Glossary<number>([
  ['half|hälfte|moitié|mitad|二|2', 2],
  ['thirds?|drittel|tiers|tercios?|tercera parte|三|3', 3],
  ['quarters?|fourths?|viertel|quarts?|cuartos?|cuarta parte|四|4', 4],
  ['fifths?|fünftel|cinquièmes?|quintos?|quinta parte|五|5', 5],
  ['sixths?', 6],
  ['sevenths?', 7],
  ['eighths?', 8],
  ['tenths?|zehntel|dixièmes?|décima parte|十|10', 10],
]);
const MULTIPLES = new Glossary<number>([
  [
    'doubl(?:ed|es|ing|ée?s?)|double(?![- ](?:digit|count|check|entry|tax|down|edge))|twice(?= (?:as|the|that|its|what|their))',
    2,
  ],
  ['verdoppelte?n?|doppelt|duplic(?:ó|ado|aron)|el doble|翻倍|翻了?一番|倍増', 2],
  ['tripl(?:ed|es|ing|ée?s?)|triple(?!-)|trebled?|verdreifachte?n?|triplic(?:ó|ado|aron)', 3],
  ['quadrupl(?:ed|es|ing|e|ée?s?)|vervierfachte?n?', 4],
  ['halved|halving|halves?(?! of)|halbierte?n?|减半|半減', 0.5],
  ...'two three four five six seven eight nine ten'
    .split(' ')
    .map((word, at): [string, number] => [`${word}fold`, at + 2]),
]);

/** "A third party" and "the second half" are no shares: a share is of something, or ends its phrase. */
const SHARE_ENDS = String.raw`(?= (?:of|the|its|their|our|that|what|as|more|less|higher|lower|larger|smaller|to|in|from|since|and|or|is|are|was|were|de[rs]?|du|del|aller|des)${END}| d'| ?(?:[.,;)]|$))`;
/** What makes "a quarter" a stretch of time. */
const TIME_BEFORE =
  /(?:\d|\dk|\dm|illion|thousand|once|twice|within|for|in|after|takes?|last|next|past|first|second|other|and a|over the|the) $/i;

const IDIOMS = new RegExp(
  [
    `${START}(?<top>(?!\\d)${NUMERATORS.pattern})[ -](?<bottom>(?!\\d)${DENOMINATORS.pattern})${SHARE_ENDS}(?! of an? (?:[mb]illion|century))`,
    `${START}(?<!-)half${SHARE_ENDS}|一半|半分|半数`,
    `(?<!\\d)(?<hanBottom>${DENOMINATORS.pattern})分[之の](?<hanTop>${NUMERATORS.pattern})`,
    `${START}(?<multiple>${MULTIPLES.pattern})${END}(?! down)`,
  ].join('|'),
  'giu',
);

export function idiomsIn(text: string): Quantity[] {
  return [...text.matchAll(IDIOMS)].flatMap((match): Quantity[] => {
    const { top, bottom, hanTop, hanBottom, multiple } = match.groups ?? {};
    const [start, end] = [match.index, match.index + match[0].length];
    const idiom = { start, end, power: 0, step: 0, currencies: [], form: 'fraction' as const };
    if (multiple) return [{ ...idiom, value: MULTIPLES.meaningOf(multiple) ?? 2, unit: 'times' }];

    const lead = text.slice(Math.max(0, start - 12), start);
    const isTime = /half|quarter/i.test(match[0]) && TIME_BEFORE.test(lead) && !/\b(?:cut|split|fell) in $/.test(lead);
    const isWhole = /^(?:for|in) $/i.test(/\w+ $/.exec(lead)?.[0] ?? '') && text.startsWith(' of ', end);
    if ((isTime && !isWhole) || /^(?:le|la|die|der) (?!hälfte|moitié|mitad)/i.test(match[0])) return [];
    const numerator = NUMERATORS.meaningOf(top ?? hanTop ?? 'one') ?? 1;
    const denominator = DENOMINATORS.meaningOf(bottom ?? hanBottom ?? 'half') ?? 2;
    return numerator < denominator ? [{ ...idiom, value: (100 * numerator) / denominator, unit: '%' }] : [];
  });
}
