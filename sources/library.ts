import { setImmediate as breathe } from 'node:timers/promises';
import type MiniSearch from 'minisearch';
import { estimateTokens } from '../domain/models/call';
import type { LoadedSource, Span } from '../domain/evidence/source';
import { passagesOf, wholeSpans } from './passages';
import { renderPassages } from './render';
import { termsOf } from './terms';

const MAX_QUERY_TERMS = 120;
const PASSAGES_BETWEEN_BREATHS = 200;

interface Passage {
  /** Its place in document order. */
  id: number;
  span: Span;
  section: Span;
  tokens: number;
}

interface Index {
  passages: Passage[];
  search: MiniSearch;
}

/** A debate's sources, from which each turn is given what fits. */
export class Library {
  private readonly texts: Map<string, string>;
  private readonly pinned: Span[];
  private readonly sections: Span[];
  private index?: Promise<Index>;

  constructor(sources: LoadedSource[]) {
    this.texts = new Map(sources.map(({ snapshot }) => [snapshot.hash, snapshot.text]));
    this.pinned = sources.filter(({ ref }) => ref.pinned).flatMap(wholeSpans);
    this.sections = sources.filter(({ ref }) => !ref.pinned).flatMap(wholeSpans);
  }

  /**
   * Pinned sources, whole even if they overrun the room; then, in document order, all the rest if it fits, else the
   * best passages for the query. Nothing in `exclude` is returned again, pinned or not.
   */
  async select(query: string, { tokens, exclude = [] }: { tokens: number; exclude?: Span[] }): Promise<Span[]> {
    const isNew = (span: Span): boolean => !exclude.some((other) => overlap(span, other));
    const pinned = this.pinned.filter(isNew);
    if (this.sections.every(isNew) && this.fits([...pinned, ...this.sections], tokens)) {
      return [...pinned, ...this.sections];
    }

    const { passages, search } = await (this.index ??= this.buildIndex());
    const unseen = passages.filter(({ span }) => isNew(span));
    const everything = [...pinned, ...joinNeighbours(unseen)];
    if (this.fits(everything, tokens)) return everything;

    const terms = [...new Set(termsOf(query))].slice(0, MAX_QUERY_TERMS);
    const hits = search.search(terms.join(' '), { tokenize: (text) => text.split(' ') });
    const scores = new Map<number, number>(hits.map(({ id, score }) => [id, score]));
    let room = tokens - estimateTokens(this.render(pinned));
    const chosen: Passage[] = [];
    for (const passage of ranked(unseen, scores)) {
      if (passage.tokens > room) continue;
      chosen.push(passage);
      room -= passage.tokens;
    }
    return [...pinned, ...joinNeighbours(chosen.sort((a, b) => a.id - b.id))];
  }

  private fits(spans: Span[], tokens: number): boolean {
    const characters = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    // The first test spares rendering thousands of pages only to learn that they are too long.
    return characters <= tokens * 10 && estimateTokens(this.render(spans)) <= tokens;
  }

  private render(spans: Span[]): string {
    return renderPassages(spans, (hash) => this.texts.get(hash) ?? '');
  }

  private async buildIndex(): Promise<Index> {
    const { default: Search } = await import('minisearch');
    const search = new Search({ fields: ['text'], tokenize: termsOf, processTerm: (term) => term });
    const passages: Passage[] = [];
    for (const section of this.sections) {
      const text = this.texts.get(section.hash) ?? '';
      const heading = /^p\. \d+$/.test(section.location) ? '' : section.location;
      for (const span of passagesOf(section, text)) {
        const id = passages.length;
        passages.push({ id, span, section, tokens: estimateTokens(`\n\n${this.render([span])}`) });
        search.add({ id, text: `${heading}\n${text.slice(span.start, span.end)}` });
        if (id % PASSAGES_BETWEEN_BREATHS === 0) await breathe();
      }
    }
    return { passages, search };
  }
}

function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end && a.hash === b.hash;
}

/**
 * Best first. A passage counts for less the more that its document has already given, so that one long report cannot
 * crowd out the others. Passages that match nothing come last: each document's opening, in turn.
 */
function ranked(passages: Passage[], scores: Map<number, number>): Passage[] {
  const given = new Map<string, number>();
  return passages
    .map((passage) => ({ passage, score: scores.get(passage.id) ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .map(({ passage, score }) => {
      const place = (given.get(passage.span.source) ?? 0) + 1;
      given.set(passage.span.source, place);
      return { passage, place, worth: score / Math.sqrt(place) };
    })
    .sort((a, b) => b.worth - a.worth || a.place - b.place || a.passage.id - b.passage.id)
    .map(({ passage }) => passage);
}

function joinNeighbours(passages: Passage[]): Span[] {
  const spans: Span[] = [];
  passages.forEach(({ id, span, section }, index) => {
    const [before, last] = [passages[index - 1], spans.at(-1)];
    // A long run of blanks between two passages was not counted in their cost.
    if (last && before?.id === id - 1 && before.section === section && span.start - last.end < 20) last.end = span.end;
    else spans.push({ ...span });
  });
  return spans;
}
