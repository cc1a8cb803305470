import { z } from 'zod';
import type { Embedded } from './adapter';
import { classify } from './errors/classify';
import { Failure } from './errors/failure';
import { tokenCount } from './openai/chunk';

/** The most texts in one request. Gemini takes 100, and Hugging Face's server 32. */
export const EMBEDDING_BATCH = 32;

const vector = z.array(z.number()).min(1);
const responseSchema = z.object({
  error: z.unknown().optional(),
  // Gemini leaves out an index of 0.
  data: z.array(z.object({ index: z.int().nullish(), embedding: vector })).optional(),
  usage: z.object({ prompt_tokens: tokenCount, total_tokens: tokenCount }).nullish(),
  embeddings: z.array(vector).optional(),
  prompt_eval_count: tokenCount,
});

/** Reads OpenAI's response or Ollama's. */
export function readEmbeddings(json: unknown, count: number): Embedded {
  const { error, data, usage, embeddings, prompt_eval_count } = responseSchema.parse(json);
  if (error) throw classify(error);
  const vectors = embeddings ?? data?.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map((one) => one.embedding);
  if (vectors?.length !== count) {
    throw new Failure('bad_response', `The response has ${vectors?.length ?? 0} vectors for ${count} texts.`);
  }
  return { vectors, tokens: usage?.prompt_tokens || usage?.total_tokens || prompt_eval_count || null };
}
