// The figures of a cited sentence or row, with all that its context says of them.
import { type Caption, captionOf, currenciesIn } from './caption';
import type { Figure } from './figure';
import { labelNumbersIn, labelsIn, yearsIn } from './labels';
import { ENGLISH, type Notation, notationOf } from './notation';
import { momentOf, orderOf, periodOf, soleYear } from './periods';
import { readFigures } from './read';
import { computedReadings, type Reading, readingsOf } from './readings';
import { type Cell, cellsOf, isHeaderRow, isSentence, partCells, yearlikeAmounts } from './rows';
import { fold } from './vocabulary';
import { directionIn, isInverted, toneOfLabel } from './wording';

export interface CitedText {
  /** One cited sentence or table row, in the source's own words. */
  text: string;
  /** Its document's name, headings, table caption and header, then neighbouring sentences: a line for each. */
  context: string;
  /** A row of a lookup's result, whose numbers have no unit. */
  computed?: boolean;
}

/** A figure of the source. */
export interface Fact extends Figure {
  readings: Reading[];
  /** The year of its column, or the one that its sentence gives it. */
  period?: number;
  /** For telling earlier from later: a year with its fraction, or 1 and 2 for "from" and "to". */
  moment?: number;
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
  /** Some date in it names a day. */
  hasDays: boolean;
  isRow: boolean;
  /** The context's lines that are no table rows. */
  prose: string;
  notation: Notation;
}

const CHANGE = /\b(?:change|variance|movement|veränderung|variation|variación)\b|增减|増減/i;
const NO_CAPTION: Caption = { currencies: [], percent: false, hasExceptions: false };

export function readPassage(cited: CitedText): Passage {
  const [given, context] = [fold(cited.computed ? withoutExponents(cited.text) : cited.text), fold(cited.context)];
  const whole = `${given}\n${context}`;
  const notation = cited.computed ? ENGLISH : notationOf(whole);
  const groupsByComma = notation.decimal === '.' && /\d,\d{3}/.test(whole);
  const text = partCells(given, groupsByComma);
  const lines = context.split(/\n| \/ /).map((line) => partCells(line, groupsByComma));
  const headers = lines.filter((line) => isHeaderRow(line, notation));
  const prose = lines.filter((line) => !line.includes('|')).join('\n');
  const cells = cellsOf(text, headers);
  const figures = [...readFigures(text, notation), ...yearlikeAmounts(text, cells, notation)];

  // A row may carry the table's caption as the header of its label: "(In millions): Sales | 2025: 48".
  const corner = cells.length > 1 && !cells[0]?.isValue ? (cells[0]?.header ?? '') : '';
  const above = lines.filter((line) => !line.includes('|') || headers.includes(line));
  const notes = [corner, ...above, ...(cells.length === 0 ? [text] : [])].join('\n');
  // A % over one column says nothing of the others, but a scale is usually written once.
  const wide = [
    corner,
    prose,
    ...headers.filter((row) =>
      row
        .split('|')
        .slice(1)
        .every((cell) => /%|percent/i.test(cell)),
    ),
  ];
  const isAmongShares = lines.some(
    (line) =>
      /\|/.test(line) &&
      cellsOf(line)
        .slice(1)
        .every(({ content }) => /%\)?$/.test(content)),
  );
  const caption = {
    ...captionOf(notes, notation),
    percent: captionOf(wide.join('\n'), notation).percent || isAmongShares,
  };
  const currencies =
    [currenciesIn(text), caption.currencies, currenciesIn(context)].find(({ length }) => length > 0) ?? [];

  const facts = cited.computed
    ? computedFacts(figures, cells, whole)
    : factsOf(figures, { text, cells, caption, currencies, notation });
  const periods = context.match(/\S+[ -]\w+(?= end(?:ed|ing))/gi) ?? [];
  const headings = [...headers.filter((line) => !line.includes(': ')), ...periods];
  return {
    facts: facts.flatMap(withParts),
    headings: headings.flatMap((line) => readFigures(line, notation)),
    labelNumbers: new Set([...labelNumbersIn(whole), ...facts.map(({ value }) => value)]),
    years: yearsIn(whole),
    hasDays: labelsIn(whole).some(({ day }) => day !== undefined),
    isRow: cells.length > 1,
    prose,
    notation,
  };
}

interface Surroundings {
  text: string;
  cells: Cell[];
  caption: Caption;
  currencies: readonly string[];
  notation: Notation;
}

function factsOf(figures: Figure[], { text, cells, caption, currencies, notation }: Surroundings): Fact[] {
  const label = (cells.find(({ isValue }) => !isValue) ?? (cells.length > 1 ? cells[0] : undefined))?.content ?? '';
  const columns = cells.flatMap(({ header }) => soleYear(header) ?? []);
  // A row of a plain text file may have only spaces between its cells.
  const isLine = cells.length === 1 && !isSentence(text) && figures.length > 1;
  const [labels, ofLine] = [labelsIn(text), isLine ? captionOf(text, notation) : NO_CAPTION];
  return figures.map((figure): Fact => {
    const cell = cellOf(figure, cells);
    if (!cell) {
      const place = {
        isProse: !isLine,
        names: isLine ? text : '',
        own: { ...ofLine, currencies: [], percent: false },
        caption,
        currencies,
      };
      const period = periodOf(figure, figures.length, text, labels);
      const moment = period ?? orderOf(figure, text);
      return { ...figure, readings: readingsOf(figure, place), period, moment, columns: [], inverted: false };
    }
    const names = `${label}; ${cell.header}`;
    const own = captionOf(`${cell.header}\n${label}`, notation);
    return {
      ...figure,
      readings: readingsOf(figure, { isProse: false, names, own, caption, currencies }),
      period: soleYear(cell.header) ?? soleYear(label),
      moment: momentOf(cell.header) ?? momentOf(label),
      columns,
      direction: directionIn(names) ?? (CHANGE.test(names) ? 'up' : figure.direction),
      tone: toneOfLabel(names),
      inverted: isInverted(names),
    };
  });
}

/** A model names a lookup's columns, so a name gives no figure and no sign. It may give a scale, as `sales_millions`. */
function computedFacts(figures: Figure[], cells: Cell[], whole: string): Fact[] {
  const { power } = captionOf(
    whole
      .replace(/_(thousands?|millions?|billions?|mio|000)(?![a-z\d])/gi, ' ($1) ')
      .replace(/_([km]|bn)\b/gi, ' $$$1 '),
  );
  const isName = ({ start }: Figure): boolean =>
    cells.some((cell) => cell.header !== '' && cell.start <= start && start < cell.start + cell.header.length);
  return figures
    .filter((figure) => !isName(figure))
    .map((figure) => ({
      ...figure,
      readings: computedReadings(figure, power),
      direction: undefined,
      tone: undefined,
      columns: [],
      inverted: false,
    }));
}

function cellOf({ start, end }: Figure, cells: Cell[]): Cell | undefined {
  return cells.find((cell) => cell.isValue && cell.end - cell.content.length - 2 <= start && end <= cell.end);
}

function withParts(fact: Fact): Fact[] {
  return [
    fact,
    ...(fact.parts ?? []).map((part) => ({ ...fact, ...part, readings: [{ value: part.value, unit: '' }] })),
  ];
}

function withoutExponents(text: string): string {
  const inFull = { useGrouping: false, maximumSignificantDigits: 15 };
  return text.replace(/\b\d(?:\.\d+)?e[-+]?\d{1,2}\b/gi, (number) => Number(number).toLocaleString('en-US', inFull));
}
