import { oneLine } from '../domain/text/printable';
import type { Span } from '../domain/evidence/source';

/** What could open or close a block, or pass for a chat template's own token. */
const DELIMITER = /[<＜﹤](?=[\s\p{Cf}]{0,100}(?:[/／|｜]|s\p{Cf}*o\p{Cf}*u\p{Cf}*r\p{Cf}*c\p{Cf}*e))/giu;

/** Passages as a model sees them. The quote check ignores `‹`, so a quote copied from here is still found. */
export function renderPassages(spans: Span[], textOf: (hash: string) => string): string {
  return spans
    .map(({ source, hash, location, start, end }) => {
      const where = location ? ` location="${asAttribute(location)}"` : '';
      const text = textOf(hash).slice(start, end).replace(DELIMITER, '‹');
      return `<source name="${asAttribute(source)}"${where}>\n${text}\n</source>`;
    })
    .join('\n\n');
}

export function asAttribute(text: string): string {
  return oneLine(text).replaceAll('"', "'").replaceAll('<', '‹').replaceAll('>', '›');
}
