import { formatRanges, parseRanges, type Ranges } from '../../domain/evidence/ranges';
import type { Document, Documents, Run } from './document';

/** A range of a document that is not there is left out. */
export function runsIn(ranges: Ranges, documents: Documents): Run[] {
  return parseRanges(ranges).flatMap(({ document: number, first, last }) => {
    const document = documents.find(`D${number}.${first}`)?.document;
    return document ? { document, from: first - 1, to: Math.min(last, document.sentences.length) } : [];
  });
}

export function rangesOf(runs: Run[]): Ranges {
  return formatRanges(runs.map(({ document, from, to }) => ({ document: document.number, first: from + 1, last: to })));
}

/** The sentences of `documents` that are in none of `runs`. */
export function runsOutside(runs: Run[], documents: Document[]): Run[] {
  const inside = new Map<Document, Run[]>(documents.map((document) => [document, []]));
  for (const run of runs) inside.get(run.document)?.push(run);
  return [...inside].flatMap(([document, own]) => {
    const end = document.sentences.length;
    const outside: Run[] = [];
    let next = 0;
    for (const { from, to } of [...own.sort((a, b) => a.from - b.from), { from: end, to: end }]) {
      if (from > next) outside.push({ document, from: next, to: from });
      next = Math.max(next, to);
    }
    return outside;
  });
}

/** The runs in the order of the documents, with no sentence twice. */
export function inOrder(runs: Run[], { all }: Documents): Run[] {
  const touched = new Set(runs.map(({ document }) => document));
  const documents = all.filter((document) => touched.has(document));
  return runsOutside(runsOutside(runs, documents), documents);
}
