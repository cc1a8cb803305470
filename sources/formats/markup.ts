import { Parser } from 'htmlparser2';
import { InputError } from '../../domain/errors';
import { MAX_DEPTH } from '../limits';

export type Attributes = Record<string, string | undefined>;

export interface MarkupHandlers {
  /** Elements that are passed over, with all that they hold. */
  skip?: (tag: string, attributes: Attributes) => boolean;
  open?: (tag: string, attributes: Attributes) => void;
  close?: (tag: string) => void;
  text?: (text: string, parent: string) => void;
}

/** A streaming parser. In XML, names lose their prefixes, which differ between writers. No DTD is ever expanded. */
export function markupParser(name: string, kind: 'html' | 'xml', handlers: MarkupHandlers): Parser {
  const xmlMode = kind === 'xml';
  const local = (tag: string): string => (xmlMode ? tag.slice(tag.indexOf(':') + 1) : tag);
  const path: string[] = [];
  let skippedFrom = Infinity;
  return new Parser(
    {
      onopentag(fullTag, fullAttributes) {
        const tag = local(fullTag);
        if (path.push(tag) > MAX_DEPTH) throw new InputError(`${name} is nested over ${MAX_DEPTH} elements deep.`);
        if (path.length > skippedFrom) return;
        const attributes: Attributes = {};
        for (const key in fullAttributes) attributes[local(key)] = fullAttributes[key];
        if (handlers.skip?.(tag, attributes)) skippedFrom = path.length;
        else handlers.open?.(tag, attributes);
      },
      ontext(text) {
        if (path.length < skippedFrom) handlers.text?.(text, path.at(-1) ?? '');
      },
      onclosetag(fullTag) {
        if (path.length < skippedFrom) handlers.close?.(local(fullTag));
        if (path.length === skippedFrom) skippedFrom = Infinity;
        path.pop();
      },
    },
    { xmlMode },
  );
}
