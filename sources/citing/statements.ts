import { MAX_CITES, type Claim } from '../../domain/evidence/citation';
import { inlineIds } from '../../domain/evidence/inline-ids';
import { checkFigures, figuresIn, type StatedFigure } from '../../domain/evidence/quantities/check';
import { similarity } from '../../domain/text/similarity';
import { sentenceEnds } from '../sentences/prose';

/** A sentence of a memo that needs a receipt. Without `cites` it has none. */
export interface Statement extends Claim {
  cites: string[];
  /** Its figures, but for the brief's own. */
  figures: string[];
}

/** A claim that has passed its check, and can lend a sentence its receipt. */
export type Backing = Required<Pick<Claim, 'claim' | 'cites' | 'calculation'>>;

const CLAUSE_END = /(?<=[;:,])\s+|\s+(?=(?:and|but|while)\s)/;

const wordsOf = (text: string): string => text.replace(/\d/g, '');
const holds = (text: string, figure: StatedFigure): boolean =>
  [figure.text, figure.bounded].some((claim) => checkFigures(claim, [{ text, context: '' }], '').ok);

/**
 * The sentences that cite something or state a figure. One that gives no IDs borrows those of the claim that has its
 * figure, and is then checked like any other. `brief` holds the brief's own lines, whose figures need no receipt.
 */
export function statementsIn(written: string, backing: Backing[], brief: string[]): Statement[] {
  const { text, ids } = inlineIds(written);
  let start = 0;
  return [...sentenceEnds(text)].flatMap((end) => {
    const sentence = text.slice(start, end).trim();
    const cites = ids.filter(({ at }) => (at > start || start === 0) && at <= end).map(({ id }) => id);
    start = end;
    const whole = statementOf(sentence, cites, backing, brief);
    if (!whole || whole.cites.length > 0 || whole.figures.length < 2) return whole ?? [];
    // Some of its figures may have a receipt, though not all do.
    return sentence
      .split(CLAUSE_END)
      .flatMap((clause) => statementOf(clause.replace(/[;:,]$/, ''), [], backing, brief) ?? []);
  });
}

function statementOf(claim: string, written: string[], backing: Backing[], brief: string[]): Statement | undefined {
  const stated = figuresIn(claim);
  const fromBrief = brief.filter((line) => stated.some((figure) => holds(line, figure)));
  const figures = stated.filter((figure) => !fromBrief.some((line) => holds(line, figure)));
  if (written.length === 0 && figures.length === 0) return undefined;

  const candidates = backing
    .filter(({ cites, claim: other }) =>
      written.length > 0 ? cites.some((id) => written.includes(id)) : similarity(wordsOf(other), wordsOf(claim)) > 0,
    )
    .toSorted((a, b) => similarity(b.claim, claim) - similarity(a.claim, claim));
  const lenders = figures.map((figure) => candidates.find((candidate) => holds(candidate.claim, figure)));
  const used = [...new Set(lenders.filter((lender) => lender !== undefined))];
  const borrowed = written.length > 0 || !lenders.includes(undefined) ? used.flatMap(({ cites }) => cites) : [];
  const derived = used.filter(({ calculation }) => calculation);
  return {
    claim,
    figures: figures.map(({ text }) => text),
    cites: [...new Set([...written, ...borrowed])].slice(0, MAX_CITES),
    calculation: derived[0]?.calculation ?? '',
    given: [...fromBrief, ...derived.slice(1).map((lender) => lender.claim)],
  };
}
