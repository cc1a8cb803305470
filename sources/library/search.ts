import { LRUCache } from 'lru-cache';
import MiniSearch from 'minisearch';
import { MootError } from '../../domain/errors';
import { estimateTokens } from '../../domain/models/call';
import { tokensAlone } from '../numbered';
import { cuttingOf } from '../sentences';
import { termsOf } from '../terms';
import { bySection, type Document, type Run } from './document';

/** About 500 characters of English, so that two passages fit the smallest useful room. */
const PASSAGE_TOKENS = 170;
const MAX_QUERY_TERMS = 120;
const MAX_TITLE = 150;
/** Reciprocal rank fusion's usual constant. */
const FUSION_K = 60;
const POSITION = /^p\. \d+(?:, OCR)?$|(?:^|, )(?:rows|lines) \d+-\d+$/;

/** A query's vector, and one for each of the library's `passageTexts()`. */
export interface Embedding {
  query: number[];
  passages: ArrayLike<number>[];
}

/** The documents in passages of whole sentences, and a BM25 index of them. */
export class SearchIndex {
  readonly passages: Run[] = [];
  /** The most tokens that each passage adds to a rendering. */
  readonly costs: number[] = [];
  /** For each document, the passage that each of its sentences is in. */
  private readonly passageIds = new Map<Document, Uint32Array>();
  private readonly index = new MiniSearch({ fields: ['text'], tokenize: termsOf, processTerm: (term) => term });
  /** For each word of a document's name, folder or title, the documents that have it there. */
  private readonly named = new Map<string, Set<Document>>();

  /** A seat's lookups and its speech ask the same, in each round. */
  private readonly recent = new LRUCache<string, Float64Array>({ max: 16, memoMethod: (query) => this.score(query) });

  private constructor(private readonly documentCount: number) {}

  static *build(documents: Document[]): Generator<void, SearchIndex> {
    const built = new SearchIndex(documents.length);
    for (const document of documents) {
      yield* cuttingOf(document.snapshot).inSteps();
      const ids = new Uint32Array(document.sentences.length);
      built.passageIds.set(document, ids);
      for (const term of nameTerms(document)) built.named.set(term, (built.named.get(term) ?? new Set()).add(document));
      for (const section of bySection(document.whole())) {
        for (const passage of passagesOf(section)) {
          const id = built.passages.push(passage) - 1;
          ids.fill(id, passage.from, passage.to);
          built.costs.push(tokensAlone(passage));
          built.index.add({ id, text: textOf(passage) });
          yield;
        }
      }
    }
    return built;
  }

  passagesIn({ document, from, to }: Run): number[] {
    return [...new Set(this.passageIds.get(document)?.subarray(from, to))];
  }

  /** Each passage's score, and 0 where nothing matches. */
  scores(query: string): Float64Array {
    return this.recent.memo(query);
  }

  private score(query: string): Float64Array {
    const terms = [...new Set(termsOf(query))].slice(0, MAX_QUERY_TERMS);
    const scores = new Float64Array(this.passages.length);
    for (const { id, score } of this.index.search(terms.join(' '), { tokenize: (text) => text.split(' ') })) {
      scores[id] = score;
    }
    // A name is weighed by how few documents bear it. Counted by passages, a long document's name would seem common.
    const weights = new Map<Document, number>();
    for (const documents of terms.flatMap((term) => this.named.get(unpadded(term)) ?? [])) {
      const weight = Math.log((this.documentCount + 0.5) / documents.size);
      for (const document of documents) weights.set(document, (weights.get(document) ?? 0) + weight);
    }
    return scores.map((score, id) => {
      const weight = weights.get((this.passages[id] as Run).document) ?? 0;
      return score * (1 + weight) + weight;
    });
  }

  /** The passages that match, best first. */
  search(query: string, embedding?: Embedding): Run[] {
    let scores = this.scores(query);
    if (embedding) {
      const fused = new Float64Array(scores.length);
      for (const ranking of [bestFirst(scores), bestFirst(this.similarities(embedding))]) {
        ranking.forEach((id, rank) => (fused[id] = (fused[id] ?? 0) + 1 / (FUSION_K + rank + 1)));
      }
      scores = fused;
    }
    return bestFirst(scores).map((id) => this.passages[id] as Run);
  }

  private similarities({ query, passages }: Embedding): Float64Array {
    if (passages.length !== this.passages.length || passages.some(({ length }) => length !== query.length)) {
      throw new MootError(`Search needs ${this.passages.length} vectors of ${query.length} numbers, one a passage.`);
    }
    return Float64Array.from(passages, (vector) => cosine(query, vector));
  }
}

/** A passage with the heading and caption that it stands under. */
export function textOf({ document: { sentences, captions }, from, to }: Run): string {
  const heading = sentences.kind(from) === 'heading' ? '' : sentences.location(from).replace(POSITION, '');
  // With its line ends, by which a word that was hyphenated over two lines is known.
  return [heading, captions.textAbove(from), sentences.stretch(from, to)].filter(Boolean).join('\n');
}

function* passagesOf({ document, from, to }: Run): Generator<Run> {
  const { sentences } = document;
  let [start, tokens] = [from, 0];
  for (let index = from; index < to; index++) {
    // The one token is for its ID, without which a passage could hold hundreds of very short lines.
    const cost = estimateTokens(sentences.stretch(index, index + 1)) + 1;
    if (index > start && tokens + cost > PASSAGE_TOKENS) {
      yield { document, from: start, to: index };
      [start, tokens] = [index, 0];
    }
    tokens += cost;
  }
  yield { document, from: start, to };
}

function nameTerms({ ref, sentences }: Document): string[] {
  const path = `${ref.folder ?? ''} ${ref.name.replace(/\.[a-z]{2,4}$/i, '')}`;
  const hasTitle = sentences.kind(0) === 'heading' || sentences.kind(0) === 'title';
  const title = hasTitle ? sentences.text(0).slice(0, MAX_TITLE) : '';
  return termsOf(`${path} ${path.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')} ${title}`).map(unpadded);
}

/** So that "contract 17" finds contract-017.pdf. */
function unpadded(term: string): string {
  return term.replace(/^0+(?=\d)/, '');
}

function bestFirst(scores: Float64Array): number[] {
  const scoreOf = (id: number): number => scores[id] ?? 0;
  return [...scores.keys()].filter((id) => scoreOf(id) > 0).sort((a, b) => scoreOf(b) - scoreOf(a));
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    const x = a[at] ?? 0;
    const y = b[at] ?? 0;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product / (Math.sqrt(squaresA * squaresB) || 1);
}
