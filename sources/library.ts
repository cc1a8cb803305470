import type { Ranges } from '../domain/evidence/ranges';
import { inForce, type LoadedSource, type Span } from '../domain/evidence/source';
import { estimateTokens } from '../domain/models/call';
import type { Excerpt } from '../domain/models/prompt';
import { type Document, Documents, type Quote, type Run, spanOf, spansOf } from './library/document';
import { outlineOf } from './library/outline';
import { cutIntoParts } from './library/parts';
import { rangesOf, runsIn, runsOutside } from './library/ranges';
import { type Embedding, SearchIndex, textOf } from './library/search';
import { renderedPieces, renderRuns, tokensFollowing } from './numbered';
import { cuttingOf } from './sentences';
import { Stepwise } from './stepwise';
import { describe, type NamedTable, nameTables } from './tables/catalogue';
import type { QueryResult } from './tables/query';

export type { Embedding, QueryResult, Quote };

/** On each side of the sentence that `around` is given. */
const AROUND_TOKENS = 500;
/** A part is ranked by this many of its best passages, so that length alone does not put it first. */
const PASSAGES_RANKED = 3;
/** Of the room for passages, what goes first to documents that a fork or a reviewer added. */
const ADDED_SHARE = 0.5;

/** A debate's sources, as sentences with IDs. Every span that it gives is whole sentences of one page or section. */
export class Library {
  readonly documents: Documents;
  private readonly pinnedDocuments: Document[];
  private readonly unpinned: Document[];
  private readonly index: Stepwise<SearchIndex>;
  private readonly size: Stepwise<number>;
  private readonly tables: NamedTable[];
  private description?: string;

  constructor(sources: LoadedSource[]) {
    this.documents = new Documents(sources);
    this.pinnedDocuments = this.documents.all.filter(({ ref }) => ref.pinned);
    this.unpinned = this.documents.all.filter(({ ref }) => !ref.pinned);
    this.index = new Stepwise(SearchIndex.build(this.unpinned));
    this.size = new Stepwise(this.measure());
    this.tables = nameTables(inForce(sources));
  }

  /**
   * Does the slow work between turns of the event loop. Without it, the first synchronous call that needs that work
   * blocks for it: seconds, on thousands of pages. `rank` and `passageTexts` need the `index` too.
   */
  async prepare({ index = false } = {}): Promise<void> {
    await this.size.soon();
    if (index) await this.index.soon();
  }

  quote(id: string): Quote | undefined {
    const found = this.documents.find(id);
    return found?.document.quote(found.index);
  }

  /** The whole sentences that a span touches. */
  quotesIn(span: Span): Quote[] {
    const run = this.documents.runOf(span);
    return indexesOf(run).map((index) => run.document.quote(index));
  }

  idsIn(spans: Span[]): string[] {
    return [...new Set(this.runsOf(spans).flatMap((run) => indexesOf(run).map((index) => run.document.id(index))))];
  }

  /** The title, caption and header rows that a sentence stands under. */
  above(id: string): Quote[] {
    const found = this.documents.find(id);
    return found?.document.captions.above(found.index).map((index) => found.document.quote(index)) ?? [];
  }

  render(spans: Span[]): string {
    return renderRuns(this.runsOf(spans));
  }

  /** The spans by reference, for a prompt. */
  excerpt(spans: Span[]): Excerpt {
    const ranges = rangesOf(this.runsOf(spans));
    return { ranges, tokens: estimateTokens(renderRuns(runsIn(ranges, this.documents))) };
  }

  pinned(): Span[] {
    return spansOf(this.pinnedDocuments.map((document) => document.whole()));
  }

  /** Every source, the pinned ones first. */
  whole(): Span[] {
    return [...this.pinned(), ...spansOf(this.unpinned.map((document) => document.whole()))];
  }

  /** Of `render(whole())`. */
  tokens(): number {
    return this.size.now();
  }

  /** Every unpinned sentence that is not yet `read`, once and in order, in parts that each render in `maxTokens`. */
  parts(maxTokens: number, read: Ranges = ''): Span[][] {
    return cutIntoParts(runsOutside(runsIn(read, this.documents), this.unpinned), maxTokens).map(spansOf);
  }

  /** The parts' indexes: those of added documents, then the likeliest to bear on the query first. */
  rank(parts: Span[][], query: string): number[] {
    const index = this.index.now();
    const scores = index.scores(query);
    const worth = parts.map((part) =>
      [...new Set(this.runsOf(part).flatMap((run) => index.passagesIn(run)))]
        .map((id) => scores[id] ?? 0)
        .sort((a, b) => b - a)
        .slice(0, PASSAGES_RANKED)
        .reduce((sum, score, place) => sum + score / (place + 1), 0),
    );
    const isAdded = parts.map((part) => Number(this.runsOf(part).some(({ document }) => document.ref.added)));
    return [...parts.keys()].sort((a, b) => (isAdded[b] ?? 0) - (isAdded[a] ?? 0) || (worth[b] ?? 0) - (worth[a] ?? 0));
  }

  /** The best passages of the unpinned sources, best first. */
  async search(query: string, { limit, embedding }: { limit: number; embedding?: Embedding }): Promise<Span[]> {
    return (await this.index.soon()).search(query, embedding).slice(0, limit).map(spanOf);
  }

  /** The texts whose vectors `search` takes, in its order. */
  passageTexts(): string[] {
    return this.index.now().passages.map((passage) => `${passage.document.ref.name}\n${textOf(passage)}`);
  }

  /** A sentence with what stands before and after it. Empty for an ID that does not exist. */
  around(id: string, tokens = AROUND_TOKENS): Span[] {
    const found = this.documents.find(id);
    if (!found) return [];
    const { document, index } = found;
    const reach = (step: number): number => {
      let [at, room] = [index, Math.min(tokens, AROUND_TOKENS)];
      while (room > 0 && document.sentences.at(at + step)) {
        at += step;
        room -= tokensFollowing({ document, from: at, to: at + 1 });
      }
      return at;
    };
    return spansOf([{ document, from: reach(-1), to: reach(1) + 1 }]);
  }

  outline(maxTokens: number): string {
    return outlineOf(this.documents.all, maxTokens);
  }

  /** The tables that `query` can use, for a prompt, in at most 12,000 characters. Empty when there are none. */
  async describeTables(): Promise<string> {
    return (this.description ??= describe(this.tables));
  }

  /** Whether the query names one of the tables. */
  isQueried(sql: string): boolean {
    const words = new Set(sql.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu));
    return this.tables.some(({ name }) => words.has(name));
  }

  /** One read-only SQLite SELECT. An `error` says how to mend the query. Cells are the documents' own text. */
  async query(sql: string): Promise<QueryResult> {
    return (await import('./tables/query')).runQuery(this.tables, sql);
  }

  /**
   * Pinned sources, whole even if they overrun the room; then, in document order, all the rest if it fits, else the
   * best passages for the query. Nothing in `exclude` is returned again, pinned or not.
   */
  async select(query: string, { tokens, exclude = [] }: { tokens: number; exclude?: Span[] }): Promise<Span[]> {
    if (exclude.length === 0 && (await this.size.soon()) <= tokens) return this.whole();
    const isNew = (span: Span): boolean => !exclude.some((other) => overlap(span, other));
    const pinned = this.pinned().filter(isNew);
    const index = await this.index.soon();
    const scores = index.scores(query);
    const unseen = index.passages
      .map((run, id) => ({ run, id, score: scores[id] ?? 0 }))
      .filter(({ run }) => isNew(spanOf(run)));
    const everything = [...pinned, ...spansOf(unseen.map(({ run }) => run))];
    if (this.fits(everything, tokens)) return everything;

    let room = tokens - estimateTokens(this.render(pinned));
    const chosen: Scored[] = [];
    const take = (passages: Scored[], spared: number): void => {
      for (const passage of spreadOverDocuments(passages)) {
        const cost = index.costs[passage.id] ?? Infinity;
        if (cost > room - spared) continue;
        chosen.push(passage);
        room -= cost;
      }
    };
    const added = unseen.filter(({ run }) => run.document.ref.added);
    // Room for one passage at least, where half the room would hold none.
    const least = Math.min(...added.slice(0, 1).map(({ id }) => index.costs[id] ?? 0), room);
    take(added, Math.min(room * (1 - ADDED_SHARE), room - least));
    const taken = new Set(chosen);
    take(
      unseen.filter((passage) => !taken.has(passage)),
      0,
    );
    return [...pinned, ...spansOf(chosen.sort((a, b) => a.id - b.id).map(({ run }) => run))];
  }

  private runsOf(spans: Span[]): Run[] {
    return spans.map((span) => this.documents.runOf(span));
  }

  private fits(spans: Span[], tokens: number): boolean {
    const characters = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    // The first test spares rendering thousands of pages only to learn that they are too long.
    return characters <= tokens * 10 && estimateTokens(this.render(spans)) <= tokens;
  }

  private *measure(): Generator<void, number> {
    for (const { snapshot } of this.documents.all) yield* cuttingOf(snapshot).inSteps();
    const pieces: string[] = [];
    for (const piece of renderedPieces(this.runsOf(this.whole()))) yield void pieces.push(piece);
    return estimateTokens(pieces.join(''));
  }
}

interface Scored {
  run: Run;
  /** Its place in document order. */
  id: number;
  score: number;
}

function indexesOf({ from, to }: Run): number[] {
  return Array.from({ length: to - from }, (_, at) => from + at);
}

function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end && a.hash === b.hash;
}

/**
 * Best first. A passage counts for less the more that its document has already given, so that one long report cannot
 * crowd out the others. Passages that match nothing come last: each document's opening, in turn.
 */
function spreadOverDocuments(passages: Scored[]): Scored[] {
  const given = new Map<Document, number>();
  return passages
    .toSorted((a, b) => b.score - a.score)
    .map((passage) => {
      const place = (given.get(passage.run.document) ?? 0) + 1;
      given.set(passage.run.document, place);
      return { passage, place, worth: passage.score / Math.sqrt(place) };
    })
    .sort((a, b) => b.worth - a.worth || a.place - b.place || a.passage.id - b.passage.id)
    .map(({ passage }) => passage);
}
