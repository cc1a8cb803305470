import { isAlias, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import type { Document, Node, Scalar, YAMLMap } from 'yaml';
import { spelledAs, type Shape } from './shape';
import { ambiguousHashAfter } from './ambiguity';
import { unknownName, type Path, type Problems } from './problems';
import { PROSE_KEYS, unmask } from './repair';

export const MAX_DEPTH = 32;
export const TOO_DEEP = `nested over ${MAX_DEPTH} levels deep: flatten it`;
const MAX_ALIASES = 1000;
const MAX_VALUES = 100_000;

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Turns a parsed document into plain values, reading each one as its place in the schema asks. */
export class ValueReader {
  private readonly targets = new Map<Node, Node | undefined>();
  private values = 0;

  constructor(
    document: Document,
    private readonly source: string,
    private readonly problems: Problems,
  ) {
    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_, node) => {
        if (isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
        if (this.targets.size > MAX_ALIASES) problems.stop(node, 'over the limit of 1,000 aliases: use fewer');
      },
    });
  }

  read(written: unknown, shape: Shape, path: Path = [], depth = 0): unknown {
    const node = this.resolve(written, depth);
    if (!node) return undefined;
    if (isSeq(node)) {
      return node.items.map((item, index) => {
        this.problems.locate([...path, index], item);
        return this.read(item, shape.item, [...path, index], depth + 1);
      });
    }
    if (shape.takes('array') && !shape.takesText && !(isMap(node) && shape.takes('object'))) {
      return isEmpty(node) ? [] : [this.read(node, shape.item, [...path, 0], depth + 1)];
    }
    if (isScalar(node)) {
      this.checkProse(node, path);
      return scalarOf(node, shape);
    }
    if (!isMap(node)) return undefined;
    return this.phraseWithColon(node, shape, path) ?? this.readMap(node, shape, path, depth);
  }

  private resolve(written: unknown, depth: number): Node | undefined {
    if (!isNode(written)) return undefined;
    if (depth > MAX_DEPTH) this.problems.stop(written, TOO_DEEP);
    if (++this.values > MAX_VALUES) this.problems.stop(written, 'over the limit of 100,000 values, aliases included');
    if (!isAlias(written)) return written;
    return this.targets.get(written) ?? this.problems.stop(written, 'a "*" names no anchor: put the value in quotes');
  }

  private readMap(map: YAMLMap, shape: Shape, path: Path, depth: number): Record<string, unknown> {
    const { keys, closed } = shape;
    const inherited = new Map<string, unknown>();
    const own = new Map<string, unknown>();
    const seen = new Map<string, unknown>();
    for (const pair of map.items) {
      const name = this.resolve(pair.key, depth);
      if (!isScalar(name)) this.problems.stop(name ?? map, 'expected a plain key here: put text with { or [ in quotes');
      const typed = spellingOf(name).trim();
      if (typed === '<<') {
        for (const base of isSeq(pair.value) ? pair.value.items.toReversed() : [pair.value]) {
          const target = this.resolve(base, depth + 1);
          if (!isMap(target)) this.problems.stop(name, '"<<" takes the alias of a mapping, such as *base');
          for (const entry of Object.entries(this.readMap(target, shape, path, depth + 1))) inherited.set(...entry);
        }
        continue;
      }
      const key = spelledAs(typed, keys) ?? typed;
      const here = [...path, key];
      this.problems.locate(here, name);
      if (pair.value === null && name.range) {
        this.problems.add(name, path, 'an entry has no value: write "key: value", and put text with a comma in quotes');
      } else if (seen.has(key)) {
        this.problems.add(name, here, `also set on line ${this.problems.lineOf(seen.get(key))}: keep one of the two`);
      } else if ((closed && !keys.includes(key)) || key === '__proto__') {
        this.problems.add(name, path, unknownName('key', typed, keys));
      } else {
        seen.set(key, name);
        const value = this.readField(pair.value, shape.field(key), here, depth + 1, keys.includes(key));
        if (value !== undefined) own.set(key, value);
      }
    }
    return Object.fromEntries([...inherited, ...own]);
  }

  /** An empty value under one of the schema's keys counts as absent. Under a name that the user chose, the name is kept. */
  private readField(written: unknown, shape: Shape, path: Path, depth: number, known: boolean): unknown {
    const node = this.resolve(written, depth);
    if (node && !isEmpty(node)) return this.read(node, shape, path, depth);
    if (isScalar(node) && (!known || shape.takesText)) this.checkProse(node, path);
    if (shape.takes('null') || shape.forms.length === 0) return null;
    if (known) return undefined;
    return shape.takes('object') ? {} : '';
  }

  /** YAML reads `- Plan A: buy now` as a mapping. Where prose is expected it is a phrase. */
  private phraseWithColon(map: YAMLMap, shape: Shape, path: Path): string | undefined {
    const [pair, ...others] = map.items;
    if (!shape.takesText || shape.takes('object') || !isProse(path) || others.length > 0) return undefined;
    if (!isScalar(pair?.key) || !isScalar(pair.value) || !pair.key.range || !pair.value.range) return undefined;
    this.checkProse(pair.value, path);
    if (pair.value.type?.startsWith('BLOCK')) return `${spellingOf(pair.key)}: ${spellingOf(pair.value)}`;
    const lines = unmask(this.source.slice(pair.key.range[0], pair.value.range[1])).split('\n');
    return lines.map((line) => line.trim()).join(' ');
  }

  /** Reports the two ways in which YAML silently drops part of an unquoted sentence. */
  private checkProse(node: Scalar, path: Path): void {
    if (!isProse(path)) return;
    if (node.anchor && node.type === 'PLAIN' && ![...this.targets.values()].includes(node))
      this.problems.add(node, path, 'this "&" could be text or an anchor that nothing uses. Put the text in quotes');
    const hash = ambiguousHashAfter(node, this.source);
    if (hash === undefined) return;
    const mend = 'Put the text in quotes, or two spaces before a comment';
    this.problems.add({ range: [hash] }, path, `this "#" could be text or the start of a comment. ${mend}`);
  }
}

function isProse(path: Path): boolean {
  return path.some((key) => PROSE_KEYS.includes(String(key)));
}

function isEmpty(node: Node): boolean {
  return isScalar(node) && (node.value === null || node.value === undefined);
}

function spellingOf({ source, value }: Scalar): string {
  return unmask(typeof value === 'string' ? value : (source ?? String(value)));
}

function scalarOf(node: Scalar, shape: Shape): unknown {
  const spelling = spellingOf(node);
  const value = typeof node.value === 'string' ? spelling : node.value;
  const takesNumber = shape.takes('number') || shape.takes('integer');
  if (value === null && shape.takes('null')) return null;
  // Where text is expected, 1.10 and 007 stay as written. A field for text or a number, such as a duration, gets the number.
  if (shape.takesText && (!takesNumber || shape.takes('boolean'))) return spelling;
  if (takesNumber && /^[+-]?(\d+(_\d{3})*(\.\d+)?|\.\d+)$/.test(spelling)) return Number(spelling.replaceAll('_', ''));
  if (shape.takes('boolean')) return BOOLEANS.get(spelling.toLowerCase()) ?? spelledAs(spelling, shape.words) ?? value;
  return spelledAs(spelling, shape.words) ?? value;
}
