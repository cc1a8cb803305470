import type { Reply, SeenRequest } from './model-server';
import { subjectOf } from './panel';

const lines = (count: number, line: (nth: number) => string): string[] =>
  Array.from({ length: count }, (_, nth) => line(nth));

/** Too long for a model whose window is not known, so the reader takes it in parts and the seats may look things up. */
export const ROOM = {
  'minutes.txt': lines(900, (nth) => `The board heard report ${nth} on the depots, and asked for nothing more.`).join(
    '\n\n',
  ),
  'sales.csv': ['Customer,Revenue', ...lines(20, (nth) => `Customer ${nth},${100 + nth}`)].join('\n'),
};

/** The reader's findings, a seat's tool calls and an ask's answer. Undefined for any other request. */
export function roomReply({ schemaName, text, tools, messages }: SeenRequest): Reply | undefined {
  if (tools) {
    const toolCalls = [
      { name: 'search', arguments: { query: 'report 7 depots' } },
      { name: 'query_tables', arguments: { sql: 'SELECT sum(revenue) AS total FROM sales' } },
    ];
    return messages.some(({ role }) => role === 'tool') ? {} : { toolCalls };
  }
  const list = { findings: 'findings', response: 'evidence' }[schemaName ?? ''];
  const cites = text.match(/(?<=^\[)D\d+\.\d+(?=\] )/m);
  if (!list) return undefined;
  // Each claim is its own, so that no two of the grounder's prompts are the same.
  const claim = `Northwind-${subjectOf(text)} has ${text.match(/point-[a-z]+/g)?.at(-1) ?? 'depots'}.`;
  return cites ? { json: { [list]: [{ claim, cites: [...cites], calculation: '' }] } } : {};
}
