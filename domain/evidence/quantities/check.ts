import { oneLine } from '../../text/printable';
import { readCalculation, resultDifference, resultText, type Working } from './calculation';
import { type CitedText, type Fact, type Passage, readPassage } from './cited';
import { amountDifference, type Claimed, type Difference, differenceOf } from './compare';
import type { Worth } from './derive';
import { type Figure, isBare, isShare, same } from './figure';
import { labelsIn } from './labels';
import { notationOf } from './notation';
import { periodOf } from './periods';
import { isSmallCount, readFigures } from './read';
import { fold, isDuration } from './vocabulary';

export type { CitedText };
export type FigureCheck = { ok: true; working?: string } | { ok: false; reason: string };

/** In characters. A longer claim or calculation fails, and the rest of a longer text or context is not read. */
export const MAX_CLAIM = 4000;
export const MAX_CITED = 8000;

const LIMIT =
  /\b(?:max(?:imum)?|min(?:imum)?|caps?|capped|limit(?:s|ed)?|ceiling|floor|threshold|best|worst|within|could|may|might|can)\b/i;
const COMPARATIVE = /\b(?:than|below|above|short of)\b/i;
/** "3M" and "7B" are names as often as amounts. */
const NAMELIKE = /^\d+[A-Z]$/;

/** From the most telling to the least: how a figure of the source differs from the one claimed. */
const DIFFERENCES: Record<Exclude<Difference, 'value'>, string> = {
  year: 'is for another year',
  level: 'confuses a change with the level that it reached',
  sign: 'has the opposite sign or direction',
  comparison: 'changes the comparison (more than, less than, exactly)',
  currency: 'is in another currency',
  unit: 'is in another unit',
  scale: 'is on another scale',
};

/** Whether each figure of a claim stands in the cited text, or is what the calculation makes of figures that do. */
export function checkFigures(claim: string, cited: readonly CitedText[], calculation: string): FigureCheck {
  if (claim.length > MAX_CLAIM)
    return fail(`The claim is over ${MAX_CLAIM} characters, too long for its figures to be checked.`);
  const passages = cited.map((one) =>
    readPassage({ ...one, text: one.text.slice(0, MAX_CITED), context: one.context.slice(0, MAX_CITED) }),
  );
  const facts = passages.flatMap((passage) => passage.facts).flatMap(withParts);
  const text = fold(claim);
  const read = readFigures(text, notationOf(text, passages[0]?.notation));
  const figures = read.map((figure): Claimed => ({
    ...figure,
    period: periodOf(figure, read, text),
    isLimit: LIMIT.test(text),
  }));

  const { workings, fault } = readCalculation(calculation.slice(0, MAX_CLAIM), {
    facts,
    years: passages.flatMap(({ years }) => years),
    notations: passages.map(({ notation }) => notation),
  });
  const isComparative = COMPARATIVE.test(text);
  const states = (figure: Claimed, worths: Worth[]): Worth | undefined =>
    worths.find((worth) => !resultDifference(figure, worth, isComparative));
  const shown = workings.flatMap((working) => {
    const figure = figures.find((one) => states(one, working.results));
    const result = figure && states(figure, working.results);
    return result ? [{ ...working, line: `${working.expression} = ${resultText(result, figure)}` }] : [];
  });

  const counts = [cited.length, ...workings.map(({ results }) => results[0]?.uses.length)];
  const missing = figures.find(
    (figure) =>
      !stands(figure, facts) &&
      // On the way to a result that it states, a claim may state a part: "rose $1.1 million, or 35%".
      !shown.some(({ parts }) => states(figure, parts)) &&
      !isLabel(figure, passages) &&
      !(isBare(figure) && figure.form === 'words' && counts.includes(figure.value)) &&
      !isProse(figure, facts),
  );
  if (missing) return fail(whyNot(missing, facts, workings, fault, isComparative));

  const label = labelsIn(text).find(
    ({ numbers }) => !numbers.every((number) => passages.some(({ labelNumbers }) => labelNumbers.has(number))),
  );
  if (label) return fail(`"${label.text}" is not in the cited text, nor in its heading or the sentences around it.`);

  const contradiction =
    shown.length === 0
      ? workings.flatMap((working) => contradicted(figures, working, isComparative) ?? [])[0]
      : undefined;
  if (contradiction) return fail(contradiction);
  return shown.length > 0 ? { ok: true, working: shown.map(({ line }) => line).join('; ') } : { ok: true };
}

/** The figures of a memo's sentence that need a receipt: no years, dates or labels, and no "three reasons". */
export function figuresIn(text: string): { text: string; start: number; end: number }[] {
  const folded = fold(text);
  return readFigures(folded, notationOf(folded))
    .filter((figure) => !isSmallCount(figure))
    .map(({ start, end }) => ({ text: text.slice(start, end), start, end }));
}

function fail(reason: string): FigureCheck {
  return { ok: false, reason: oneLine(reason, 500) };
}

function withParts(fact: Fact): Fact[] {
  return [
    fact,
    ...(fact.parts ?? []).map((part) => ({ ...fact, ...part, readings: [{ value: part.value, unit: '' }] })),
  ];
}

function stands(figure: Claimed, facts: Fact[]): boolean {
  if (facts.some((fact) => !differenceOf(figure, fact))) return true;
  return figure.parts?.every((part) => stands({ ...figure, ...part, parts: undefined }, facts)) ?? false;
}

/** The context may give a name or a column's heading, and never an amount. */
function isLabel(figure: Claimed, passages: Passage[]): boolean {
  if (NAMELIKE.test(figure.text)) {
    const name = new RegExp(`(?<![\\p{L}\\d.,\\p{Sc}])${figure.text}(?![\\p{L}\\d])`, 'u');
    return passages.some(({ prose }) => name.test(prose));
  }
  if (!isDuration(figure.unit) && !isBare(figure)) return false;
  return passages.some(({ headings }) =>
    headings.some(({ value, unit }) => same(value, figure.value) && unit === figure.unit),
  );
}

/** "One risk" and "the two offers" are checked only against another count of the same things. */
function isProse(figure: Figure, facts: Fact[]): boolean {
  if (figure.form !== 'words' || figure.value > 2) return false;
  if (figure.value === 1 && figure.unit === 'year') return !facts.some(({ unit }) => isDuration(unit));
  return isBare(figure) && !(figure.counts && facts.some(({ counts }) => counts === figure.counts));
}

function whyNot(
  figure: Claimed,
  facts: Fact[],
  workings: Working[],
  fault: string | undefined,
  isComparative: boolean,
): string {
  const named = `"${figure.text}"`;
  const last = workings.at(-1);
  const result = last?.results[0];
  const differences = facts.map((fact) => ({ fact, difference: differenceOf(figure, fact) }));
  const [near] = Object.entries(DIFFERENCES).flatMap(([kind, words]) => {
    const fact = differences.find(({ difference }) => difference === kind)?.fact;
    return fact ? [`${named} ${words}: the source has ${describe(fact)}.`] : [];
  });
  if (last && result) {
    const found = last.results.map((worth) => resultDifference(figure, worth, isComparative));
    const words = Object.entries(DIFFERENCES).find(([kind]) => found.includes(kind as Difference))?.[1];
    if (words)
      return `${named} ${words}: ${last.expression} is ${resultText(result, figure)}${found.includes('sign') ? trendOf(result) : ''}.`;
    return near ?? `${named} is not in the cited text, and ${last.expression} is ${resultText(result, figure)}.`;
  }
  if (fault) return near ?? `${named} is not in the cited text, and the calculation ${fault}.`;
  return near ?? `${named} is not in the cited text, and no calculation derives it from figures that are.`;
}

function trendOf({ trend }: Worth): string {
  return trend ? `, and the later year's figure is the ${trend > 0 ? 'larger' : 'smaller'}` : '';
}

function describe({
  text,
  value,
  readings,
  bound,
  direction,
  negative,
  tone,
  level,
  period,
  columns,
  per,
}: Fact): string {
  const bounds = {
    over: 'more than',
    atLeast: 'at least',
    under: 'less than',
    atMost: 'at most',
    about: 'about',
    nearly: 'nearly',
  };
  const change = direction && !negative ? `a ${direction === 'up' ? 'rise' : 'fall'} of` : level ? 'a change to' : '';
  const scaled = readings.find((reading) => !reading.unit && !same(reading.value, value));
  return [
    change || (tone === 'loss' && !negative ? 'a loss of' : ''),
    bound && bounds[bound],
    `"${text}"`,
    per && `a ${per}`,
    columns.length > 0 && period && `for ${period}`,
    scaled && `(${scaled.value.toLocaleString('en-US')} in its caption's scale)`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * Every figure stands in the source, but one stands where the calculation's result belongs: it is the only figure of
 * the result's kind that is no operand, and the claim does not merely list some of the operands beside it.
 */
function contradicted(
  figures: Claimed[],
  { expression, results }: Working,
  isComparative: boolean,
): string | undefined {
  const [result] = results;
  if (!result) return undefined;
  const isOperand = (figure: Claimed): boolean =>
    results.some(({ uses }) =>
      uses.some(({ fact }) => fact.readings.some((reading) => !amountDifference(figure, reading))),
    );
  const alike = figures.filter((figure) => !isSmallCount(figure) && isShare(figure) === (result.kind !== 'amount'));
  const flipped = alike.find((figure) =>
    results.some((worth) => resultDifference(figure, worth, isComparative) === 'sign'),
  );
  const others = alike.filter((figure) => !isOperand(figure));
  const listed = alike.length - others.length;
  const figure = flipped ?? (others.length === 1 && listed !== 1 ? others[0] : undefined);
  return (
    figure &&
    `"${figure.text}" is contradicted by the claim's own calculation: ${expression} is ${resultText(result, figure)}.`
  );
}
