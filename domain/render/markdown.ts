import { oneLine, printable } from '../text/printable';

type Block = string | false | null | undefined;

/** A user's or a model's words on one line, escaped so that they stay words. */
export function text(words: string, most?: number): string {
  return oneLine(words, most)
    .replace(/[\\`*[\]|~]|<(?=[^\s\d=])|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/^[#>+=-]/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');
}

export function paragraphs(words: string): string {
  return blocks(...words.split(/\n\s*\n/).map((paragraph) => text(paragraph)));
}

/** Markdown that a model was asked to write. It keeps its form, but can hold no HTML and load no image. */
export function modelMarkdown(markdown: string): string {
  const defused = (prose: string): string => prose.replace(/\\*(<(?=[^\s\d=])|(?<=!)\[)/g, '\\$1');
  let fence: string | undefined;
  const lines = printable(markdown)
    .trim()
    .split('\n')
    .map((line) => {
      // Each fence goes to the margin, where no renderer can take it for anything else.
      if (fence) {
        const closes = new RegExp(`^\\s*${fence}+\\s*$`).test(line);
        if (closes) [line, fence] = [fence, undefined];
        // Some renderers close a fence on more than its own marks.
        return fence && line.trimStart().startsWith(fence) ? `    ${line}` : line;
      }
      fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
      return defused(fence ? line.trimStart() : line);
    });
  return [...lines, ...(fence ? [fence] : [])].join('\n');
}

export function blocks(...parts: Block[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function section(title: string, ...parts: Block[]): string {
  const body = blocks(...parts);
  return body && `## ${title}\n\n${body}`;
}

export function bullets(items: Block[]): string {
  return items
    .filter(Boolean)
    .map((item) => `- ${item}`)
    .join('\n');
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0 ? '' : [head, head.map(() => '---'), ...rows].map(line).join('\n');
}
