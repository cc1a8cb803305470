import { SourceMap, type SourceMapping } from 'node:module';
import { parse, type AnyNode, type Node } from 'acorn';
import { full } from 'acorn-walk';
import { InputError } from '../domain/errors';
import type { Bundle } from '../workflows/protocols/own/evaluate';

const MAP = '//# sourceMappingURL=data:application/json;charset=utf-8;base64,';

interface Insertion {
  at: number;
  text: string;
  /** At one offset, what closes goes before what opens, and an outer node is around an inner one. */
  order: number;
}

/**
 * Has the code report each statement, call and `await` to `$at`, by the file and line that the source map gives.
 * That is how an error gets its line, and how a loop that never waits is stopped.
 */
export function instrument(mapped: string): Pick<Bundle, 'code' | 'places'> {
  const end = mapped.lastIndexOf(MAP);
  const code = mapped.slice(0, end);
  const map = new SourceMap(JSON.parse(Buffer.from(mapped.slice(end + MAP.length), 'base64').toString()));
  const places = new Map<string, number>();
  const insertions: Insertion[] = [];

  /** Undefined for the bundler's own code. */
  function placeOf({ loc }: Node): string | undefined {
    const { line, column } = (loc as NonNullable<Node['loc']>).start;
    // An imported function's call is mapped from its name, which follows some brackets.
    const [entry] = [column, Infinity]
      .map((at) => map.findEntry(line - 1, at) as Partial<SourceMapping>)
      .filter(({ generatedLine }) => generatedLine === line - 1);
    const { originalSource: file, originalLine = 0 } = entry ?? {};
    return file ? `${file}:${originalLine + 1}` : undefined;
  }

  function wrap(node: Node, around: (at: string) => [string, string], by: Node = node): void {
    const place = placeOf(by);
    if (!place || place.startsWith('webpack/')) return;
    if (!places.has(place)) places.set(place, places.size);
    const [before, after] = around(`$at(${places.get(place)}`);
    // The walk comes to a node after its children.
    const nth = insertions.length + 1;
    insertions.push({ at: node.start, text: before, order: 1e9 - nth }, { at: node.end, text: after, order: nth });
  }

  full(parse(code, { ecmaVersion: 'latest', locations: true }), (node: AnyNode) => {
    // The compiler has turned every other `await` into a `yield`.
    if (node.type === 'AwaitExpression')
      throw new InputError(`${placeOf(node)}: a protocol cannot await at the top level. Move this into \`run\`.`);
    if (node.type === 'CallExpression') wrap(node, (at) => [` ${at},(${at}),`, '))']);
    if (node.type === 'YieldExpression') wrap(node, (at) => [` ${at},`, ')']);
    const statements = node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : [];
    for (const statement of statements) if (!('directive' in statement)) wrap(statement, (at) => [`;${at});`, '']);
    if (/^(For|While|DoWhile)/.test(node.type) && 'body' in node)
      wrap(node.body as Node, (at) => [`{${at});`, '}'], node);
    for (const branch of node.type === 'IfStatement' ? [node.consequent, node.alternate] : [])
      if (branch && branch.type !== 'BlockStatement') wrap(branch, (at) => [`{${at});`, '}']);
  });

  insertions.sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map(({ at, text }, index) => code.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return { code: pieces.join('') + code.slice(insertions.at(-1)?.at ?? 0), places: [...places.keys()] };
}
