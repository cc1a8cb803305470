// What the words around a quantity say of it: a comparison, a direction, a gain or a loss.
import type { Bound, Direction, Tone } from './figure';
import { END, Glossary, START } from './vocabulary';

const NOT = "(?:not?|never|cannot|n't|nicht|pas) (?:(?:be|to|fall|go|drop|rise) )?";
const MORE =
  '(?:more|greater|higher|larger|longer) than|over|above|exceed(?:s|ed|ing)?|in excess of|mehr als|über|plus de|más de';
const LESS = '(?:less|fewer|lower|smaller|shorter) than|under|below|weniger als|unter|moins de|menos de';
const BOUNDS = new Glossary<Bound>([
  [
    `${NOT}(?:${MORE})|at most|up to|as (?:much|many|high) as|≤|<=|=<|höchstens|bis zu|au plus|jusqu'à|hasta|最多|最大|不超过`,
    'atMost',
  ],
  [`${NOT}(?:${LESS})|at least|≥|>=|mindestens|au moins|al menos|至少|少なくとも|不低于`, 'atLeast'],
  ['nearly|almost|just (?:under|below)|knapp|fast|presque|près de|casi|将近|近', 'nearly'],
  [`${MORE}|upwards of|(?<![-=])>|超过|超過`, 'over'],
  [`${LESS}|<|不到|不足|低于`, 'under'],
  [
    String.raw`about|around|roughly|approximately|approx\.?|some|close to|circa|ca\.|~|≈|rund|etwa|environ|unos|aproximadamente|alrededor de|cerca de|大?[约約]|およそ`,
    'about',
  ],
]);
const BOUNDS_AFTER = new Glossary<Bound>([
  [String.raw`or (?:more|higher|above|greater)|\+(?! ?[\d($])|以上`, 'atLeast'],
  ['or (?:less|fewer|lower|below)|at most|以下|以内', 'atMost'],
  ['未満', 'under'],
  ['超', 'over'],
  ['or so|左右|程度|前後', 'about'],
]);

const DIRECTIONS = new Glossary<Direction>([
  [
    'f[ae]ll(?:s|en|ing)?|declin(?:e[ds]?|ing)|decreas(?:e[ds]?|ing)|drop(?:s|ped|ping)?|down|shr[aiu]nks?|contracted|contraction',
    'down',
  ],
  ['reduc(?:e[ds]?|ing|tions?)|cuts?|slipped|slid|dipped|plunged|slumped|tumbled|narrowed|lowered', 'down'],
  [
    'sank(?:en)?|gesunken|fiel(?:en)?|rückgang|baissé?e?|diminué|diminution|reculé?|chuté|cay(?:ó|eron)|caída|baj(?:ó|aron)|disminu(?:yó|yeron|ción)|descenso',
    'down',
  ],
  ['下降|减少|下跌|下滑|降低|減少|低下|減', 'down'],
  [
    'r[io]se[ns]?|rising|gr[eo]w(?:s|n|th|ing)?|increas(?:e[ds]?|ing)|up|climbed|jump(?:ed)?|surged?|soared|expanded|widened|raised?',
    'up',
  ],
  [
    'stieg(?:en)?|gestiegen|wuchs(?:en)?|anstieg|wachstum|hausse|augment(?:é|ation)|progressé|croissance|aument(?:ó|o|aron)|creci(?:ó|eron|miento)|subi(?:ó|eron)',
    'up',
  ],
  ['增长|增加|上升|上涨|増加|上昇|成長|増', 'up'],
]);
const COMPARATIVES = new Glossary<Direction>([
  ['lower|less|fewer|smaller|cheaper|below|short|weniger|niedriger|de moins|menos', 'down'],
  ['higher|more|larger|greater|dearer|above|mehr|höher|de plus|más', 'up'],
]);
const TONES = new Glossary<Tone>([
  ['income tax(?:es)?|costs? of (?:sales|revenues?)', 'outflow'],
  [
    String.raw`loss(?:es)?(?! of (?:an? |the |its )?(?!about|around|roughly|nearly|almost|over|more|less|up|at|just|only|approx|eur|usd|gbp|us\$)[a-z])|lost|los(?:es?|ing)(?= *$)|deficit|shortfall|in the red`,
    'loss',
  ],
  [String.raw`\p{L}{0,20}(?:verluste?|fehlbetrag)|pertes?|déficit|pérdidas?|亏损|虧損|損失|赤字`, 'loss'],
  [
    'profits?|income|earnings|earned|gains?|surplus|ebitda?|results?|margins?|cash flows?|provided|generated|inflows?|benefit',
    'gain',
  ],
  [
    String.raw`\p{L}{0,20}(?:gewinne?|überschuss|ergebnis)|bénéfices?|résultat|beneficios?|ganancias?|resultado|利润|盈利|利益|黒字`,
    'gain',
  ],
  [
    'costs?|expenses?|expenditures?|spen[dt](?:s|ing)?|pa(?:id|ys?|yments?)|purchas(?:e[ds]?|ing)|repurchase[ds]?|bought|buybacks?|capex',
    'outflow',
  ],
  [
    'charges?|charged|impairments?|depreciation|amorti[sz]ation|dividends?|used|outflows?|burn(?:ed|t|s)?|invest(?:ed|ments?)|additions',
    'outflow',
  ],
  [
    'tax(?:es|ation)?|allowances?|provisions?|repa(?:id|yments?)|refunds?|write-?(?:offs?|downs?)|wrote (?:off|down)|owe[ds]?|liabilit(?:y|ies)|accrued|deductions?',
    'outflow',
  ],
  [
    String.raw`\p{L}{0,20}(?:kosten|aufwand|aufwendungen)|coûts?|dépenses|gastos|costes?|费用|成本|費用|支出`,
    'outflow',
  ],
]);

const word = (pattern: string, flags = 'giu'): RegExp => new RegExp(`${START}(${pattern})${END}`, flags);
const BOUND_BEFORE = new RegExp(`(?:${START}|(?=[^a-z]))(${BOUNDS.pattern}) *$`, 'iu');
const BOUND_AFTER = new RegExp(`^ ?(${BOUNDS_AFTER.pattern})${END}`, 'iu');
const [ANY_DIRECTION, ANY_TONE] = [word(DIRECTIONS.pattern), word(TONES.pattern)];
const KIND =
  '(?:(?:net|operating|annual|pre-tax|gross|adjusted|total|yearly|year-o[nv]e?r?-year|revenue|sales|price) ){0,2}';
const DIRECTION_AFTER = new RegExp(
  `^[ の]?${KIND}(?:(${COMPARATIVES.pattern})|(${DIRECTIONS.pattern}))${END}(?! (?:from|to|by) | ?\\d|-)`,
  'iu',
);
const COMPARATIVE_BY = new RegExp(`${START}(${COMPARATIVES.pattern})${END}[^,;]* by $`, 'iu');
const TONE_AFTER = new RegExp(`^[ の]?(?:of |in )?${KIND}(${TONES.pattern})${END}`, 'iu');
const NOUNS = /^(?:growth|increase|decrease|decline|drop|fall|rise|reduction|rückgang|anstieg|wachstum)$/i;

/** `lead` is what stands before the quantity; the one returned has lost the comparison's words. */
export function boundOf(lead: string, rest: string): { bound?: Bound; lead: string } {
  const before = BOUND_BEFORE.exec(lead);
  const bound = before ? BOUNDS.meaningOf(before[1] ?? '') : BOUNDS_AFTER.meaningOf(BOUND_AFTER.exec(rest)?.[1] ?? '');
  return { bound, lead: before ? lead.slice(0, before.index) : lead };
}

/** `lead` runs from the start of the sentence. A direction belongs to a change, and not to where it began or ended. */
export function changeOf(lead: string, rest: string): { direction?: Direction; level: boolean } {
  const last = [...withoutAlternatives(lead).matchAll(ANY_DIRECTION)].at(-1);
  const since = last ? withoutAlternatives(lead).slice(last.index + last[0].length) : '';
  if (
    /(?:\b(?:to|from|auf|von|a|desde)| à) $|[至到]$/i.test(lead) &&
    !/\b(?:amounted|came|equal) to $|\ba $/.test(lead)
  ) {
    return { level: last !== undefined && /^[^,;]{0,40}(?:, to )?$/.test(since) && !/growth|rate|change/i.test(lead) };
  }
  const [, comparative, following] = DIRECTION_AFTER.exec(rest) ?? [];
  const compared = COMPARATIVES.meaningOf(comparative ?? COMPARATIVE_BY.exec(lead)?.[1] ?? '');
  const named = DIRECTIONS.meaningOf(following ?? '');
  if (named ?? compared) return { direction: named ?? compared, level: false };

  const adjoins =
    /^(?: ?(?:\w+ly|of|rate|was|is|were|an?|another|further|only|just|de|du|del|un|von|了|为|率|[:=]))* ?$/i.test(
      since,
    ) ||
    /\b(?:by|um) (?:an? |only |just |another |further )*$/i.test(since) ||
    (NOUNS.test(last?.[0] ?? '') && /^ (?:in|of|for) [^,;]{1,60} (?:was|is|of|to) $/i.test(since));
  return { direction: last && adjoins ? DIRECTIONS.meaningOf(last[0]) : undefined, level: false };
}

/** The direction that a label or a clause names, if it names only one. */
export function directionIn(text: string): Direction | undefined {
  const found = [...withoutAlternatives(text).matchAll(ANY_DIRECTION)].map(([match]) => DIRECTIONS.meaningOf(match));
  return new Set(found).size === 1 ? found[0] : undefined;
}

export function toneOf(lead: string, rest = ''): Tone | undefined {
  const after = TONES.meaningOf(TONE_AFTER.exec(rest)?.[1] ?? '');
  const tones = tonesIn(lead);
  return after ?? tones.findLast((tone) => tone !== 'outflow') ?? tones.at(-1);
}

/** A label names its subject first: "Losses recognised in other income". */
export function toneOfLabel(label: string): Tone | undefined {
  const tones = tonesIn(label);
  return tones.find((tone) => tone !== 'outflow') ?? tones[0];
}

function tonesIn(text: string): (Tone | undefined)[] {
  return [...withoutAlternatives(text).matchAll(ANY_TONE)].map(([match]) => TONES.meaningOf(match));
}

/** "Expense (income)" says that a figure in parentheses is income. */
export function isInverted(label: string): boolean {
  return /\((?:income|gains?|benefit|credits?|profit|recover(?:y|ies)|increase)\)/i.test(label);
}

/** "Income (loss)" and "increase/decrease" name the sign of a positive figure first. */
function withoutAlternatives(text: string): string {
  return text.replace(
    /\([\p{L} ]{1,20}\)|(?<=\p{L}) ?\/ ?\p{L}+|(?<=profit|income|gain|increase) (?:or|and) (?:loss|decrease)/giu,
    '',
  );
}
