import { estimateTokens } from '../domain/models/call';
import type { Document, Run } from './library/document';
import { inert } from '../domain/text/inert';
import { asAttribute } from './render';

const MAX_INDENT = 40;

/**
 * Passages as a model sees them: a sentence a line, after its ID. A line with no ID is moot's own, so a document
 * cannot forge one. Archived prompts are reproduced with this.
 */
export function renderRuns(runs: Run[]): string {
  return [...renderedPieces(runs)].join('');
}

export function* renderedPieces(runs: Run[]): Generator<string> {
  let last: Run | undefined;
  for (const run of runs.filter(({ from, to }) => from < to)) {
    if (last?.document === run.document && last.to <= run.from) yield continuation(run, last.to);
    else yield `${last ? '</source>\n\n' : ''}${opening(run)}`;
    last = run;
  }
  if (last) yield '</source>';
}

/** The most that a run adds to a rendering, wherever it stands. */
export function tokensAlone(run: Run): number {
  return estimateTokens(`${opening(run)}</source>\n\n`);
}

/** What a run adds straight after the sentence before it. */
export function tokensFollowing(run: Run): number {
  return estimateTokens(continuation(run, run.from));
}

function opening(run: Run): string {
  const { ref, sentences } = run.document;
  const attributes = Object.entries({ name: ref.name, location: sentences.location(run.from), date: ref.date })
    .map(([key, value]) => (value ? ` ${key}="${asAttribute(inert(value))}"` : ''))
    .join('');
  return `<source${attributes}>\n${captionLine(run)}${numberedLines(run)}`;
}

/** `shownTo` is the index after the last sentence that the block has shown. */
function continuation(run: Run, shownTo: number): string {
  const { document, from } = run;
  const gap = from > shownTo;
  return `${gap ? '…\n' : ''}${locationLine(document, from, shownTo - 1)}${gap ? captionLine(run) : ''}${numberedLines(run)}`;
}

function numberedLines({ document, from, to }: Run): string {
  const lines: string[] = [];
  for (let index = from; index < to; index++) {
    const location = index > from ? locationLine(document, index, index - 1) : '';
    lines.push(
      `${location}[${document.id(index)}] ${indentOf(document, index)}${inert(document.sentences.text(index))}\n`,
    );
  }
  return lines.join('');
}

function locationLine({ sentences }: Document, index: number, previous: number): string {
  if (sentences.mark(index) === sentences.mark(previous)) return '';
  const location = sentences.location(index);
  return sentences.kind(index) === 'heading' || !location ? '\n' : `(${inert(location)})\n`;
}

function captionLine({ document, from }: Run): string {
  const caption = document.captions.textAbove(from);
  return caption && `(under: ${inert(caption)})\n`;
}

function indentOf({ sentences, snapshot }: Document, index: number): string {
  if (sentences.kind(index) !== 'code') return '';
  const start = sentences.start(index);
  return /[ \t]*$/.exec(snapshot.text.slice(Math.max(0, start - MAX_INDENT), start))?.[0] ?? '';
}
