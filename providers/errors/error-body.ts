import { isObject, parseJson } from '../../domain/text/json';
import { msUntil } from '../pacing/rate-headers';

/** What an error says, whichever shape the provider gave it. */
export interface ErrorBody {
  words: string;
  /** Every code, type and reason in it, joined by spaces. */
  codes: string;
  /** An HTTP status given as its code. */
  status?: number;
  param?: string;
  retryAfterMs?: number;
  /** Gemini's list of the quotas that were passed. */
  quotas: { id: string; limit?: number }[];
  /** OpenRouter's limit, which it gives among headers in the body. */
  limit?: number;
  /** Groq's constrained decoder reached the token cap. */
  hitCap?: boolean;
}

const DEEPEST = 8;
const WORDS = ['error', 'errors', 'message', 'msg', 'detail', 'raw'];
const CODES = ['code', 'error_code', 'type', 'status', 'reason', 'quotaId'];
// Other fields are never shown: some echo the prompt (`input`, `flagged_input`) or the reply (`failed_generation`).
const NESTED = ['details', 'innererror', 'metadata', 'violations'];
/** llama.cpp and Ollama quote the model's output when they cannot parse it. */
const QUOTED_REPLY = /(?<=Failed to parse input at pos \d{1,9}):[^]*|\braw='[^]*/;

const count = (value: unknown): number | undefined =>
  typeof value !== 'object' && /^\d{1,15}$/.test(String(value)) ? Number(value) : undefined;

/** Takes a parsed body, or its text. */
export function readErrorBody(body: unknown): ErrorBody {
  const words = new Set<string>();
  const codes: string[] = [];
  const found: Omit<ErrorBody, 'words' | 'codes'> = { quotas: [] };

  function visit(node: unknown, depth: number): void {
    if (depth > DEEPEST) return;
    if (typeof node === 'string') {
      // A gateway passes its upstream's error on as a string of JSON.
      const inner = parseJson(node);
      if (typeof inner === 'object') visit(inner, depth + 1);
      else if (/^\s*</.test(node)) words.add(node.replace(/<[^<>]*>/g, ' '));
      else if (!/^\[?\s*\{/.test(node.trimStart())) words.add(node.replace(QUOTED_REPLY, ''));
    }
    if (Array.isArray(node)) node.forEach((item) => visit(item, depth + 1));
    if (!isObject(node)) return;

    for (const code of CODES.map((name) => node[name])) {
      if (/^[45]\d\d$/.test(String(typeof code === 'object' ? '' : code))) found.status ??= Number(code);
      else if (typeof code === 'string') codes.push(code);
    }
    if (typeof node.param === 'string') found.param ??= node.param;
    if (typeof node.quotaId === 'string') found.quotas.push({ id: node.quotaId, limit: count(node.quotaValue) });
    const headers = isObject(node.headers) ? node.headers : {};
    found.limit ??= count(headers['X-RateLimit-Limit']);
    found.retryAfterMs ??= msUntil(node.retryDelay ?? headers['X-RateLimit-Reset']);
    if (typeof node.failed_generation === 'string')
      found.hitCap = /^max completion tokens reached/i.test(node.failed_generation);
    if (Array.isArray(node.loc)) words.add(`${node.loc.filter((part) => typeof part === 'string').join('.')}:`);
    for (const name of [...WORDS, ...NESTED]) visit(node[name], depth + 1);
  }

  visit(body, 0);
  return { ...found, words: [...words].join(' ').trim(), codes: codes.join(' ') };
}
