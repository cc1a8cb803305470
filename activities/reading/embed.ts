import { Context } from '@temporalio/activity';
import type { Fault } from '../../domain/models/call';
import { findProvider } from '../../domain/models/find-provider';
import type { Attempt } from '../../domain/models/usage';
import type { Embedding, Library } from '../../sources/library';
import type { Services } from '../dependencies';

/** A local server may first have to load the model. */
const SILENCE_MS = 120_000;

export interface Embedder {
  profile: string;
  /** In the order of fallback. The workflow has left out those that may not see the debate. */
  models: string[];
}

/** A request to the embedder, for the debate's usage. */
export interface Embedded {
  model: string;
  attempt: Attempt;
}

/** By model. Searches that run at once share one embedding of the passages. */
const vectors = new WeakMap<Library, Map<string, Promise<Float32Array[] | undefined>>>();

/** Vectors for a search, from the first model that gives them. With none, the search goes by words alone. */
export async function embedSearch(
  { profiles, models }: Services,
  library: Library,
  query: string,
  embedder: Embedder | undefined,
): Promise<{ embedding?: Embedding; embedded: Embedded[] }> {
  const embedded: Embedded[] = [];
  if (!embedder) return { embedded };
  const { providers } = (await profiles.get(embedder.profile)).config;
  await library.prepare({ index: true });

  async function embed(model: string, texts: string[]): Promise<number[][] | undefined> {
    const [began, found] = [Date.now(), findProvider(providers, model)];
    const request = { texts, silenceMs: SILENCE_MS, signal: Context.current().cancellationSignal };
    const result = found.ok
      ? await models.embed(found.provider, { ...request, model: found.model })
      : { ...found, tokens: { input: 0, output: 0 } };
    const fault: Fault | null = result.ok ? null : result.fault;
    const attempt = {
      at: new Date(began).toISOString(),
      ms: Date.now() - began,
      fault,
      tokens: result.tokens,
      adjustments: [],
    };
    embedded.push({ model, attempt });
    return result.ok ? result.vectors : undefined;
  }

  const known = vectors.get(library) ?? new Map<string, Promise<Float32Array[] | undefined>>();
  vectors.set(library, known);
  for (const model of embedder.models) {
    const pending =
      known.get(model) ??
      embed(model, library.passageTexts()).then((all) => all?.map((vector) => Float32Array.from(vector)));
    known.set(model, pending);
    const passages = await pending.catch(() => undefined);
    if (!passages) known.delete(model);
    const [vector] = (passages && (await embed(model, [query]))) ?? [];
    if (passages && vector) return { embedding: { query: vector, passages }, embedded };
  }
  return { embedded };
}
