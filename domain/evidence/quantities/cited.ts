// The figures of a cited sentence or row, each with what it is worth under its caption and header.
import { type Caption, captionOf, currenciesIn } from './caption';
import { type Figure, isBare } from './figure';
import { labelNumbersIn, labelsIn, yearsIn } from './labels';
import { type Notation, notationOf } from './notation';
import { periodOf } from './periods';
import { readFigures } from './read';
import { fold } from './vocabulary';
import { directionIn, isInverted, toneOf } from './wording';

export interface CitedText {
  /** One cited sentence or table row, in the source's own words. */
  text: string;
  /** Its document's name, headings, table caption and header, then neighbouring sentences: a line for each. */
  context: string;
  /** A row of a lookup's result, whose numbers have no unit. */
  computed?: boolean;
}

/** One thing that a figure may mean. */
export interface Reading {
  value: number;
  unit: string;
  /** Empty when any currency may be meant, and undefined when it is not money. */
  currencies?: readonly string[];
  /** It states a currency, or its own label does. */
  isMoney?: boolean;
  /** As the table prints it, before the caption's scale. Only a figure with no scale may repeat this. */
  unscaled?: boolean;
}

/** A figure of the source. */
export interface Fact extends Figure {
  readings: Reading[];
  /** The year of its column, or the one that its sentence gives it. */
  period?: number;
  /** The years of its row's columns. */
  columns: number[];
  /** Its label says that a negative figure is the gain, as in "Expense (income)". */
  inverted: boolean;
}

export interface Passage {
  facts: Fact[];
  /** Figures of the header, such as "12 months", which name a column. */
  headings: Figure[];
  labelNumbers: Set<number>;
  years: number[];
  /** The context's lines that are no table rows. */
  prose: string;
  notation: Notation;
}

interface Cell {
  start: number;
  end: number;
  header: string;
  /** Without the `header: ` that a row may carry. */
  content: string;
}

const IS_AMOUNT = /^[^\p{L}]*(?:\p{L}{1,3} ?)?[^\p{L}]*\d[^\p{L}]*(?:\p{L}{1,9}\.?[ )]*){0,2}[€%]?$/u;
const IS_EMPTY = /^[$€£ ]*(?:[-–—]+|n\/?[am]|nil)[ %]*$/i;
const PER_SHARE = /per (?:\w+ ){0,3}(?:share|unit|ads)|\beps\b|\bprice\b|je aktie|par action|por acción|每股|株当たり/i;
const COUNT =
  /\b(?:number|no\.|count|employees|headcount|staff|shares|units|stores|mitarbeiter|anzahl|effectif|empleados)\b/i;
const RATE = /\b(?:rates?|margins?|share|ratio|growth|yield|return|volatility|churn|retention)\b/i;
const CHANGE = /\b(?:change|variance|movement|veränderung|variation|variación)\b|增减|増減/i;

export function readPassage(cited: CitedText): Passage {
  const [text, context] = [fold(cited.computed ? withoutExponents(cited.text) : cited.text), fold(cited.context)];
  const around = notationOf(`${text}\n${context}`);
  const notation = cited.computed ? { ...around, decimal: '.' as const } : around;
  const lines = context.split(/\n| \/ /);
  const headers = lines.filter((line) => line.includes('|') && !holdsAmounts(line, notation));
  const prose = lines.filter((line) => !line.includes('|')).join('\n');
  // A unit in one column's header says nothing of the other columns, but a scale is usually written once.
  const caption = captionOf(lines.filter((line) => !line.includes('|') || headers.includes(line)).join('\n'), notation);
  const nearby = [currenciesIn(text), caption.currencies, currenciesIn(context)].find(({ length }) => length > 0);

  const cells = cellsOf(text, headers);
  const label = cells.filter(({ content }) => !isValue(content)).map(({ content }) => content)[0] ?? '';
  const columns = cells.flatMap(({ header }) => soleYear(header) ?? []);
  const figures = [...readFigures(text, notation), ...yearlikeAmounts(text, cells, notation)];
  const facts = figures.map((figure): Fact => {
    const cell = cells.find(
      ({ start, end, content }) => start <= figure.start && figure.end <= end && isValue(content),
    );
    const place = { cell, label: cell || !isSentence(text) ? label : '', caption, currencies: nearby ?? [], text };
    const readings = cited.computed ? computedReadings(figure, caption) : readingsOf(figure, place, notation);
    if (!cell) return { ...figure, readings, period: periodOf(figure, figures, text), columns: [], inverted: false };
    // A lookup's columns are named by a model.
    const names = cited.computed ? '' : `${label}; ${cell.header}`;
    const direction = directionIn(names) ?? (CHANGE.test(names) ? 'up' : figure.direction);
    const period = soleYear(cell.header) ?? soleYear(label);
    return { ...figure, readings, period, columns, direction, tone: toneOf(names), inverted: isInverted(names) };
  });

  const whole = `${text}\n${context}`;
  const labelNumbers = new Set([...labelNumbersIn(whole), ...facts.map(({ value }) => value)]);
  const periods = context.match(/\S+[ -]\w+(?= end(?:ed|ing))/gi) ?? [];
  const headings = [...headers.filter((line) => !line.includes(': ')), ...periods].flatMap((line) =>
    readFigures(line, notation),
  );
  return { facts, headings, labelNumbers, years: yearsIn(whole), prose, notation };
}

interface Place {
  /** Undefined for a figure in running text. */
  cell: Cell | undefined;
  label: string;
  caption: Caption;
  /** Those that the row, or failing that its surroundings, name. */
  currencies: readonly string[];
  text: string;
}

function readingsOf(figure: Figure, { cell, label, caption, currencies, text }: Place, notation: Notation): Reading[] {
  const { value, unit, power, counts } = figure;
  if (unit || counts || figure.form !== 'digits') {
    const isMoney = figure.currencies.length > 0;
    return [{ value, unit, isMoney, currencies: isMoney || (power > 0 && !counts) ? figure.currencies : undefined }];
  }
  const names = `${label}; ${cell?.header ?? ''}`;
  const own = captionOf(`${cell?.header ?? ''}\n${cell ? label : text}`, notation);
  const stated = [figure.currencies, cell ? own.currencies : []].find(({ length }) => length > 0);
  const isRow = cell !== undefined || !isSentence(text);
  const isCount = COUNT.test(names) && !stated;
  // A caption may say which dollar is meant.
  const narrowed = stated?.filter((code) => caption.currencies.includes(code));
  const money = {
    unit: '',
    isMoney: stated !== undefined,
    currencies: narrowed?.length ? narrowed : (stated ?? currencies),
  };
  if (power > 0) return [{ ...money, value }];

  if (isBare(figure) && cell && own.unit && !own.percent) return [{ value: value * own.unit[1], unit: own.unit[0] }];
  const mayBePercent =
    isBare(figure) && isRow && (own.percent || caption.percent || text.includes('%') || RATE.test(names));
  const shares = mayBePercent ? [value, ...(value <= 1 && RATE.test(names) && !own.percent ? [value * 100] : [])] : [];
  const percents = shares.map((share): Reading => ({ value: share, unit: '%' }));
  const unscaled: Reading = { value, unit: '', unscaled: true };
  if (own.percent && isBare(figure) && cell && own.power === undefined) return [...percents, unscaled];

  const scale = own.power ?? (/\bshares\b/i.test(names) && !stated ? caption.sharesPower : undefined) ?? caption.power;
  if (!scale || (PER_SHARE.test(names) && !isCount && own.power === undefined))
    return [{ ...money, value }, ...percents];
  // A caption's scale is not sure to reach a sentence, a count, or dollars and cents.
  const isExempt = isRow ? figure.step === 0.01 && value < 1000 && own.power === undefined && stated : stated;
  const exempt: Reading[] = isExempt ? [{ ...money, value }] : [];
  return [{ ...money, value: value * 10 ** scale }, ...exempt, unscaled, ...percents];
}

/** A query may give a ratio or a percentage, and money in the units of the table that it read. */
function computedReadings({ value, unit, currencies }: Figure, caption: Caption): Reading[] {
  if (unit || currencies.length > 0) return [{ value, unit, currencies: unit ? undefined : currencies }];
  return [
    { value, unit: '', currencies: [] },
    ...(caption.power ? [{ value: value * 10 ** caption.power, unit: '', currencies: [] }] : []),
    { value, unit: '%' },
    { value: value * 100, unit: '%' },
  ];
}

/** A row carries its headers (`2025: 48`), or takes them from a header row with as many columns. */
function cellsOf(text: string, headerRows: string[]): Cell[] {
  const pieces = [...text.matchAll(/[^|]+/g)].filter(([piece]) => piece.trim());
  const cells = pieces.map(({ 0: piece, index: start }): Cell => {
    const colon = piece.lastIndexOf(': ');
    const [header, content] = colon < 0 ? ['', piece] : [piece.slice(0, colon), piece.slice(colon + 2)];
    return { start, end: start + piece.length, header: header.trim(), content: content.trim() };
  });
  if (cells.length === 1 && !cells[0]?.header && isSentence(text)) return [];
  const values = cells.filter(({ content }, index) => index > 0 || isValue(content));
  for (const row of headerRows) {
    const headers = row.split('|').filter((header) => header.trim());
    if (headers.length !== values.length && headers.length !== values.length + 1) continue;
    // A header's first cell is over the labels, unless it names a year.
    if (headers.length > values.length && soleYear(headers[0] ?? '') !== undefined) continue;
    values.forEach((cell, index) => (cell.header = `${cell.header} ${headers.at(index - values.length)}`.trim()));
  }
  return cells;
}

/** In a spreadsheet, an amount of 1950 has no comma to tell it from a year. */
function yearlikeAmounts(text: string, cells: Cell[], notation: Notation): Figure[] {
  return labelsIn(text).flatMap(({ text: digits, start, end }) => {
    if (!/^\d{4}$/.test(digits)) return [];
    const [figure] = readFigures(`1${digits.slice(1).padStart(4, '0')}${text.slice(end, end + 30)}`, notation);
    const cell = cells.find((one) => one.start <= start && end <= one.end && one.content.replace(/^-/, '') === digits);
    if (!figure || !(figure.counts || figure.unit || (cell && cell.start > 0))) return [];
    return [{ ...figure, value: Number(digits), text: digits, start, end, negative: cell?.content[0] === '-' }];
  });
}

function holdsAmounts(row: string, notation: Notation): boolean {
  return row.split('|').some((cell) => {
    const content = cell.slice(cell.lastIndexOf(': ') + 1).trim();
    const amounts = isValue(content) ? readFigures(content.replace(/(?:19|20)\d\d(?= )/, ''), notation) : [];
    return amounts.some(
      ({ value, unit }) => (value > 0 || !content.includes('000')) && !/year|month|week|day/.test(unit),
    );
  });
}

function isValue(content: string): boolean {
  return content.length <= 40 && (IS_AMOUNT.test(content) || IS_EMPTY.test(content));
}

function isSentence(text: string): boolean {
  return /[.!?。;]["'”)]?$/.test(text.trim()) || (text.match(/\p{L}+/gu)?.length ?? 0) > 12;
}

function soleYear(text: string): number | undefined {
  const years = yearsIn(text);
  return years.length === 1 && !/\d{4}[-–/]\d\d(?![-/]?\d)/.test(text) ? years[0] : undefined;
}

function withoutExponents(text: string): string {
  const inFull = { useGrouping: false, maximumSignificantDigits: 15 };
  return text.replace(/\b\d(?:\.\d+)?e[-+]?\d{1,2}\b/gi, (number) => Number(number).toLocaleString('en-US', inFull));
}
