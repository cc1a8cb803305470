import type { Archive } from '../../archive/archive';
import type { DebateRecord } from '../../domain/debate/record';
import type { Coverage, ReadPart, Reading } from '../../domain/evidence/case-file';
import { hasFailed, idsOf, type Checked, type Citation, type Claim } from '../../domain/evidence/citation';
import type { Ranges } from '../../domain/evidence/ranges';
import type { Span } from '../../domain/evidence/source';
import { estimateTokens } from '../../domain/models/call';
import { withCorrection } from '../../domain/review/correction';
import { coverage } from '../../domain/text/similarity';
import { briefText } from '../../prompts/blocks';
import { subjectOf } from '../../prompts/briefing';
import { IMPORTANCE, type Findings } from '../../prompts/reading';
import { coverageOf } from '../../sources/case-file/coverage';
import { caseDossier } from '../../sources/case-file/dossier';
import { mergeAndRank, type Finding } from '../../sources/case-file/findings';
import { checkClaim } from '../../sources/citing/check';
import { spansOf } from '../../sources/library/document';
import { runsIn } from '../../sources/library/ranges';
import type { CorpusKey } from './corpora';
import type { Services } from '../dependencies';
import { parentOf } from '../prepare/lineage';
import { loadReply, storeText } from '../calls/stored';

/** Of the findings that the record lists. The case file may hold more, and the trail has them all. */
const MAX_LISTED_CHARACTERS = 200_000;
const MAX_LISTED_FAILURES = 20;
/** So many of the findings in each part of an added document rank above all others. */
const LEADING_FINDINGS = 3;
/** Shares of a claim's words. */
const ECHO = { ofBrief: 0.6, ofCited: 0.3 };

export interface StoredDossier {
  snapshot: string;
  tokens: number;
}

export interface CompileRequest {
  debate: CorpusKey;
  room: number;
  read: ReadPart[];
  complete: boolean;
  /** Claims that the grounder refused. */
  refused: string[];
}

export interface Compiled {
  dossier: StoredDossier;
  /** Best first, and then some of those that failed. */
  findings: Citation[];
  counts: Reading['findings'];
}

export async function storeDossier(archive: Archive, text: string): Promise<StoredDossier> {
  return { snapshot: await storeText(archive, text), tokens: estimateTokens(text) };
}

/** A weak reader with nothing to report repeats the brief, calls that decisive, and cites any sentence. */
function echoes({ claim, quotes = [] }: Checked, brief: string): boolean {
  return (
    coverage(claim, brief) >= ECHO.ofBrief && coverage(claim, quotes.map(({ quote }) => quote).join(' ')) < ECHO.ofCited
  );
}

/** Checks, merges and ranks the reader's findings, and writes the case file from as many as fit. */
export async function compileCaseFile({ archive, corpora }: Services, request: CompileRequest): Promise<Compiled> {
  const record = (await archive.record(request.debate.id)) as DebateRecord;
  const { library } = await corpora.get(request.debate);
  await library.prepare({ index: true });
  const citable = { documents: library.documents, lookups: [], allowed: record.settings.grounding.allowed };
  const findingOf = (claim: Claim, weight: number, place: number): Finding => {
    const checked = withCorrection(checkClaim(claim, citable), record.precedent.corrections);
    const isNew =
      place < LEADING_FINDINGS && idsOf(checked).some((id) => library.documents.find(id)?.document.ref.added);
    const refused = request.refused.includes(claim.claim) && { verdict: 'unsupported' as const };
    return {
      citation: { ...checked, ...refused, seat: 'reader', turn: '' },
      weight: echoes(checked, briefText(record.brief)) ? -1 : weight + (isNew ? IMPORTANCE.length : 0),
      place,
      repeats: [],
    };
  };

  const parent = await parentOf(archive, record);
  const relied = (parent?.citations ?? []).filter(({ verdict, withdrawn }) => verdict === 'verified' && !withdrawn);
  const carried = relied
    .map((citation) => findingOf({ ...citation, cites: idsOf(citation), given: undefined }, 1, 0))
    .filter(({ citation }, index) => !hasFailed(citation) && citation.quote === relied[index]?.quotes?.[0]?.quote);

  const found: Finding[] = [];
  const read = request.read.toSorted((a, b) => a.ranges.localeCompare(b.ranges, 'en', { numeric: true }));
  const spans = read.map(({ ranges }) => spansOf(runsIn(ranges, library.documents)));
  for (const { stored } of library.rank(spans, subjectOf(record.brief)).flatMap((index) => read[index] ?? [])) {
    const { findings } = (await loadReply(archive, stored)).content as Findings;
    found.push(
      ...findings.map(({ importance = 'notable', ...claim }, place) =>
        findingOf(claim, IMPORTANCE.indexOf(importance), place),
      ),
    );
  }

  const usable = [...carried, ...found].filter(({ citation }) => citation.check?.result === 'found');
  const ranked = mergeAndRank(usable);
  const { text, kept } = caseDossier(library, ranked, request);
  const failed = found.map(({ citation }) => citation).filter(hasFailed);
  const standing = ranked.slice(0, kept).flatMap(({ citation }) => (hasFailed(citation) ? [] : citation));
  let size = 0;
  const listed = standing.filter((citation) => (size += JSON.stringify(citation).length) <= MAX_LISTED_CHARACTERS);
  return {
    dossier: await storeDossier(archive, text),
    findings: [...listed, ...failed.slice(0, MAX_LISTED_FAILURES)],
    counts: {
      found: carried.length + found.length,
      failed: failed.length,
      merged: usable.length - ranked.length,
      left_out: ranked.length - kept,
    },
  };
}

export interface CoverageRequest {
  debate: CorpusKey;
  read: Ranges;
  /** The passages that seats were shown. */
  shown: Span[];
  failed: { ranges: Ranges; reason: string }[];
  /** Why the rest was not read. */
  otherwise: string;
}

export async function measureCoverage({ corpora }: Services, request: CoverageRequest): Promise<Coverage> {
  const { library } = await corpora.get(request.debate);
  await library.prepare();
  const { documents } = library;
  const seen = [...runsIn(request.read, documents), ...request.shown.map((span) => documents.runOf(span))];
  const failed = [...new Set(request.failed.map(({ reason }) => reason))].map((reason) => ({
    reason,
    runs: request.failed.filter((part) => part.reason === reason).flatMap(({ ranges }) => runsIn(ranges, documents)),
  }));
  return coverageOf(documents, seen, failed, request.otherwise);
}
