import { oneLine } from '../../domain/text/printable';
import type { Mark, Table } from '../../domain/evidence/source';
import { MAX_LABEL } from '../limits';
import type { ReadDocument } from '../read';
import type { MarkedText } from '../snapshot';
import { tablesOf } from '../tables/extract';
import { withClauses } from './clauses';
import { Notices } from './notices';
import { labelRows, rowOf } from './tables/table';

const LINES_A_MARK = 60;

/** Code, which is kept, or else what a viewer strikes out or does not show. None runs past its paragraph but a comment. */
const NOT_IN_FORCE =
  /^ {0,3}(?<fence>```|~~~)[^]*?(?:^ {0,3}\k<fence>|(?![^]))|`[^`\n]{1,500}`|\\~|(?<struck>~~(?![\s~])(?:[^~\n]|\n(?!\n)){1,2000}(?<!\s)~~|<(?<tag>del|s|strike)>(?:[^<]|<(?!\/?\k<tag>>)){0,2000}<\/\k<tag>>)|(?<hidden><!--(?:(?!<!--)[^]){0,20000}?-->|<(?<box>span|div|p)\s[^<>]{0,200}?(?:display: ?none|\bhidden\b(?![-"']))[^<>]{0,200}>[^<]{0,2000}<\/\k<box>>)/gim;

/** Markdown without what is struck out or hidden, marked at each heading and clause. */
export function readMarkdown(written: string, name: string): ReadDocument {
  const notices = new Notices(name);
  const shown = written.replace(NOT_IN_FORCE, (match: string, ...rest: unknown[]) => {
    const { struck, hidden } = rest.at(-1) as Record<string, string | undefined>;
    if (!struck && !hidden) return match;
    notices.add(struck ? 'struck' : 'hidden', match);
    return '\0';
  });
  const text = shown.replace(/(?<= )\0+ |\0/g, '').replace(/<sup>(?=[-−]?\d)([^<]{1,20})<\/sup>/gi, '^$1');
  return withClauses({ ...withHeadings(text), ...notices.result() });
}

/** Marked at each heading outside code and front matter. */
function withHeadings(text: string): MarkedText {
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
  return { text, marks, tables: pipeTables(text, marks) };
}

function pipeTables(text: string, marks: Mark[]): Table[] {
  const tables: Table[] = [];
  let mark = -1;
  for (const { 0: block, index } of text.matchAll(
    /^(?: {0,3}(```|~~~)[^]*?(?:^ {0,3}\1|(?![^]))|(?:[^|\n]*\|.*(?:\n|(?![^]))){3,})/gm,
  )) {
    const [header = '', rule = '', ...body] = block.trim().split('\n');
    if (!header.includes('|') || !/^[\s|:-]+$/.test(rule) || !rule.includes('-')) continue;
    const rows = [header, ...body].map((line, at) => {
      const cells = line
        .trim()
        .replace(/^\|/, '')
        .split(/(?<!\\)\|/);
      const plain = cells.map((cell) => cell.replace(/\*\*|__|`|\\(?=\W)/g, ''));
      return { ...rowOf(plain.entries(), at + 1), isHeader: at === 0 };
    });
    while ((marks[mark + 1]?.start ?? Infinity) <= index) mark++;
    tables.push(...tablesOf([...labelRows(rows)], { title: marks[mark]?.label }));
  }
  return tables;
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
