import { InputError } from '../domain/errors';

export const MAX_FILE_BYTES = 50_000_000;
/** The XML that is read from one DOCX or XLSX. Pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 200_000_000;
export const MAX_PAGES = 5000;
/** What counts as a page in a format that has none. */
export const PAGE_CHARACTERS = 3000;
export const MAX_CHARACTERS = 30_000_000;
/** Of elements inside elements, in HTML, DOCX and XLSX. */
export const MAX_DEPTH = 1000;
export const MAX_ROWS = 1_048_576;
export const MAX_COLUMNS = 16_384;
export const MAX_LABEL = 80;

export function tooLarge(name: string): InputError {
  return new InputError(`${name} is over the limit of ${MAX_FILE_BYTES / 1e6} MB a file: split it, or leave it out.`);
}

export function tooLong(name: string): InputError {
  const limit = MAX_PAGES.toLocaleString('en-US');
  return new InputError(`${name} is over the limit of ${limit} pages a debate: give only the part that matters.`);
}
