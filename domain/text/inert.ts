import { oneLine } from './printable';

/** The two joiners stay, since Persian, Indic scripts and emoji need them. */
const INVISIBLE = /(?![\p{Join_Control}])[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const GAP = String.raw`[\s\p{M}\p{Join_Control}\u2800\ufffd*_\\]*`;
const DIGITS = String.raw`((?:\p{N}${GAP}){1,12})`;
/** Any bracket but a round one, any one letter and any digits, so that look-alikes are caught too. */
const ID = new RegExp(
  String.raw`(?![(（])[\p{Ps}⎡⎢⎣]${GAP}([\p{L}\p{So}])${GAP}${DIGITS}[.．․。｡﹒٫۔܂ꓸ]${GAP}${DIGITS}[\p{Pe}⎤⎥⎦]?`,
  'gu',
);
/** What could open or close a tag, or pass for a chat template's own token. */
const TAG = /[<＜﹤〈⟨˂ᐸ](?=[\p{Join_Control}]*[A-Za-z!?]|[\s\p{Join_Control}]*(?:[/／∕|｜]|source))/giu;

/** A document's words on one line, in a form that cannot pass for a sentence's ID or for a tag. */
export function inert(text: string): string {
  const digits = (found: string): string => found.replace(/\P{N}/gu, '');
  return oneLine(text.replace(INVISIBLE, ''))
    .replace(ID, (_, letter: string, first: string, second: string) => `(${letter}${digits(first)}·${digits(second)})`)
    .replace(TAG, '‹');
}
