import { oneLine } from '../../domain/text/printable';
import type { Mark } from '../../domain/evidence/source';
import { MAX_LABEL } from '../limits';
import type { MarkedText } from '../snapshot';

const LINES_A_MARK = 60;

/** The text as it is, marked at each heading outside code and front matter. */
export function readMarkdown(text: string): MarkedText {
  const marks: Mark[] = [];
  const body = /^---\n[^]{0,5000}?\n---\n/.exec(text)?.[0].length ?? 0;
  const lines =
    /^ {0,3}(?:(?<fence>`{3,}|~{3,})|#{1,6}[ \t\u00a0](?<heading>.+)|(?<=^\n|\n\n|(?<![^]))(?<title>.+)\n(?:=+|-{2,}) *$)/gm;
  let openFence: string | undefined;
  for (const { index, groups: { fence, heading, title } = {} } of text.slice(body).matchAll(lines)) {
    if (fence && !openFence) openFence = fence;
    else if (openFence && fence?.startsWith(openFence)) openFence = undefined;
    else if (!openFence) {
      const words = (heading ?? title ?? '').slice(0, 500).replace(/[*`]|\s#+\s*$/g, '');
      marks.push({ label: oneLine(words, MAX_LABEL), start: body + index });
    }
  }
  return { text, marks };
}

/** Text or code as it is. A long file is marked with line numbers, at blank lines where it has them. */
export function readPlain(text: string): MarkedText {
  const marks: Mark[] = [];
  let [first, line, start] = [1, 1, 0];
  for (const { index } of text.trimEnd().matchAll(/\n/g)) {
    const length = line - first + 1;
    if ((length >= LINES_A_MARK && text[index - 1] === '\n') || length >= LINES_A_MARK * 3) {
      marks.push({ label: `lines ${first}-${line}`, start });
      [first, start] = [line + 1, index + 1];
    }
    line++;
  }
  if (marks.length > 0) marks.push({ label: `lines ${first}-${line}`, start });
  return { text, marks };
}
