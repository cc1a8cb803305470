// What a figure of the source is worth, under its caption, header and label.
import type { Caption } from './caption';
import { type Figure, isBare } from './figure';

/** One thing that a figure may mean. */
export interface Reading {
  value: number;
  unit: string;
  /** Empty when any currency may be meant, and undefined when it is not money. */
  currencies?: readonly string[];
  /** It states a currency, or its own label does. */
  isMoney?: boolean;
  /** As the table prints it, before the caption's scale. Only a figure with no scale or currency may repeat this. */
  unscaled?: boolean;
  /** Where it is unsure whether the caption's scale reaches the figure: whether it does in this reading. */
  isScaled?: boolean;
}

export interface Place {
  /** In running text, or in a table's row. */
  isProse: boolean;
  /** The row's label and the column's header. */
  names: string;
  /** What those say of scale and unit. */
  own: Caption;
  /** What the table's caption says. */
  caption: Caption;
  /** Those that the row, or failing that its surroundings, name. */
  currencies: readonly string[];
}

const PER_SHARE = /per (?:\w+ ){0,3}(?:share|unit|ads)|\beps\b|je aktie|par action|por acción|每股|株当たり/i;
const PRICE = /\b(?:price|per|average \w+ value|arpu)\b/i;
const PEOPLE =
  /\b(?:employees|headcount|ftes?|mitarbeiter|effectif|empleados)\b(?! ?(?:cost|expense|benefit|comp))|员工|従業員/i;
const COUNT = /\b(?:number|no\.|count|shares|units|options|stores|customers|anzahl|nombre|número)\b/i;
const RATE =
  /\b(?:rates?|margins?|(?<!per )share(?![- ](?:based|capital|price|option|premium))|ratio|growth|yield|return|volatility|churn|retention)\b/i;
const MONEY =
  /\b(?:costs?|expenses?|revenues?|sales|income|pa(?:id|yments?|yable)|receivables?|(?:re)?purchases?|proceeds|issu\w+|due|from|to)\b/i;

export function readingsOf(figure: Figure, place: Place): Reading[] {
  const { value, unit, power, counts } = figure;
  const { isProse, names, own, caption } = place;
  const isCounted = counts !== undefined && figure.currencies.length === 0;
  if (unit || isCounted || figure.form !== 'digits') {
    const isMoney = figure.currencies.length > 0;
    return [{ value, unit, isMoney, currencies: isMoney || (power > 0 && !counts) ? figure.currencies : undefined }];
  }
  const stated = [figure.currencies, own.currencies].find(({ length }) => length > 0);
  // A caption may say which dollar is meant.
  const narrowed = stated?.filter((code) => caption.currencies.includes(code));
  const currencies = narrowed?.length ? narrowed : (stated ?? place.currencies);
  const plain: Reading = { value, unit: '', isMoney: stated !== undefined, currencies };
  if (power > 0) return [plain];
  if (isBare(figure) && own.unit && !own.percent) return [{ value: value * own.unit[1], unit: own.unit[0] }];

  const unscaled: Reading = { value, unit: '', unscaled: true };
  const percents = isBare(figure) && !isProse ? percentsOf(value, place) : [];
  if (own.percent && isBare(figure) && own.power === undefined && !stated) return [...percents, unscaled];

  const isCount = !stated && (PEOPLE.test(names) || COUNT.test(names)) && !MONEY.test(names);
  const scale = own.power ?? (isCount ? caption.sharesPower : undefined) ?? caption.power;
  const hasCents = figure.step === 0.01 && value < 1000;
  const isPerShare = PER_SHARE.test(names) || (hasCents && stated !== undefined && caption.hasExceptions);
  const isApart = own.power === undefined && ((isPerShare && !isCount) || (isCount && PEOPLE.test(names)));
  if (!scale || isApart) return [isCount ? { value, unit: '' } : plain, ...percents];

  const scaled = { ...plain, value: value * 10 ** scale };
  // A caption's scale is not sure to reach a sentence, a count, a price, or dollars and cents.
  const mayBeCents = hasCents && (stated !== undefined || caption.hasExceptions);
  const isUnsure = isProse ? stated !== undefined : isCount || PRICE.test(names) || mayBeCents;
  if (!isUnsure || own.power !== undefined) return [scaled, unscaled, ...percents];
  return [{ ...scaled, isScaled: true }, { ...(isCount ? { value, unit: '' } : plain), isScaled: false }, ...percents];
}

/** A table leaves out the % sign where its caption, header or label implies it. A spreadsheet may hold 31% as 0.31. */
function percentsOf(value: number, { names, own, caption, currencies }: Place): Reading[] {
  const isRate = RATE.test(names) && value <= 1000 && (value <= 100 || caption.power === undefined);
  const isTableOfShares = caption.percent && caption.power === undefined && currencies.length === 0 && value <= 1000;
  if (own.percent) return [{ value, unit: '%' }];
  const shares = [...(isRate || isTableOfShares ? [value] : []), ...(isRate && value <= 1 ? [value * 100] : [])];
  return shares.map((share) => ({ value: share, unit: '%' }));
}

/** A query may give a ratio or a percentage, and money in the units of the table that it read. */
export function computedReadings({ value, unit, currencies }: Figure, power: number | undefined): Reading[] {
  if (unit || currencies.length > 0) return [{ value, unit, currencies: unit ? undefined : currencies }];
  return [
    { value, unit: '', currencies: [] },
    ...(power ? [{ value: value * 10 ** power, unit: '', currencies: [] }] : []),
    { value, unit: '%' },
    { value: value * 100, unit: '%' },
  ];
}
