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
        // Where `id` and `r:id` meet, the prefixed one is the link.
        for (const key in fullAttributes)
          if (key.includes(':') || !(key in attributes)) attributes[local(key)] = fullAttributes[key];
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

/** An XML element. Its text is in children whose tag is empty. */
export interface XmlNode {
  tag: string;
  attributes: Attributes;
  children: XmlNode[];
  text?: string;
}

const NOTHING: XmlNode = { tag: '', attributes: {}, children: [] };
const MAX_NODES = 5_000_000;

/** Hands over each element that `wanted` picks as a tree, so that a long document is never in memory whole. */
export function treeHandlers(
  name: string,
  wanted: (tag: string, parent: string) => boolean,
  onTree: (node: XmlNode) => void,
): MarkupHandlers {
  const outside: string[] = [];
  const open: XmlNode[] = [];
  let nodes = 0;
  return {
    open(tag, attributes) {
      if (open.length === 0 && !wanted(tag, outside.at(-1) ?? '')) return void outside.push(tag);
      nodes = open.length === 0 ? 0 : nodes + 1;
      if (nodes > MAX_NODES) throw new InputError(`${name} has a table or part that is too large to read: split it.`);
      const node = { tag, attributes, children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
    },
    text(text) {
      const siblings = open.at(-1)?.children;
      const last = siblings?.at(-1);
      if (last?.text !== undefined) last.text += text;
      else siblings?.push({ ...NOTHING, text });
    },
    close() {
      const node = open.pop();
      if (!node) outside.pop();
      else if (open.length === 0) onTree(node);
    },
  };
}

/** The first element down a path of tags. */
export function child(node: XmlNode | undefined, ...path: string[]): XmlNode | undefined {
  return path.reduce((parent, tag) => parent?.children.find((one) => one.tag === tag), node);
}

/** The outermost elements with this tag, at any depth. */
export function findAll(node: XmlNode | undefined, tag: string): XmlNode[] {
  return node?.children.flatMap((one) => (one.tag === tag ? [one] : findAll(one, tag))) ?? [];
}

export function textOf(node: XmlNode | undefined): string {
  return node?.text ?? node?.children.map(textOf).join('') ?? '';
}

/** The `val` attribute, which holds most settings in Office files. */
export function valueAt(node: XmlNode | undefined, ...path: string[]): string | undefined {
  return child(node, ...path)?.attributes.val;
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';
