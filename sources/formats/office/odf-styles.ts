import type { Look } from '../line';
import { findAll, type XmlNode } from '../markup';
import type { Level } from '../numbering';

const MAX_STYLE_CHAIN = 20;

/** The styles of an OpenDocument file, and its numbered lists. */
export class OdfStyles {
  private readonly styles = new Map<string | undefined, XmlNode>();
  private readonly lists = new Map<string | undefined, Level[]>();
  /** How headings are numbered. */
  outline: Level[] = [];

  /** A later style replaces an earlier one of its name, as those of the content do those of the page headers. */
  add(root: XmlNode | undefined): void {
    for (const style of findAll(root, 'style')) this.styles.set(style.attributes.name, style);
    for (const list of findAll(root, 'list-style')) this.lists.set(list.attributes.name, levelsOf(list));
    for (const outline of findAll(root, 'outline-style')) this.outline = levelsOf(outline);
  }

  look(name: string | undefined, outer: Look): Look {
    if (!name) return outer;
    const look = { ...outer };
    for (const { attributes } of this.chain(name)
      .reverse()
      .flatMap(({ children }) => children)) {
      const {
        display,
        color,
        'text-position': position,
        'font-size': size,
        'background-color': background,
      } = attributes;
      const strike = attributes['text-line-through-style'];
      if (display) look.hidden = outer.hidden || display === 'none' || display === 'false';
      if (strike) look.struck = strike !== 'none';
      if (color) look.color = color.slice(1);
      if (attributes['use-window-font-color'] === 'true') look.color = undefined;
      if (background?.startsWith('#')) look.background = background.slice(1);
      if (attributes.fill && attributes.fill !== 'none') look.background = attributes['fill-color']?.slice(1);
      if (size?.endsWith('pt')) look.points = parseFloat(size);
      if (position)
        look.position = /^(super|[1-9])/.test(position) ? 'raised' : /^(sub|-)/.test(position) ? 'lowered' : undefined;
      look.font = attributes['font-name']?.replace(/(?<=[a-z])\d$/, '') ?? look.font;
    }
    return look;
  }

  levels(listName: string | undefined): Level[] | undefined {
    return this.lists.get(listName);
  }

  /** The list style that a paragraph's style names. It is empty where numbering is turned off. */
  listOf(name: string | undefined): string | undefined {
    return this.chain(name)
      .map(({ attributes }) => attributes['list-style-name'])
      .find((list) => list !== undefined);
  }

  private chain(name: string | undefined): XmlNode[] {
    const chain: XmlNode[] = [];
    for (
      let style;
      name && chain.length < MAX_STYLE_CHAIN && (style = this.styles.get(name));
      name = style.attributes['parent-style-name']
    )
      chain.push(style);
    return chain;
  }
}

function levelsOf(list: XmlNode): Level[] {
  const levels: Level[] = [];
  for (const { attributes } of list.children) {
    const depth = Number(attributes.level);
    if (!(depth >= 1 && depth <= 9)) continue;
    const { 'num-format': format = '', 'num-prefix': prefix = '', 'num-suffix': suffix = '' } = attributes;
    const shown = Math.min(depth, Number(attributes['display-levels']) || 1);
    const numbers = Array.from({ length: shown }, (_, at) => `%${depth - shown + at + 1}`).join('.');
    const template = attributes['num-list-format']?.replace(/%(\d)%/g, '%$1') ?? prefix + numbers + suffix;
    const style = /^(01|一|.?)/.exec(format)?.[0] ?? '';
    levels[depth - 1] = {
      style,
      template: format ? template : '',
      start: Number(attributes['start-value'] ?? 1) || 0,
      inDigits: attributes['is-legal'] === 'true',
    };
  }
  return levels;
}
