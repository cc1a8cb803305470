import type { Look } from '../line';
import { child, findAll, valueAt, type XmlNode } from '../markup';
import { Counter, type Level } from '../numbering';

const NUMBER_STYLES: Record<string, string> = {
  ...{ lowerLetter: 'a', upperLetter: 'A', lowerRoman: 'i', upperRoman: 'I', decimalZero: '01', none: '' },
  ...{ chineseCounting: '一', chineseCountingThousand: '一', japaneseCounting: '一', taiwaneseCountingThousand: '一' },
};
const MAX_STYLE_CHAIN = 20;

export const isOn = (node: XmlNode | undefined): boolean =>
  !!node && !/^(0|false|off)$/.test(node.attributes.val ?? '');

/** `look` under the shading of a run, paragraph or cell. A pattern makes the background unknown. */
export function shaded(look: Look, properties: XmlNode | undefined): Look {
  const { val = 'clear', fill = 'auto' } = child(properties, 'shd')?.attributes ?? {};
  if (val === 'nil' || (val === 'clear' && fill === 'auto')) return look;
  return { ...look, background: val === 'clear' ? fill : undefined };
}

function withRunProperties(inherited: Look, properties: XmlNode | undefined): Look {
  if (!properties) return inherited;
  const look = { ...shaded(inherited, properties) };
  for (const node of properties.children) {
    const { tag, attributes } = node;
    const { val = '' } = attributes;
    if (tag === 'vanish') look.hidden = isOn(node);
    else if (tag === 'strike' || tag === 'dstrike')
      look.struck = [child(properties, 'strike'), child(properties, 'dstrike')].some(isOn);
    else if (tag === 'vertAlign')
      look.position = val === 'superscript' ? 'raised' : val === 'subscript' ? 'lowered' : undefined;
    else if (tag === 'position' && parseFloat(val) >= 4) look.position = 'raised';
    else if (tag === 'sz') look.points = parseFloat(val) / (val.endsWith('pt') ? 1 : 2) || undefined;
    else if (tag === 'color') look.color = val === 'auto' ? undefined : val;
    else if (tag === 'highlight' && val !== 'none' && val !== 'white') look.background = undefined;
    else if (tag === 'rFonts') look.font = attributes.ascii ?? attributes.hAnsi ?? look.font;
  }
  return look;
}

/** A document's styles and automatic numbering. */
export class Styles {
  private readonly styles: Map<string | undefined, XmlNode>;
  private readonly lists = new Map<
    string | undefined,
    { definition?: XmlNode; levels: Level[]; restarts: Map<number, number> }
  >();
  private readonly counters = new Map<XmlNode | undefined, Counter>();

  constructor(styles: XmlNode | undefined, numbering: XmlNode | undefined) {
    this.styles = new Map(findAll(styles, 'style').map((style) => [style.attributes.styleId, style]));
    const abstracts = findAll(numbering, 'abstractNum');
    const byId = new Map(abstracts.map((node) => [node.attributes.abstractNumId, node]));
    const byStyle = new Map(abstracts.map((node) => [valueAt(node, 'styleLink'), node]));
    for (const list of findAll(numbering, 'num')) {
      const own = byId.get(valueAt(list, 'abstractNumId'));
      const definition = byStyle.get(valueAt(own, 'numStyleLink') ?? '') ?? own;
      const levels: Level[] = [];
      for (const level of [...findAll(definition, 'lvl'), ...findAll(list, 'lvl')])
        levels[Math.min(8, Number(level.attributes.ilvl) || 0)] = levelOf(level);
      const overrides = findAll(list, 'lvlOverride').filter((node) => child(node, 'startOverride'));
      const restarts = new Map(
        overrides.map((node) => [Number(node.attributes.ilvl), Number(valueAt(node, 'startOverride'))]),
      );
      this.lists.set(list.attributes.numId, { definition, levels, restarts });
    }
  }

  paragraphLook(look: Look, properties: XmlNode | undefined): Look {
    const styles = this.chain(valueAt(properties, 'pStyle'));
    const styled = styles.reduceRight(
      (sum, style) => withRunProperties(shaded(sum, child(style, 'pPr')), child(style, 'rPr')),
      look,
    );
    return shaded(styled, properties);
  }

  runLook(look: Look, properties: XmlNode | undefined): Look {
    const styles = this.chain(valueAt(properties, 'rStyle'));
    return withRunProperties(
      styles.reduceRight((sum, style) => withRunProperties(sum, child(style, 'rPr')), look),
      properties,
    );
  }

  /** A style's ID is in the author's language; its name is always in English. */
  isHeading(properties: XmlNode | undefined): boolean {
    const id = valueAt(properties, 'pStyle');
    const [style] = this.chain(id);
    const outline = valueAt(properties, 'outlineLvl') ?? valueAt(style, 'pPr', 'outlineLvl') ?? '9';
    return outline !== '9' || /^(heading ?\d|title)$/i.test(valueAt(style, 'name') ?? id ?? '');
  }

  /** Counts the paragraph, and gives its automatic number. */
  nextNumber(properties: XmlNode | undefined): string {
    const styleId = valueAt(properties, 'pStyle');
    const sources = [properties, ...this.chain(styleId).map((style) => child(style, 'pPr'))];
    const setting = (tag: string): string | undefined =>
      sources.map((node) => valueAt(node, 'numPr', tag)).find(Boolean);
    const list = this.lists.get(setting('numId') ?? '');
    if (!list) return '';
    const linked = styleId && list.definition?.children.find((level) => valueAt(level, 'pStyle') === styleId);
    const depth =
      Number(valueAt(properties, 'numPr', 'ilvl') ?? (linked ? linked.attributes.ilvl : setting('ilvl'))) || 0;
    // Lists that share a definition carry on one count, unless one says where it starts.
    const counter = this.counters.get(list.definition) ?? new Counter();
    this.counters.set(list.definition, counter);
    const restart = list.restarts.get(depth);
    list.restarts.delete(depth);
    return counter.next(list.levels, depth, restart);
  }

  /** A style, then those that it is based on. */
  private chain(id: string | undefined): XmlNode[] {
    const chain: XmlNode[] = [];
    for (
      let style;
      id && chain.length < MAX_STYLE_CHAIN && (style = this.styles.get(id));
      id = valueAt(style, 'basedOn')
    )
      chain.push(style);
    return chain;
  }
}

function levelOf(node: XmlNode): Level {
  const format = findAll(node, 'numFmt').at(-1)?.attributes.val ?? 'decimal';
  const restart = valueAt(node, 'lvlRestart');
  return {
    style: Object.hasOwn(NUMBER_STYLES, format) ? (NUMBER_STYLES[format] ?? '') : '1',
    template: format === 'bullet' ? '' : (valueAt(node, 'lvlText') ?? ''),
    start: Number(valueAt(node, 'start') ?? 1) || 0,
    inDigits: isOn(child(node, 'isLgl')),
    restartsAfter: restart === undefined ? undefined : Number(restart),
  };
}
