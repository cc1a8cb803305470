import { spelledAs } from './shape';

/** Under these keys, at any depth, a `#` that touches the next word is text. */
export const PROSE_KEYS = ['question', 'options', 'constraints', 'background', 'success_criteria'];
/** Under these, only a `#` before a digit is, as in "Report #2". */
const NAME_KEYS = ['client', 'sources', 'name', 'instructions', 'system_prompt', 'ranker_prompt', 'chairman_prompt'];
const LIST_KEYS = ['options', 'constraints', 'success_criteria', 'sources'];

/**
 * Punctuation that is text gets past the YAML parser as a Unicode noncharacter, and `unmask` restores it. So a mask
 * inside quoted text or a block scalar changes nothing.
 */
const MARKS = '#:,';
const FIRST_MASK = 0xfdd0;
const mask = (mark: string): string => String.fromCharCode(FIRST_MASK + MARKS.indexOf(mark));

export function unmask(text: string): string {
  return text.replace(/[\ufdd0-\ufdd2]/g, (masked) => MARKS.charAt(masked.charCodeAt(0) - FIRST_MASK));
}

/** A line's indentation and dashes, its key if it has one, and its value. */
const LINE = /^( *(?:- +)*)(?:("[^"]*"|'[^']*'|[^\s#"'[{](?:(?!\s#).)*?):(?:[ \t]+|$))?(.*)$/s;
const AMOUNT = /\p{Sc}\d{1,3}(?:,\d{3})+\b/gu;

/** Spaces in place of the tabs that indent a line. A tab after spaces is left, since it may be text in a block. */
export function expandTabs(text: string, width: number): string {
  return text.replace(/^\t+$/gm, '').replace(/^\t+/gm, (tabs) => ' '.repeat(tabs.length * width));
}

/** Masks the `#` of "vendor #2" and the comma of "$10,000", and with `colons` the colon of "Northwind: buy?". */
export function maskPunctuation(text: string, { colons }: { colons: boolean }): string {
  let section: { key: string; column: number } | undefined;
  const maskLine = (line: string): string => {
    if (/^\s*(#|$)/.test(line)) return line;
    const [, lead = '', typedKey, value = ''] = LINE.exec(line) ?? [];
    if (section && lead.length <= section.column) section = undefined;
    const key = section ? undefined : spelledAs(typedKey?.replace(/["']/g, '') ?? '', [...PROSE_KEYS, ...NAME_KEYS]);
    if (key) section = { key, column: lead.length };
    if (!section || (key && LIST_KEYS.includes(key) && value.startsWith('#'))) return line;

    const continues = typedKey === undefined && !lead.includes('-');
    const masked = maskValue(value, PROSE_KEYS.includes(section.key), continues, colons);
    return line.slice(0, line.length - value.length) + masked;
  };
  return text.split('\n').map(maskLine).join('\n');
}

function maskValue(value: string, prose: boolean, continues: boolean, colons: boolean): string {
  if (/^(["'|>]|#(?!\d))/.test(value)) return value;
  const bracketed = /^[[{]/.test(value);
  const masked = value.replace(AMOUNT, (amount) => amount.replace(/,/g, mask));
  const hashes = masked.replace(prose ? /#(?=[^\s#])/g : /#(?=\d)/g, (hash, at: number) => {
    // Within brackets, a `#` after the end of an entry or of the whole list starts a comment.
    const afterEntry = /["'\]}]\s+#.$|[,[{]\s+#\D$/.test(value.slice(Math.max(0, at - 80), at + 2));
    return (bracketed || continues) && afterEntry ? hash : mask(hash);
  });
  // A line that ends in "," or "}" belongs to a { } mapping, whose colons are YAML's.
  return colons && !bracketed && !/[,}]\s*$/.test(value) ? hashes.replace(/:(?=\s|$)/g, mask) : hashes;
}
