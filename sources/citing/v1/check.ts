import type { Evidence, QuoteCheck } from '../../../domain/evidence/citation';
import { missingFigures } from '../../../domain/evidence/figures-v1';
import type { LoadedSource } from '../../../domain/evidence/source';
import { isAllowed } from '../../loading/hosts';
import { citedUrl, sourceAt, sourceNamed } from '../cited';
import { findQuote } from './find';

/** The checker of release 0.1.0. Its trails and open debates are checked with it still, so it must not change. */
export function checkQuote(evidence: Evidence, sources: LoadedSource[], allowed: string[]): QuoteCheck {
  const missing_figures = missingFigures(evidence.claim, evidence.quote);
  const failed = (result: QuoteCheck['result']): QuoteCheck => ({ result, span: null, missing_figures });

  const url = citedUrl(evidence.source);
  if (url && !isAllowed(url, allowed)) return failed('not_allowed');
  const source =
    sources.find(({ ref }) => ref.name === evidence.source) ??
    (url ? sourceAt(url, sources) : sourceNamed(evidence.source, sources));
  if (!source) return failed('unknown_source');

  const { ref, snapshot } = source;
  const found = findQuote(evidence.quote, snapshot);
  if (!found) return failed('quote_not_found');
  const location = snapshot.marks.findLast(({ start }) => start <= found.start)?.label ?? '';
  return { result: 'found', span: { source: ref.name, hash: snapshot.hash, location, ...found }, missing_figures };
}
