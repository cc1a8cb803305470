import { queryOf, type Lookup } from '../../domain/evidence/case-file';
import {
  MAX_CITES,
  type Checked,
  type Claim,
  type Place,
  type Quote,
  type QuoteCheck,
} from '../../domain/evidence/citation';
import { checkFigures, figuresIn, type CitedText } from '../../domain/evidence/quantities/check';
import { oneLine } from '../../domain/text/printable';
import { coverage } from '../../domain/text/similarity';
import { isAllowed } from '../loading/hosts';
import type { Document, Documents } from '../library/document';
import { citedUrl, sourceAt, sourceNamed } from './cited';
import { holds, locate } from './locate';
import { successorOf } from './successor';

const MAX_NEIGHBOUR = 300;
const SAME_WORDS = 0.8;

/** All that a claim can cite. */
export interface Citable {
  documents: Documents;
  lookups: Lookup[];
  /** The hosts that sources may come from. */
  allowed: string[];
}

interface Found {
  quote: Quote;
  place: Place;
  lookup?: Lookup;
}

type Search = { found: Found[]; result: QuoteCheck['result']; problem?: string };

/** Looks up the sentences that a claim cites, and recomputes its figures. Pure, so that an audit can do it again. */
export function checkClaim(given: Claim, citable: Citable): Checked {
  const { claim, cites = [], calculation = '' } = given;
  // With tools and no documents, a seat that has seen no result can only say what it believes.
  if (citable.documents.all.length === 0 && cites.length === 0 && !given.quote) {
    const nothing = { source: given.source ?? '', quote: '', quotes: [], check: null };
    return {
      claim,
      cites,
      calculation,
      ...nothing,
      verdict: 'unchecked',
      reason: 'It cites nothing, and there are no sources.',
    };
  }
  const byQuote = cites.length === 0 && Boolean(given.source);
  const { found, result, ...search } = byQuote ? findQuoted(given, citable) : findCited(given, citable);
  const texts = [...found.map(citedText), ...(given.given ?? []).map((text) => ({ text, context: '' }))];
  const figures = result === 'found' ? checkFigures(claim, texts, calculation) : undefined;
  const unsourced = found.find(({ lookup }) => lookup?.unsourced)?.lookup?.unsourced;
  const problem = search.problem ?? unsourced ?? (figures?.ok === false ? figures.reason : undefined);
  const lacking =
    figures?.ok === false ? figuresIn(claim).filter(({ text }) => !checkFigures(text, texts, calculation).ok) : [];

  const [first] = found;
  return {
    claim,
    cites,
    calculation,
    source: (byQuote ? given.source : first?.quote.source) ?? '',
    quote: (byQuote ? given.quote : first?.quote.quote) ?? '',
    quotes: found.map(({ quote }) => quote),
    ...(given.given && { given: given.given }),
    verdict: result !== 'found' ? result : problem ? 'unsupported' : 'unchecked',
    reason: problem ?? 'The grounder was not asked.',
    ...(problem && { note: problem }),
    check: {
      version: 2,
      result,
      span: first?.place.span ?? null,
      missing_figures: lacking.map(({ text }) => text),
      ...(problem && { problem }),
      ...(figures?.ok && figures.working && { working: figures.working }),
      places: found.map(({ place }) => place),
    },
  };
}

function findCited({ claim, cites = [] }: Claim, { documents, lookups }: Citable): Search {
  if (cites.length === 0) return { found: [], result: 'quote_not_found', problem: 'It cites no sentence.' };
  const found = new Map<string, Found>();
  const unknown: string[] = [];
  for (const id of cites) {
    let sentence = documents.find(id);
    if (sentence && !documents.all.includes(sentence.document)) {
      const { name } = sentence.document.ref;
      const document = documents.all.find(({ ref }) => ref.name === name) as Document;
      const index = successorOf(sentence.document, sentence.index, document);
      if (index === undefined)
        return { found: [], result: 'quote_not_found', problem: `The corrected ${name} no longer has ${id}.` };
      sentence = { document, index };
    }
    const one = sentence ? sentenceAt(sentence.document, sentence.index) : rowAt(id, lookups);
    if (one) found.set(one.quote.id, one);
    else unknown.push(oneLine(id, 30));
    const meant = sentence && underHeading(sentence.document, sentence.index, claim);
    if (meant) found.set(meant.quote.id, meant);
  }
  return unknown.length === 0
    ? { found: [...found.values()], result: 'found' }
    : {
        found: [...found.values()],
        result: 'quote_not_found',
        problem: `No sentence has the ID ${unknown.join(', ')}.`,
      };
}

function findQuoted({ source = '', quote = '' }: Claim, { documents: { all }, allowed, lookups }: Citable): Search {
  const failed = (result: QuoteCheck['result'], problem: string): Search => ({ found: [], result, problem });
  const row = lookups
    .filter(({ server, tool, result }) => server && [server, tool, result].includes(source))
    .flatMap((lookup) =>
      lookup.rows.flatMap(
        (text, at) => (holds(text, quote) ? rowAt(`${lookup.result}.${at + 1}`, [lookup]) : undefined) ?? [],
      ),
    )[0];
  if (row) return { result: 'found', found: [row] };
  const url = citedUrl(source);
  if (url && !isAllowed(url, allowed)) return failed('not_allowed', `${url.host} is not an allowed host.`);
  const document = all.find(({ ref }) => ref.name === source) ?? (url ? sourceAt(url, all) : sourceNamed(source, all));
  if (!document) return failed('unknown_source', `There is no source called "${oneLine(source, 80)}".`);

  const run = locate(quote, document);
  if (!run) return failed('quote_not_found', `The quote is not in ${document.ref.name}.`);
  if (run.to - run.from > MAX_CITES) return failed('quote_not_found', `The quote is over ${MAX_CITES} sentences.`);
  return {
    result: 'found',
    found: Array.from({ length: run.to - run.from }, (_, at) => sentenceAt(document, run.from + at)),
  };
}

const isHeading = ({ sentences }: Document, index: number): boolean =>
  sentences.kind(index) === 'heading' || sentences.kind(index) === 'title';

/** A small model may cite a heading for the sentence under it. That sentence is added when the claim has its words. */
function underHeading(document: Document, index: number, claim: string): Found | undefined {
  const { sentences } = document;
  const isMeant =
    isHeading(document, index) &&
    sentences.at(index + 1) &&
    coverage(claim, sentences.text(index + 1)) >= SAME_WORDS &&
    coverage(claim, sentences.text(index)) < SAME_WORDS;
  return isMeant ? sentenceAt(document, index + 1) : undefined;
}

function sentenceAt(document: Document, index: number): Found {
  const { span, ...quote } = document.quote(index);
  const { sentences, captions } = document;
  const neighbour = (at: number): string => (sentences.at(at) ? oneLine(sentences.text(at), MAX_NEIGHBOUR) : '');
  const place = { span, under: captions.textAbove(index), before: neighbour(index - 1), after: neighbour(index + 1) };
  return { quote, place: isHeading(document, 0) ? { ...place, title: neighbour(0) } : place };
}

function rowAt(id: string, lookups: Lookup[]): Found | undefined {
  const [, result, row] = /^\[?T(\d{1,9})\.(\d{1,9})\]?$/i.exec(id.trim()) ?? [];
  const lookup = lookups.find((candidate) => candidate.result === `T${Number(result)}`);
  const text = lookup?.rows[Number(row) - 1];
  if (!lookup || text === undefined) return undefined;
  const neighbour = (at: number): string => (lookup.server ? oneLine(lookup.rows[at] ?? '', MAX_NEIGHBOUR) : '');
  return {
    lookup,
    quote: { id: `${lookup.result}.${Number(row)}`, source: lookup.tool, location: lookup.result, quote: text },
    place: { span: null, under: queryOf(lookup), before: neighbour(Number(row) - 2), after: neighbour(Number(row)) },
  };
}

function citedText({ quote: { quote, source, location }, place: { under, before, after }, lookup }: Found): CitedText {
  return {
    text: quote,
    context: [source, location, under, before, after].filter(Boolean).join('\n'),
    computed: Boolean(lookup && !lookup.server),
  };
}
