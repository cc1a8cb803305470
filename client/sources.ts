import { InputError, MootError } from '../domain/errors';
import { describeWithMend } from '../domain/models/call';
import { findProvider } from '../domain/models/find-provider';
import { embeddersOf } from '../domain/models/seats';
import type { Embedding, Library } from '../sources/library';
import { readSources, type SourceSpec } from './debates/request';
import type { Project, Say } from './project';

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 1000;
const MAX_QUERY = 2000;
/** A local server may first have to load the model. */
const SILENCE_MS = 120_000;

export interface SourceText {
  name: string;
  /** Without IDs. */
  text: string;
  warnings: string[];
}

export interface Passage {
  /** Of its first sentence. */
  id: string;
  source: string;
  location: string;
  text: string;
}

export interface SearchOptions {
  sources: SourceSpec[];
  /** 10 by default. */
  limit?: number;
}

/** A result, and the same as a model is shown it. */
interface Shown<Item> {
  items: Item[];
  numbered: () => string;
}

export async function readTexts(project: Project, say: Say, specs: SourceSpec[]): Promise<Shown<SourceText>> {
  const { loaded } = await readSources(project, say, specs);
  const library = new (await import('../sources/library')).Library(loaded);
  const tables = await library.describeTables();
  return {
    items: loaded.map(({ ref, snapshot, warnings = [] }) => ({ name: ref.name, text: snapshot.text, warnings })),
    numbered: () => `${library.render(library.whole())}${tables && `\n\nTables for queries:\n${tables}`}`,
  };
}

export async function searchSources(
  project: Project,
  say: Say,
  query: string,
  { sources, limit = DEFAULT_LIMIT }: SearchOptions,
): Promise<Shown<Passage>> {
  if (!query.trim() || query.length > MAX_QUERY) throw new InputError(`Give a query of 1 to ${MAX_QUERY} characters.`);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT) {
    throw new InputError(`The limit must be a whole number from 1 to ${MAX_LIMIT}.`);
  }
  const { loaded } = await readSources(project, say, sources);
  if (loaded.length === 0) throw new InputError('Give a source to search.');
  const library = new (await import('../sources/library')).Library(loaded);
  const spans = await library.search(query, { limit, embedding: await embeddingOf(project, say, library, query) });
  return {
    items: spans.map((span) => {
      const quotes = library.quotesIn(span);
      const text = quotes.map(({ quote }) => quote).join('\n');
      return { id: quotes[0]?.id ?? '', source: span.source, location: span.location, text };
    }),
    numbered: () => spans.map((span) => library.render([span])).join('\n\n'),
  };
}

/** By the first of the embedder's models that answers. Undefined when none is seated. */
async function embeddingOf(
  { config, env }: Project,
  say: Say,
  library: Library,
  query: string,
): Promise<Embedding | undefined> {
  const ids = embeddersOf(config.settings);
  if (ids.length === 0) return undefined;

  const request = {
    texts: [query, ...library.passageTexts()],
    silenceMs: SILENCE_MS,
    signal: new AbortController().signal,
  };
  const models = (await import('../providers/models')).createModels(env);
  try {
    for (const id of ids) {
      const found = findProvider(config.providers, id);
      const result = found.ok ? await models.embed(found.provider, { ...request, model: found.model }) : found;
      if (result.ok) return { query: result.vectors[0] ?? [], passages: result.vectors.slice(1) };
      say(describeWithMend(id, result.fault));
    }
  } finally {
    await models.close();
  }
  throw new MootError(
    'No model of the embedder answered. Mend it, or take out seats.embedder to search by words alone.',
  );
}
