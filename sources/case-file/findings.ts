import { hasFailed, idsOf, type Citation } from '../../domain/evidence/citation';

/** A checked finding, with what ranks it. */
export interface Finding {
  citation: Citation;
  /** The reader's own weight, from 0 to 2. More for an added document, and less for an echo of the brief. */
  weight: number;
  /** Its place among its part's findings, which the reader gives best first. */
  place: number;
  /** The IDs of other documents' sentences that say the same, word for word. */
  repeats: string[];
}

/**
 * Best first, each once. Among equals every part's first finding comes before any part's second, so that no one
 * document fills the case file. `findings` come with the likeliest part first, which breaks ties.
 */
export function mergeAndRank(findings: Finding[]): Finding[] {
  const merged = new Map<string, Finding>();
  for (const finding of findings.toSorted((a, b) => Number(hasFailed(a.citation)) - Number(hasFailed(b.citation)))) {
    const words = JSON.stringify(finding.citation.quotes?.map(({ quote }) => quote).sort());
    const first = merged.get(words);
    if (!first) merged.set(words, { ...finding, repeats: [] });
    else {
      const known = [...idsOf(first.citation), ...first.repeats];
      first.repeats.push(...idsOf(finding.citation).filter((id) => !known.includes(id)));
      first.weight = Math.max(first.weight, finding.weight);
    }
  }
  return [...merged.values()].sort((a, b) => b.weight - a.weight || a.place - b.place);
}
