// How often `search` alone has a page that FinanceBench's annotators marked among its first results.
// Usage: npx tsx bench/search.ts FOLDER [--embeddings URL --model NAME]
// FOLDER holds questions.jsonl and pdfs/. URL is an OpenAI-compatible base; its key, if any, is EMBEDDINGS_API_KEY.
import { parseArgs } from 'node:util';
import OpenAI from 'openai';
import { Library } from '../sources/library';
import { cached, type Filing, filingsIn } from './filings';

type Embed = (texts: string[]) => Promise<number[][]>;

const LIMIT = 10;
const BATCH = 64;

function embedderAt(baseURL: string, model: string): Embed {
  const client = new OpenAI({ baseURL, apiKey: process.env.EMBEDDINGS_API_KEY ?? 'none' });
  return async (texts) => {
    const vectors: number[][] = [];
    for (let at = 0; at < texts.length; at += BATCH) {
      const input = texts.slice(at, at + BATCH);
      const embed = async (): Promise<number[][]> => {
        const { data } = await client.embeddings.create({ model, input, encoding_format: 'float' });
        return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
      };
      vectors.push(...(await cached(JSON.stringify([model, input]), embed)));
    }
    return vectors;
  };
}

/** For each question, the place of the first result on a marked page, from 0, or -1. */
async function places({ source, questions }: Filing, embed?: Embed): Promise<number[]> {
  const library = new Library([source]);
  const passages = await embed?.(library.passageTexts());
  const queries = await embed?.(questions.map(({ question }) => question));
  return Promise.all(
    questions.map(async ({ question, pages }, index) => {
      const embedding = passages && { query: queries?.[index] ?? [], passages };
      const spans = await library.search(question, { limit: LIMIT, embedding });
      return spans.findIndex(({ location }) => pages.includes(parseInt(location.slice('p. '.length))));
    }),
  );
}

async function main(): Promise<void> {
  const options = { embeddings: { type: 'string' }, model: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [folder] = positionals;
  if (!folder || !values.embeddings !== !values.model) {
    throw new Error('Usage: npx tsx bench/search.ts FOLDER [--embeddings URL --model NAME]');
  }
  const embed = values.embeddings && values.model ? embedderAt(values.embeddings, values.model) : undefined;
  const found: number[] = [];
  for await (const filing of filingsIn(folder)) found.push(...(await places(filing, embed)));
  console.table(
    [1, 5, LIMIT].map((first) => {
      const hits = found.filter((place) => place >= 0 && place < first).length;
      return { first, hits, questions: found.length, share: `${((100 * hits) / found.length).toFixed(1)}%` };
    }),
  );
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
