import type { ServerResponse } from 'node:http';
import { draw } from '../../domain/text/hash';
import type { Reply, SeenRequest } from './model-server';
import { sendFault } from './model-server-faults';
import { sendJson } from './model-server-wire';

const DIMENSIONS = 256;

export type SeenEmbedding = SeenRequest & { texts: string[] };
type EmbedReply = Pick<Reply, 'fault' | 'raw'> & { vectors?: number[][] };
export type EmbedScript = (request: SeenEmbedding) => EmbedReply | undefined | Promise<EmbedReply | undefined>;

/** A unit vector that is near those of texts with the same words. */
export function bagOfWords(text: string): number[] {
  const counts = new Array<number>(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [''])
    counts[Math.floor(draw(word) * DIMENSIONS)]! += 1;
  const length = Math.hypot(...counts);
  return counts.map((count) => count / length);
}

export function sendEmbeddings(res: ServerResponse, request: SeenEmbedding, reply: EmbedReply = {}) {
  if (reply.raw) return reply.raw(res);
  if (reply.fault) return sendFault(reply.fault, res, request, '');
  const { api, model, texts } = request;
  const vectors = reply.vectors ?? texts.map(bagOfWords);
  const tokens = Math.ceil(texts.join('').length / 4);
  if (api === 'ollama') return sendJson(res, 200, { model, embeddings: vectors, prompt_eval_count: tokens });
  const data = vectors.map((embedding, index) => ({ object: 'embedding', index, embedding }));
  sendJson(res, 200, { object: 'list', model, data, usage: { prompt_tokens: tokens, total_tokens: tokens } });
}
