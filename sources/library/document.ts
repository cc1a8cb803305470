import {
  inForce,
  type LoadedSource,
  numberOf,
  type Snapshot,
  type SourceRef,
  type Span,
} from '../../domain/evidence/source';
import { MootError } from '../../domain/errors';
import { type Sentences, sentencesOf } from '../sentences';
import { Captions } from './captions';

/** A document's sentences from index `from` up to, but not including, `to`. */
export interface Run {
  document: Document;
  from: number;
  to: number;
}

export interface Quote {
  id: string;
  source: string;
  location: string;
  /** The whole sentence, on one line. */
  quote: string;
  span: Span;
}

const captions = new WeakMap<Snapshot, Captions>();

/** A source with its number, and so with IDs for its sentences. */
export class Document {
  readonly ref: SourceRef;
  readonly snapshot: Snapshot;
  readonly number: number;
  /** Such as `D3`. */
  readonly label: string;
  private cut?: Sentences;

  constructor({ ref, snapshot }: LoadedSource, index: number) {
    this.ref = ref;
    this.snapshot = snapshot;
    this.number = numberOf(ref, index);
    this.label = `D${this.number}`;
  }

  get sentences(): Sentences {
    return (this.cut ??= sentencesOf(this.snapshot));
  }

  get captions(): Captions {
    const found = captions.get(this.snapshot) ?? new Captions(this.sentences);
    captions.set(this.snapshot, found);
    return found;
  }

  id(index: number): string {
    return `${this.label}.${index + 1}`;
  }

  quote(index: number): Quote {
    const span = spanOf({ document: this, from: index, to: index + 1 });
    const { source, location } = span;
    return { id: this.id(index), source, location, quote: this.sentences.text(index), span };
  }

  whole(): Run {
    return { document: this, from: 0, to: this.sentences.length };
  }
}

/** A debate's documents, found by a span or by an ID. */
export class Documents {
  /** Without those that a corrected file has replaced, which an ID or a span still finds. */
  readonly all: Document[];
  private readonly byKey = new Map<string, Document>();

  constructor(sources: LoadedSource[]) {
    const given = sources.map((source, index) => new Document(source, index));
    this.all = inForce(given);
    for (const document of given) {
      // Two files may have the same text, so a span's hash alone does not tell its document.
      this.byKey.set(`${document.snapshot.hash} ${document.ref.name}`, document).set(document.label, document);
    }
  }

  runOf(span: Span): Run {
    const document = this.byKey.get(`${span.hash} ${span.source}`);
    if (!document) throw new MootError(`${span.source} is not among the debate's sources.`);
    return { document, ...document.sentences.touching(span) };
  }

  /** Takes `D3.41`, and the `[D3.41]` or `d3.41` that a model may write for it. */
  find(id: string): { document: Document; index: number } | undefined {
    const [, number, sentence] = /^\[?D(\d{1,9})\.(\d{1,9})\]?$/i.exec(id.trim()) ?? [];
    const document = this.byKey.get(`D${Number(number)}`);
    const index = Number(sentence) - 1;
    return document?.sentences.at(index) && { document, index };
  }
}

export function spanOf({ document: { ref, snapshot, sentences }, from, to }: Run): Span {
  const [start, end] = [sentences.start(from), sentences.end(to - 1)];
  return { source: ref.name, hash: snapshot.hash, location: sentences.location(from), start, end };
}

/** A run for each page or section that the run has sentences in. */
export function bySection({ document, from, to }: Run): Run[] {
  const runs: Run[] = [];
  for (let index = from; index < to; index++) {
    const last = runs.at(-1);
    if (last && document.sentences.mark(index) === document.sentences.mark(last.from)) last.to++;
    else runs.push({ document, from: index, to: index + 1 });
  }
  return runs;
}

/** A span for each stretch of neighbouring runs in one page or section. */
export function spansOf(runs: Run[]): Span[] {
  const joined: Run[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    if (last?.document === run.document && last.to === run.from) last.to = run.to;
    else joined.push({ ...run });
  }
  return joined.flatMap(bySection).map(spanOf);
}
