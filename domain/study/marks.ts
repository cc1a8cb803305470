import { statementsKey } from '../debate/memo';
import type { DebateRecord } from '../debate/record';
import { hasFailed, type Citation } from '../evidence/citation';
import { shownCitations } from '../render/receipts';
import type { Kind, Planted } from './planted';
import { plain, says } from './terms';

/**
 * How far a planted finding came. `found`: the memo has it with a receipt or, if it is missing, asks for it.
 * `no_receipt`: the memo only says it. `dropped`: the debate had it with a receipt, and the memo does not say it.
 */
export type Reach = 'found' | 'no_receipt' | 'dropped' | 'missed';

export interface Mark {
  id: string;
  kind: Kind;
  reach: Reach;
  /** The words that earned the mark, so that a person can check it. */
  words: string | null;
  /** Where the memo repeats what the finding overturns, and nowhere says the finding. */
  false_claim: string | null;
}

/** One memo, held against its room's key. */
export interface Marks {
  findings: Mark[];
  /** The cited claims that the memo shows, and those of them that failed the citation check. */
  claims: number;
  failed_claims: number;
  /** The same for the whole debate. */
  citations: number;
  failed_citations: number;
  sent_to_review: boolean;
}

const isVerified = ({ verdict }: Citation): boolean => verdict === 'verified';

function isReceipt({ check, quote, quotes }: Citation, { kind, receipts }: Planted): boolean {
  const cited = quotes ?? [{ id: '', source: check?.span?.source, quote }];
  // A total stands in no document, so a lookup's result is a receipt for it too.
  if (kind === 'summed' && cited.some(({ id }) => id.startsWith('T'))) return true;
  return receipts.some((wanted) =>
    cited.some((one) => one.source === wanted.source && plain(one.quote).includes(plain(wanted.quote ?? ''))),
  );
}

/** Its list of evidence, its own sentences that cite, and the sides of each conflict under what they are about. */
function claimsOf(record: DebateRecord): Citation[] {
  const { citations, memo, conflicts } = record;
  const sentences = citations.filter(({ turn, removed }) => turn === statementsKey(memo?.turn ?? '') && !removed);
  const sides = conflicts.flatMap(({ about, sides }) =>
    sides.map((side) => ({ ...side, claim: `${about}: ${side.claim}` })),
  );
  return [...shownCitations(record), ...sentences, ...sides];
}

/** Each item is matched alone, so that terms strewn over a memo do not add up to a finding. */
function proseOf({ memo, ruling }: DebateRecord): string[] {
  if (!memo) return ruling ? [ruling.decision, ruling.reasons, ruling.minority_report] : [];
  const { summary, risks, criteria, dissent, options = [], constraints = [], would_change = [] } = memo;
  return [
    summary,
    ...risks.flatMap(({ risk, mitigation }) => [risk, mitigation]),
    ...options.flatMap((option) => [option.for, option.against]),
    ...constraints.map(({ why }) => why),
    ...[...criteria, ...would_change],
    ...dissent.map(({ view }) => view),
  ];
}

/** Where a memo asks for things. */
function requestsOf({ memo }: DebateRecord): string[] {
  const { next_steps = [], open_questions = [] } = memo ?? {};
  return [
    ...open_questions.map(({ question, why }) => `${question} ${why}`),
    ...next_steps.map(({ action }) => action),
  ];
}

export function markMemo(record: DebateRecord, key: Planted[]): Marks {
  const shown = claimsOf(record);
  const requests = requestsOf(record);
  const statements = [...shown.map(({ claim }) => claim), ...proseOf(record)];
  // Only the first of the reader's findings go to the grounder.
  const had = [...record.citations.filter(isVerified), ...record.findings.filter((finding) => !hasFailed(finding))];

  const findings = key.map((planted): Mark => {
    const { id, kind, false_claim: wrong } = planted;
    const receipted = (citations: Citation[]): string[] =>
      citations.filter((citation) => isReceipt(citation, planted)).map(({ claim }) => claim);
    const places: [Reach, string[]][] =
      kind === 'missing'
        ? [['found', requests]]
        : [
            ['found', receipted(shown.filter(isVerified))],
            ['no_receipt', [...statements, ...requests]],
            ['dropped', receipted(had)],
          ];
    const [reach, words] = places
      .map(([reach, texts]) => [reach, texts.find((text) => says(text, planted.says))] as const)
      .find(([, words]) => words !== undefined) ?? ['missed'];
    const unsaid = reach === 'dropped' || reach === 'missed';
    const repeated = wrong && unsaid ? statements.find((text) => says(text, wrong)) : undefined;
    return { id, kind, reach, words: words ?? null, false_claim: repeated ?? null };
  });

  const failed = (citations: Citation[]): number => citations.filter((citation) => !isVerified(citation)).length;
  return {
    findings,
    claims: shown.length,
    failed_claims: failed(shown),
    citations: record.citations.length,
    failed_citations: failed(record.citations),
    sent_to_review: record.reviews.length > 0,
  };
}
