import { oneLine } from '../../text/printable';
import { readCalculation, type Working } from './calculation';
import { type CitedText, type Fact, type Passage, readPassage } from './cited';
import { amountDifference, type Claimed, differenceOf } from './compare';
import { type Figure, isBare, isShare, same } from './figure';
import { type Label, labelsIn } from './labels';
import { type Notation, notationOf } from './notation';
import { periodOf } from './periods';
import { isSmallCount, readFigures } from './read';
import { BOUNDS, whyNot } from './reasons';
import { resultDifference, resultText } from './result';
import { fold, isDuration } from './vocabulary';
import type { Worth } from './worth';

export type { CitedText };
export type FigureCheck = { ok: true; working?: string } | { ok: false; reason: string };

/** In characters. A longer claim fails, and the rest of a longer text, context or calculation is not read. */
const MAX_TEXT = 4000;
const MAX_FIGURES = 40;

const LIMIT =
  /\b(?:max(?:imum)?|min(?:imum)?|caps?|capped|limit(?:s|ed)?|ceiling|floor|threshold|best|worst|within|budget|must|stay|keep)\b/i;
/** "3M" and "7B" are names as often as amounts. */
const NAMELIKE = /^\d+[A-Z]$/;

/** Whether each figure of a claim stands in the cited text, or is what the calculation makes of figures that do. */
export function checkFigures(claim: string, cited: readonly CitedText[], calculation: string): FigureCheck {
  if (claim.length > MAX_TEXT)
    return fail(`The claim is over ${MAX_TEXT} characters, too long for its figures to be checked.`);
  const passages = cited.map((one) =>
    readPassage({ ...one, text: one.text.slice(0, MAX_TEXT), context: one.context.slice(0, MAX_TEXT) }),
  );
  const facts = passages.flatMap((passage) => passage.facts);
  const text = fold(claim);
  const labels = labelsIn(text);
  const figures = claimedIn(text, labels, notationOf(text, passages[0]?.notation));
  if (figures.length > MAX_FIGURES) return fail(`The claim has over ${MAX_FIGURES} figures, too many to check as one.`);

  const { workings, fault } = readCalculation(calculation.slice(0, MAX_TEXT), passages);
  const stated = workings.map(({ results }) => figures.flatMap((figure) => statedIn(figure, results) ?? []).at(0));
  // The steps up to the last whose result the claim states.
  const shown = workings.slice(0, stated.findLastIndex(Boolean) + 1);
  const terms = [cited.length, ...workings.map(({ results }) => results[0]?.uses.length)];
  const missing = figures.find(
    (figure) =>
      !stands(figure, facts) &&
      // On the way to its result, a claim may state a part: "rose $1.1 million, or 35%".
      !shown.some(({ results, parts }) => statedIn(figure, [...results, ...parts])) &&
      !isName(figure, passages) &&
      !(isCountOfTerms(figure) && terms.includes(figure.value)) &&
      !isProse(figure, facts),
  );
  if (missing) return fail(whyNot(missing, facts, workings, fault));

  const label = labels.find((one) => !isFound(one, text, passages));
  if (label) return fail(`"${label.text}" is not in the cited text, nor in its heading or the sentences around it.`);
  if (shown.length === 0) {
    const [contradiction] = workings.flatMap((working) => contradicted(text, figures, working) ?? []);
    return contradiction ? fail(contradiction) : { ok: true };
  }
  const lines = shown.map(({ expression, results }, step) => {
    return `${expression} = ${resultText(stated[step]?.worth ?? (results[0] as Worth), stated[step]?.figure)}`;
  });
  return { ok: true, working: oneLine(lines.join('; ')) };
}

export interface StatedFigure {
  text: string;
  /** The text with its comparison, as in "less than 15%". */
  bounded: string;
  start: number;
  end: number;
}

/** The figures of a memo's sentence that need a receipt: no years, dates or labels, and no "three reasons". */
export function figuresIn(text: string): StatedFigure[] {
  const folded = fold(text);
  return readFigures(folded, notationOf(folded))
    .filter((figure) => !isSmallCount(figure))
    .map(({ start, end, bound }) => {
      const own = text.slice(start, end);
      return { text: own, bounded: bound ? `${BOUNDS[bound]} ${own}` : own, start, end };
    });
}

function fail(reason: string): FigureCheck {
  return { ok: false, reason: oneLine(reason, 500) };
}

function claimedIn(text: string, labels: Label[], notation: Notation): Claimed[] {
  const figures = readFigures(text, notation);
  const years = labels.filter(({ year }) => year !== undefined);
  const [isLimit, isGap] = [LIMIT.test(text), /\b(?:gap|spread|differ|apart)\b/i.test(text)];
  const isPossible = /\b(?:could|may|might|can)\b/i.test(text);
  return figures.map((figure) => {
    const compares =
      /^[^,;.]{0,30}\b(?:than|below|above|short of)\b/i.test(text.slice(figure.end, figure.end + 45)) ||
      /\bthan\b[^,;]* by $/i.test(text.slice(Math.max(0, figure.start - 80), figure.start));
    const than = compares ? text.search(/\b(?:than|below|above|short of)\b/i) : -1;
    const [year, withYear] = [
      years.findLast(({ start }) => start < than)?.year,
      years.find(({ start }) => start > than)?.year,
    ];
    const period = periodOf(figure, figures.length, text, labels);
    return { ...figure, period, isLimit, isPossible, isGap, compares: compares ? { year, withYear } : undefined };
  });
}

function statedIn(figure: Claimed, worths: Worth[]): { figure: Claimed; worth: Worth } | undefined {
  const worth = worths.find((one) => !resultDifference(figure, one));
  return worth && { figure, worth };
}

function stands(figure: Claimed, facts: Fact[]): boolean {
  if (facts.some((fact) => !differenceOf(figure, fact))) return true;
  return figure.parts?.every((part) => stands({ ...figure, ...part, parts: undefined }, facts)) ?? false;
}

/** The context may give a name or a column's heading, and never an amount. */
function isName(figure: Claimed, passages: Passage[]): boolean {
  if (NAMELIKE.test(figure.text)) {
    const name = new RegExp(`(?<![\\p{L}\\d.,\\p{Sc}])${figure.text}(?![\\p{L}\\d])`, 'u');
    return passages.some(({ prose }) => name.test(prose));
  }
  if (!isDuration(figure.unit) && !isBare(figure)) return false;
  return passages.some(({ headings }) =>
    headings.some(({ value, unit }) => same(value, figure.value) && unit === figure.unit),
  );
}

/** "The three customers" and "over 3 years" may count the rows cited, or the terms of a sum. */
function isCountOfTerms(figure: Figure): boolean {
  return (
    figure.value > 1 &&
    (figure.unit === 'year'
      ? figure.bound === 'about' || !figure.bound
      : isBare(figure) && (figure.form === 'words' || figure.counts !== undefined))
  );
}

/** "One risk" and "the two offers" are checked only against another count of the same things. */
function isProse(figure: Figure, facts: Fact[]): boolean {
  if (figure.form !== 'words' || figure.value > 2) return false;
  if (figure.value === 1 && figure.unit === 'year') return !facts.some(({ unit }) => isDuration(unit));
  return isBare(figure) && !(figure.counts && facts.some(({ counts }) => counts === figure.counts));
}

/** A year or a day is refused where the source gives others. A row may have lost its header, and so give none. */
function isFound({ year, day, start }: Label, claim: string, passages: Passage[]): boolean {
  const has = (number: number): boolean => passages.some(({ labelNumbers }) => labelNumbers.has(number));
  if (day !== undefined && !has(day) && passages.some(({ hasDays }) => hasDays)) return false;
  if (year === undefined || has(year) || passages.some(({ isRow, years }) => isRow && years.length === 0)) return true;
  // Growth "in 2026" is growth from 2025.
  const isBase = /\b(?:from|than(?: in)?|over|on|between|versus|vs\.?|against|with) (?:fy ?|fiscal )?$/i.test(
    claim.slice(0, start),
  );
  return isBase && has(year + 1) && passages.some(({ facts }) => facts.some(({ direction }) => direction));
}

/**
 * Every figure stands in the source, but one stands where the calculation's result belongs: it is the only figure of
 * the result's kind that is no operand, and the claim does not merely list an operand beside it. Or the claim calls
 * its one figure a change or an average.
 */
function contradicted(claim: string, figures: Claimed[], { expression, results }: Working): string | undefined {
  const [result] = results;
  if (!result) return undefined;
  const readings = results.flatMap(({ uses }) => uses.flatMap(({ fact }) => fact.readings));
  const alike = figures.filter((figure) => !isSmallCount(figure) && isShare(figure) === (result.kind !== 'amount'));
  const flipped = alike.find((figure) => results.some((worth) => resultDifference(figure, worth) === 'sign'));
  const others = alike.filter((figure) => readings.every((reading) => amountDifference(figure, reading)));
  const isAnnounced = (
    result.isDifference ? /\b(?:change|difference|gap)\b/i : /\b(?:average|mean|together|combined|sum)\b/i
  ).test(claim);
  const candidates = isAnnounced && alike.length === 1 ? alike : others;
  const figure = flipped ?? (candidates.length === 1 && alike.length !== 2 ? candidates[0] : undefined);
  return (
    figure &&
    `"${figure.text}" is contradicted by the claim's own calculation: ${expression} is ${resultText(result, figure)}.`
  );
}
