import { InputError, messageOf } from '../domain/errors';
import { oneLine } from '../domain/text/printable';

export const MAX_FILE_BYTES = 50_000_000;
/** The XML that is read from one Office or OpenDocument file. Pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 200_000_000;
export const MAX_PAGES = 5000;
/** What counts as a page in a format that has none. */
export const PAGE_CHARACTERS = 3000;
export const MAX_CHARACTERS = 30_000_000;
/** In a format with no pages of its own, a longer text is over the limit on pages. */
export const MAX_CHARACTERS_A_FILE = MAX_PAGES * PAGE_CHARACTERS;
/** The filled cells of a CSV or a workbook. */
export const MAX_CELLS = 2_000_000;
export const MAX_CELLS_A_DEBATE = 10_000_000;
/** Beyond this many in one file, a large table is queried and not read. */
export const MAX_READ_CELLS = 100_000;
/** ZIPs and emails inside one another. */
export const MAX_CONTAINER_DEPTH = 4;
/** All that one ZIP or email holds, at any depth. */
export const MAX_CONTAINED_BYTES = 500_000_000;
export const MAX_CONTAINED_FILES = 5000;
/** Of elements inside elements, in HTML, XML and RTF. */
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

export function tooManyCells(name: string): InputError {
  const limit = MAX_CELLS.toLocaleString('en-US');
  return new InputError(
    `${name} is over the limit of ${limit} cells a file: give only the rows and columns that matter.`,
  );
}

export function damaged(name: string, cause: unknown): InputError {
  if (cause instanceof InputError) return cause;
  const reason = oneLine(messageOf(cause).split('. ')[0] ?? '', 120);
  return new InputError(`${name} is damaged, or not what its name says (${reason}): open it and save it again.`);
}

export function tooManyContained(name: string): InputError {
  const limits = `${MAX_CONTAINED_FILES.toLocaleString('en-US')} files or ${MAX_CONTAINED_BYTES / 1e6} MB`;
  return new InputError(`${name} unpacks to over the limit of ${limits}: give only the files that matter.`);
}
