import { compile } from 'css-select';
import type { Element } from 'domhandler';
import { parse } from 'postcss';
import { type Look, WHITE } from './line';

export type Declarations = Map<string, string>;

interface Rule {
  matches: (element: Element) => boolean;
  /** Specificity, then order. */
  rank: number;
  declarations: [string, string][];
}

/** The properties that can change what a reader sees, or what it means. */
const PROPERTIES =
  /^(display|visibility|opacity|color|background(-color|-image)?|font-size|font-family|text-decoration(-line)?|vertical-align|position|left|top|text-indent|(max-)?height|overflow|mso-hide|list-style(-type)?)$/;
const MAX_RULES_A_KEY = 200;

/** The rules in a page's own `<style>` elements. Linked style sheets are never fetched. */
export class StyleSheet {
  /** By the last ID, class or tag of their selector. */
  private readonly rules = new Map<string, Rule[]>();
  private count = 0;

  /** False if the CSS cannot be parsed. */
  add(css: string): boolean {
    try {
      parse(css.replace(/<!--|-->/g, ''), { map: false }).walkRules(({ parent, selectors, nodes }) => {
        const isForScreen =
          parent?.type === 'root' || (parent?.type === 'atrule' && /^(screen|all)$/.test(parent.params));
        const declarations = nodes.flatMap((node): [string, string][] =>
          node.type === 'decl' ? [[node.prop, node.value + (node.important ? '!' : '')]] : [],
        );
        const wanted = declarations.filter(([property]) => PROPERTIES.test(property));
        if (isForScreen && wanted.length > 0) for (const selector of selectors) this.addRule(selector, wanted);
      });
      return true;
    } catch {
      return false;
    }
  }

  declarationsOf(element: Element): Declarations {
    const { id, class: classes = '', style = '' } = element.attribs;
    const keys = this.count > 0 ? ['', element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)] : [];
    const rules = keys.flatMap((key) => this.rules.get(key) ?? []).filter(({ matches }) => matches(element));
    const inline = style.split(';').map((text) => text.split(/:(.*)/s, 2) as [string, string?]);
    const result: Declarations = new Map();
    const important = new Set<string>();
    for (const [written, value = ''] of [
      ...rules.sort((a, b) => a.rank - b.rank).flatMap((rule) => rule.declarations),
      ...inline,
    ]) {
      const property = written.trim().toLowerCase();
      if (value.includes('!')) important.add(property);
      else if (important.has(property)) continue;
      if (value) result.set(property, value.replace(/!.*/s, '').trim().toLowerCase());
    }
    return result;
  }

  private addRule(selector: string, declarations: Rule['declarations']): void {
    // The page is read as a stream, so a selector cannot look at siblings or at what follows.
    if (selector.length > 200 || /[+~\\]|:(?!not\([^:]*\))/.test(selector)) return;
    const subject =
      selector
        .replace(/\[.*?\]|:not\(.*?\)/g, '')
        .split(/[\s>]/)
        .at(-1) ?? '';
    const key = /[#.][^#.]+$/.exec(subject)?.[0] ?? subject.replace('*', '').toLowerCase();
    const weight = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
    const rank = (weight(/#/g) * 1e4 + weight(/[.[]/g) * 100 + weight(/(?:^|[\s>])\w/g)) * 1e7 + this.count++;
    const rules = this.rules.get(key) ?? [];
    try {
      if (rules.length < MAX_RULES_A_KEY)
        this.rules.set(key, [
          ...rules,
          { matches: compile<Element, Element>(selector, { cacheResults: false }), rank, declarations },
        ]);
    } catch {
      // A browser also drops a rule whose selector it cannot parse.
    }
  }
}

function colorOf(value: string): string | undefined {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/.exec(value)?.[1];
  if (hex) return hex.length === 3 ? hex.replace(/./g, '$&$&') : hex;
  const channels = /^rgb\(\s*(\d+)[,\s]+(\d+)[,\s]+(\d+)\s*\)$/.exec(value)?.slice(1);
  if (channels) return channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('');
  return value === 'white' ? WHITE : value === 'black' ? '000000' : undefined;
}

/** An element's look, from its parent's and its own tag, attributes and styles. */
export function lookOf({ name, attribs }: Element, css: Declarations, outer: Look): Look {
  const look = { ...outer };
  const number = (property: string): number => parseFloat(css.get(property) ?? '');
  const isPlaced = /absolute|fixed/.test(css.get('position') ?? '');
  const isOffPage = number('text-indent') < -900 || (isPlaced && (number('left') < -900 || number('top') < -900));
  const isCollapsed = (number('height') === 0 || number('max-height') === 0) && css.get('overflow') === 'hidden';
  const isInvisible =
    css.get('display') === 'none' || /hidden|collapse/.test(css.get('visibility') ?? '') || number('opacity') < 0.02;
  const color = css.get('color') ?? (name === 'font' ? attribs.color?.toLowerCase() : undefined);
  look.hidden ||= 'hidden' in attribs || isInvisible || isOffPage || isCollapsed || color === 'transparent';
  look.struck ||=
    /^(s|strike|del)$/.test(name) ||
    /line-through/.test(css.get('text-decoration-line') ?? css.get('text-decoration') ?? '');

  const [alignment, size] = [css.get('vertical-align'), css.get('font-size')];
  const isLifted = css.get('position') === 'relative' && number('top') < 0 && /^(span|font)$/.test(name) && size;
  if (name === 'sup' || alignment === 'super' || isLifted) look.position = 'raised';
  else if (name === 'sub' || alignment === 'sub') look.position = 'lowered';
  if (size) look.points = number('font-size') === 0 || /^[\d.]+p[xt]$/.test(size) ? number('font-size') : undefined;
  look.font = (css.get('font-family') ?? attribs.face)?.replace(/["']|,.*/g, '') ?? look.font;

  const background =
    css.get('background-image') ??
    css.get('background-color') ??
    css.get('background') ??
    attribs.bgcolor?.toLowerCase();
  if (color) look.color = colorOf(color);
  if (isPlaced || attribs.background) look.background = undefined;
  if (background && !/^(none|transparent|inherit)$/.test(background)) look.background = colorOf(background);
  return look;
}
