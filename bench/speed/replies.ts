import type { Reply, SeenRequest } from '../../test/support/model-server';
import { sample, sentences, type JsonSchema } from '../../test/support/model-server-sample';

const ITEMS = 3;
const next = sentences();

/** About 100 characters, with no figure that a citation check would look for. */
const sentence = (): string => `${[next(), next(), next()].join(' and ').replace(/ \d+\./g, '')}.`;

/** Valid replies as long as a hosted model's: three items in a list, and real quotes where the prompt has any. */
export function lifelike({ schema, text }: SeenRequest): Reply {
  if (!schema) return { text: Array.from({ length: 15 }, sentence).join(' ') };
  const fuller = JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.type === 'array' ? { ...node, minItems: Math.max(node.minItems ?? 0, Math.min(ITEMS, node.maxItems)) } : node,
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
  const evidence = 'evidence' in json ? quotesIn(text) : [];
  return {
    json: { ...json, ...(evidence.length > 0 && { evidence }), ...('supported' in json && { supported: true }) },
  };
}

/** From the passages in a prompt, or else from the arguments in it. */
function quotesIn(text: string): object[] {
  const shown = [...text.matchAll(/<source name="([^"]+)"[^>]*>[^<]*?([A-Z][^.<\n|;]{40,200})/g)];
  if (shown.length > 0) {
    return shown.slice(0, ITEMS).map(([, source, words = '']) => {
      return { source, quote: words.replace(/ \S*$/, ''), claim: sentence() };
    });
  }
  return [...text.matchAll(/source: ([^;]+); quote: ([^;]+); claim: ([^.]+\.)/g)]
    .slice(0, ITEMS)
    .map(([, source, quote, claim]) => ({ source, quote, claim }));
}
