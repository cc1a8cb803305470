import { sha256 } from '../../archive/chain';
import type { Inspector, Verification } from '../../archive/verify/report';
import type { Citation, QuoteCheck } from '../../domain/evidence/citation';
import { oneLine } from '../../domain/text/printable';
import { DIMENSIONS, findDisputes, type Dispute } from '../../domain/review/score';
import type { Settings } from '../../domain/config/settings';
import type { LoadedSource } from '../../domain/evidence/source';
import { checkQuote } from '../../sources/quotes';

function describeCheck(check: QuoteCheck | null): string {
  if (!check) return 'not checked';
  const { result, span, missing_figures } = check;
  const place = span ? ` in ${span.source} at ${span.start}-${span.end}` : '';
  return result + place + (missing_figures.length > 0 ? `, lacking ${missing_figures.join(', ')}` : '');
}

function keyOfDispute({ subject, scores }: Dispute): string {
  const points = scores.map((score) => [score.judge, score.round, ...DIMENSIONS.map((dimension) => score[dimension])]);
  return JSON.stringify([subject, points.sort()]);
}

function citationProblem(citation: Citation, check: QuoteCheck | null): string | undefined {
  const cited = `${citation.seat}'s citation "${oneLine(citation.quote, 60)}"`;
  const [recorded, computed] = [describeCheck(citation.check), describeCheck(check)];
  if (recorded !== computed || citation.check?.span?.hash !== check?.span?.hash) {
    return `${cited} is recorded as ${recorded}, but its sources give ${computed}`;
  }
  const verifiable = check?.result === 'found' && check.missing_figures.length === 0;
  return citation.verdict === 'verified' && !verifiable ? `${cited} is marked verified, but is ${computed}` : undefined;
}

/** Computes again what moot's code decided in a debate: each quote check, and which scores needed a person. */
export function createInspector(tally: Pick<Verification, 'citations' | 'scorings'>): Inspector {
  let settings: Settings | undefined;
  let concluded = false;
  const checks = new Map<string, QuoteCheck | null>();
  const reviewed = new Set<string>();
  const unreviewed = new Map<string, string>();

  /** The grounder's verdict repeats a check, and a reviewer may have added sources in between. */
  const recheck = (citation: Citation, sources: LoadedSource[], allowed: string[]): QuoteCheck | null => {
    const key = sha256(
      JSON.stringify([citation.turn, citation.claim, citation.source, citation.quote, citation.check]),
    );
    if (!checks.has(key)) {
      checks.set(key, sources.length > 0 ? checkQuote(citation, sources, allowed) : null);
      if (sources.length > 0) tally.citations += 1;
    }
    return checks.get(key) ?? null;
  };

  return (event, sources) => {
    if (event.type === 'started' || event.type === 'resumed') settings = event.settings;
    if (!settings) return [];
    const { allowed } = settings.grounding;
    switch (event.type) {
      case 'citations':
        return event.citations.flatMap(
          (citation) => citationProblem(citation, recheck(citation, sources, allowed)) ?? [],
        );
      case 'scored':
        tally.scorings += 1;
        for (const dispute of findDisputes(event.subjects, event.scores, settings.review.gap)) {
          const problem = `the judges left ${dispute.subject} unsettled in round ${event.round}, and no review was opened`;
          // A retried debate scores again, and reuses the review that it had.
          if (!reviewed.has(keyOfDispute(dispute))) unreviewed.set(keyOfDispute(dispute), problem);
        }
        return [];
      case 'review_opened':
        for (const key of event.review.disputes.map(keyOfDispute)) {
          reviewed.add(key);
          unreviewed.delete(key);
        }
        return [];
      case 'review_closed':
        concluded ||= event.resolution?.decision === 'conclude';
        return [];
      case 'finished': {
        const problems = event.status === 'completed' && !concluded ? [...unreviewed.values()] : [];
        unreviewed.clear();
        return problems;
      }
      default:
        return [];
    }
  };
}
