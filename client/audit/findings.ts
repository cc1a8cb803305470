import type { Inspector, Verification } from '../../archive/verify/report';
import type { AskEvent } from '../../domain/debate/events';
import type { Citation, QuoteCheck } from '../../domain/evidence/citation';
import { oneLine } from '../../domain/text/printable';
import { correctionsOf, corrects, type SignedCorrection } from '../../domain/review/correction';
import { DIMENSIONS, disputesUnder, type Dispute } from '../../domain/review/score';
import type { Settings } from '../../domain/config/settings';
import type { LoadedSource } from '../../domain/evidence/source';
import type { Lookup } from '../../domain/evidence/case-file';
import { checkClaim } from '../../sources/citing/check';
import { Documents } from '../../sources/library/document';
import { checkQuote } from '../../sources/citing/v1/check';
import { SignOffCheck } from './sign-off';
import { sha256 } from '../../disk/sha256';

function describeCheck(check: QuoteCheck | null): string {
  if (!check) return 'not checked';
  const { result, span, missing_figures } = check;
  const place = span ? ` in ${span.source} at ${span.start}-${span.end}` : '';
  return (
    result +
    place +
    (missing_figures.length > 0 ? `, lacking ${missing_figures.join(', ')}` : check.problem ? ', and failed' : '')
  );
}

function keyOfDispute({ subject, scores }: Dispute): string {
  const points = scores.map((score) => [score.judge, score.round, ...DIMENSIONS.map((dimension) => score[dimension])]);
  return JSON.stringify([subject, points.sort()]);
}

/** What a checker gives. Version 1 gives no `quotes`. */
type Rechecked = Pick<Citation, 'check' | 'quotes'>;

function citationProblem(
  citation: Citation,
  { check, quotes }: Rechecked,
  made: SignedCorrection[],
): string | undefined {
  const cited = `${citation.seat}'s citation "${oneLine(citation.quote || citation.claim, 60)}"`;
  const [recorded, computed] = [describeCheck(citation.check), describeCheck(check)];
  if (recorded !== computed || citation.check?.span?.hash !== check?.span?.hash) {
    return `${cited} is recorded as ${recorded}, but its sources give ${computed}`;
  }
  if (quotes && JSON.stringify(quotes) !== JSON.stringify(citation.quotes))
    return `${cited} has words that are not its sources'`;
  if (citation.corrected) {
    const { reviewer, reason } = citation.corrected;
    const isMade = made.some(
      (one) =>
        corrects(one, citation) &&
        one.verdict === citation.verdict &&
        one.reviewer === reviewer &&
        one.reason === reason,
    );
    return isMade ? undefined : `${cited} is marked as corrected, but no review corrected it so`;
  }
  const verifiable = check?.result === 'found' && check.missing_figures.length === 0 && !check.problem;
  return citation.verdict === 'verified' && !verifiable ? `${cited} is marked verified, but is ${computed}` : undefined;
}

/** Computes again what moot's code decided in a debate: each quote check, and what needed a person. */
export function createInspector(tally: Pick<Verification, 'citations' | 'scorings'>): Inspector {
  let settings: Settings | undefined;
  let concluded = false;
  const checks = new Map<string, Rechecked>();
  const lookups: Lookup[] = [];
  /** By the run of each ask's workflow. */
  const asks = new Map<string, { allowed: string[]; lookups: Lookup[] }>();
  let [documents, counted] = [new Documents([]), 0];
  const corrections: SignedCorrection[] = [];
  const signOff = new SignOffCheck();
  const reviewed = new Set<string>();
  const unreviewed = new Map<string, string>();

  /** Remembered, since a citation is logged again after grounding, when there may be new sources. */
  const recheck = (citation: Citation, sources: LoadedSource[], allowed: string[], own: Lookup[] = []): Rechecked => {
    if (sources.length === 0 && citation.check?.version !== 2) return { check: null };
    const { turn, claim, source, quote, cites = [], calculation, given, check } = citation;
    const key = sha256(JSON.stringify([turn, claim, source, quote, cites, calculation, given, check, own]));
    const known = checks.get(key);
    if (known) return known;
    tally.citations += 1;
    if (counted !== sources.length) [documents, counted] = [new Documents(sources), sources.length];
    // A lookup that ended while the citation was being checked did not exist for that check.
    const cited = [...own, ...lookups].filter(({ result }) =>
      citation.quotes?.some(({ id }) => id.startsWith(`${result}.`)),
    );
    const stated = { claim, cites, calculation, given, ...(source && { source, quote }) };
    const made =
      check?.version === 2
        ? checkClaim(stated, { documents, lookups: cited, allowed })
        : { check: checkQuote(citation, sources, allowed) };
    checks.set(key, made);
    return made;
  };

  const inspectAsk = ({ run_id, events }: AskEvent, sources: LoadedSource[]): string[] => {
    const ask = asks.get(run_id) ?? { allowed: [], lookups: [] };
    asks.set(run_id, ask);
    return events.flatMap((event) => {
      if (event.type === 'questioned') ask.allowed = event.settings.grounding.allowed;
      if (event.type === 'lookup') ask.lookups.push(event.lookup);
      return (event.type === 'replied' ? event.ask.citations : []).flatMap(
        (citation) =>
          citationProblem(citation, recheck(citation, sources, ask.allowed, ask.lookups), corrections) ?? [],
      );
    });
  };

  return (event, sources) => {
    if (event.type === 'started' || event.type === 'resumed') settings = event.settings;
    if (event.type === 'started') corrections.push(...(event.precedent?.corrections ?? []));
    if (!settings) return [];
    const { allowed } = settings.grounding;
    const problemsOf = (citations: Citation[]): string[] =>
      citations.flatMap(
        (citation) => citationProblem(citation, recheck(citation, sources, allowed), corrections) ?? [],
      );
    const unsigned = signOff.add(event, settings);
    switch (event.type) {
      case 'lookup':
        lookups.push(event.lookup);
        return [];
      case 'ask':
        return inspectAsk(event, sources);
      case 'citations':
        return problemsOf(event.citations);
      case 'findings':
        return problemsOf(event.findings);
      case 'cross_checked':
        return problemsOf(event.conflicts.flatMap(({ sides }) => sides));
      case 'scored':
        tally.scorings += 1;
        for (const dispute of disputesUnder(settings, event.subjects, event.scores)) {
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
        corrections.push(...correctionsOf(event.resolution));
        concluded ||= event.resolution?.decision === 'conclude';
        return [];
      case 'finished': {
        const problems = event.status === 'completed' && !concluded ? [...unreviewed.values()] : [];
        unreviewed.clear();
        return [...problems, ...unsigned];
      }
      default:
        return [];
    }
  };
}
