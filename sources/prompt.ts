import type { LoadedSource, Span } from '../domain/evidence/source';
import type { Message } from '../domain/models/call';
import { isDossier, isExcerpt, type Part, type PromptMessage } from '../domain/models/prompt';
import { Documents } from './library/document';
import { runsIn } from './library/ranges';
import { renderRuns } from './numbered';
import { renderPassages } from './render';

const ONLY_PASSAGES = 'You see only some passages of the documents. What is not shown may still be in them.';

/** What the places in a prompt are filled from. */
export interface Filling {
  /**
   * How passages are written out: 1 is plain text, and 2 has sentence IDs. A call is archived some time after it is
   * made, perhaps by a later build, so a change takes a new number, and the old rendering stays.
   */
  version: number;
  documents: Documents;
  /** The text of a source or a dossier. */
  textOf(hash: string): string;
}

export function fillingOf(version: number, sources: LoadedSource[], dossiers = new Map<string, string>()): Filling {
  const textOf = (hash: string): string =>
    dossiers.get(hash) ?? sources.find(({ ref }) => ref.hash === hash)?.snapshot.text ?? '';
  return { version, documents: new Documents(sources), textOf };
}

export function renderSpans(spans: Span[], { version, documents, textOf }: Filling): string {
  return version === 1 ? renderPassages(spans, textOf) : renderRuns(spans.map((span) => documents.runOf(span)));
}

/** The messages as a model gets them. `passages` holds the spans for each part that the worker chose, in order. */
export function fillPrompt(template: PromptMessage[], passages: Span[][], filling: Filling): Message[] {
  const remaining = [...passages];
  const fill = (part: Part): string => {
    if (typeof part === 'string') return part;
    if (isExcerpt(part)) return renderRuns(runsIn(part.ranges, filling.documents));
    const spans = remaining.shift() ?? [];
    if (!isDossier(part) || spans.length === 0) return renderSpans(spans, filling);
    if (spans[0]?.hash === part.snapshot) return filling.textOf(part.snapshot);
    return `${ONLY_PASSAGES}\n\n${renderSpans(spans, filling)}`;
  };
  return template.map(({ parts, ...message }) => ({
    ...message,
    content: parts.map(fill).filter(Boolean).join('\n\n'),
  }));
}
