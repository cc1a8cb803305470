import { visit, type Document, type Scalar } from 'yaml';
import type { Problems } from './problems';

const COMPACT_NUMBERS = /^\[\s*[1-9]\d*(,[1-9]\d*)*\s*\]$/;

/** Refuses YAML that parses, or nearly does, but may not mean what its writer saw on the screen. */
export function checkAmbiguities(document: Document, source: string, problems: Problems): void {
  visit(document, {
    Scalar: (_, { type, range }, ancestors) => {
      if (type !== 'PLAIN' || !range) return;
      const written = source.slice(range[0], range[1]);
      if (/^(-|\w+:)?\u00a0/.test(written))
        problems.stop({ range }, 'a no-break space stands where YAML needs an ordinary one: retype the spaces');

      const figure = figureSplitAfter(written, source.slice(range[1], range[1] + 40));
      const list = figure && (ancestors.at(-1) as { range?: number[] }).range;
      if (!figure || (list && COMPACT_NUMBERS.test(source.slice(list[0], list[1])))) return;
      const mend = 'Put its entry in quotes, or a space after the comma';
      problems.stop({ range }, `${figure} could be one number or two entries. ${mend}`);
    },
  });
}

/** Inside brackets, YAML ends a value at the comma of 10,000. */
function figureSplitAfter(value: string, following: string): string | undefined {
  const head = /(?<![\w.])\d{1,3}$/.exec(value.slice(-4))?.[0];
  const tail = /^(,\d{3})+\b/.exec(following)?.[0];
  return head && tail && head + tail;
}

/** A `#` after two spaces is clearly a comment. After one, it may be a word, as in "What # of seats?". */
export function ambiguousHashAfter({ type, range }: Scalar, source: string): number | undefined {
  if (type !== 'PLAIN' || !range) return undefined;
  const end = source.slice(0, range[1]).trimEnd().length;
  return /^(?: #|[ \t]+#[^\s#]|[ \t]*\n[ \t]+#\d)/.test(source.slice(end, end + 200)) ? end : undefined;
}
