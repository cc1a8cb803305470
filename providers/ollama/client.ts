import { Ollama } from 'ollama';
import { isObject, parseJson } from '../../domain/text/json';
import { classify } from '../errors/classify';
import { Failure } from '../errors/failure';
import type { Transport } from '../http/transport';

const tagged = (name: string): string => (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
export const isSameModel = (one: string, other: string): boolean => tagged(one) === tagged(other);

export const ollamaClient = (host: string, fetch: Transport['fetch']): Ollama => new Ollama({ host, fetch });

/** The SDK prints a line that it cannot parse and reads on, which would leave a hole in the reply. */
export function withCheckedLines(fetch: Transport['fetch']): Transport['fetch'] {
  return async (input, init) => {
    const response = await fetch(input, init);
    let pending = '';
    const pass = (transport: string, stream: TransformStreamDefaultController<Uint8Array>): void => {
      if (!transport.trim()) return;
      const json = parseJson(transport);
      if (!isObject(json))
        throw new Failure('bad_response', "The response is not in Ollama's format, or is unfinished.");
      if (json.error) throw classify(json);
      stream.enqueue(Buffer.from(`${transport}\n`));
    };
    const decoder = new TextDecoder();
    const checker = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, stream) {
        const [first, ...others] = decoder.decode(bytes, { stream: true }).split('\n');
        pending += first;
        for (const next of others) {
          pass(pending, stream);
          pending = next;
        }
      },
      flush: (stream) => pass(pending, stream),
    });
    return new Response(response.body?.pipeThrough(checker), { headers: response.headers });
  };
}
