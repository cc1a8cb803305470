import type { Reply, SeenRequest } from '../../test/support/model-server';
import { sample, sentences, type JsonSchema } from '../../test/support/model-server-sample';

const ITEMS = 3;
const next = sentences();

/** About 100 characters, with no figure that a citation check would look for. */
const sentence = (): string => `${[next(), next(), next()].join(' and ').replace(/ \d+\./g, '')}.`;

/** Valid replies as long as a hosted model's: three items in a list, and real citations where the prompt has any. */
export function lifelike({ schema, text, tools }: SeenRequest): Reply {
  if (tools) return {};
  if (!schema) return { text: Array.from({ length: 15 }, sentence).join(' ') };
  const fuller = JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.type === 'array'
      ? { ...node, minItems: Math.max(node.minItems ?? 0, Math.min(ITEMS, node.maxItems ?? ITEMS)) }
      : node,
  ) as JsonSchema;
  const json = sample(fuller, sentence) as Record<string, unknown>;
  if (Array.isArray(json.rankings)) {
    const seats = [...text.matchAll(/<answer by="([^"]+)"/g)].map(([, seat]) => seat);
    json.rankings = json.rankings.map((entry, place) => ({
      ...entry,
      role_id: seats[place],
      rank: place + 1,
      score: 5,
    }));
  }
  const cited = citesIn(text);
  const lists = ['evidence', 'findings']
    .filter((list) => list in json && cited.length > 0)
    .map((list) => [list, cited]);
  const fixed = { supported: true, open: false, conflicts: [], withdrawn: [] };
  return {
    json: { ...json, ...Object.fromEntries([...lists, ...Object.entries(fixed).filter(([key]) => key in json)]) },
  };
}

function citesIn(text: string): object[] {
  const ids = text.match(/(?<=^\[)D\d+\.\d+(?=\] )/gm) ?? [];
  return ids.slice(0, ITEMS).map((id) => ({ claim: sentence(), cites: [id], calculation: '' }));
}
