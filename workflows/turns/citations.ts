import { linesOfBrief } from '../../domain/debate/brief';
import { OUTSIDE_ROUNDS } from '../../domain/debate/rounds';
import type { Turn } from '../../domain/debate/record';
import {
  awaitsGrounder,
  hasFailed,
  idsOf,
  type Checked,
  type Citation,
  type Claim,
  type Evidence,
  type QuoteCheck,
} from '../../domain/evidence/citation';
import { corrects, withCorrection, type SignedCorrection } from '../../domain/review/correction';
import { similarity } from '../../domain/text/similarity';
import { checkSupport } from '../../prompts/grounding';
import { checkSupportV1 } from '../../prompts/v1';
import { activities } from '../runtime/activities';
import type { Journal } from '../runtime/journal';
import type { Optional } from './budget';
import type { Debate } from './debate';
import { together } from './endings';

type Cited = Pick<Turn<{ evidence: Claim[] }>, 'key' | 'seat' | 'content'> & { optional?: Optional };

/** A seat takes back the claim of its own that is at least this like its words. */
const SAME_CLAIM = 0.75;

/** Code checks each quote at once. The grounder's slower check on the claim runs beside the rest of the debate. */
export class Citations {
  /** In the order in which they were made. A retry meets them one by one again, so that it asks for the same turns. */
  readonly corrections: SignedCorrection[];
  private readonly quoted = new Map<string, Promise<void>>();
  private readonly grounding: Promise<void>[] = [];
  private readonly withdrawn = new Set<string>();

  constructor(
    private readonly journal: Journal,
    private readonly debate: Debate,
    private readonly doubts: Record<string, string> = {},
  ) {
    this.corrections = [...journal.record.precedent.corrections];
  }

  /** The turns' citations with their quotes checked. A quote that was found is `unchecked` until it is grounded. */
  async checkQuotes(turns: Cited[]): Promise<Citation[]> {
    const fresh = turns.filter((turn) => !this.quoted.has(this.keyOf(turn)));
    const claims = fresh.flatMap(({ content }) => content.evidence);
    const found: Promise<(Checked | QuoteCheck)[]> = this.debate.numbered
      ? this.check(claims)
      : this.findQuotesV1(claims);
    let from = 0;
    for (const turn of fresh) {
      const start = from;
      from += turn.content.evidence.length;
      this.quoted.set(
        this.keyOf(turn),
        found.then((checks) => this.file(turn, checks.slice(start))),
      );
    }
    await together(turns.map((turn) => this.quoted.get(this.keyOf(turn)) as Promise<void>));
    return this.of(turns);
  }

  /** Starts the checks without waiting for them. Whoever asks for the result meets any error. */
  begin(turns: Cited[]): void {
    this.checkQuotes(turns).catch(() => undefined);
  }

  /** The turns' citations with their final verdicts. */
  async verify(turns: Cited[]): Promise<Citation[]> {
    await this.checkQuotes(turns);
    await this.settled();
    return this.of(turns);
  }

  /** The turns' citations as they stand. */
  of(turns: Pick<Turn, 'key'>[]): Citation[] {
    return turns.flatMap(({ key }) => this.journal.record.citations.filter(({ turn }) => turn === key));
  }

  async settled(): Promise<void> {
    await together([...this.quoted.values()]);
    await together(this.grounding);
  }

  /** Code's check alone, for claims that belong to no seat's speech. */
  async check(claims: Claim[]): Promise<Checked[]> {
    if (claims.length === 0) return [];
    const { settings, lookups } = this.journal.record;
    const cited = new Set(claims.flatMap(({ cites = [] }) => cites.map((id) => /T\d+/.exec(id.toUpperCase())?.[0])));
    const quoted = claims.some(({ cites = [], quote }) => cites.length === 0 && quote);
    return activities.checkClaims({
      debate: this.debate.corpus,
      claims,
      lookups: lookups.filter(({ result, server }) => cited.has(result) || (quoted && server)),
      allowed: settings.grounding.allowed,
    });
  }

  /** The sentences of some prose that need a receipt, each once. One that cites nothing may borrow from the `sound` claims. */
  async statementsIn(texts: string[], sound: Citation[]): ReturnType<typeof activities.findStatements> {
    const backing = sound.map((one) => ({ claim: one.claim, cites: idsOf(one), calculation: one.calculation ?? '' }));
    const found = await activities.findStatements({ texts, backing, brief: linesOfBrief(this.debate.brief) });
    return [...new Map(found.map((statement) => [statement.claim, statement])).values()];
  }

  /** The grounder's verdict. The same claim on the same sentences is one turn, whichever seat or round cites it. */
  async ground<One extends Checked>(given: One, optional?: Optional): Promise<One> {
    const citation = this.corrected(given);
    if (!awaitsGrounder(citation)) return citation;
    const task = this.debate.numbered ? checkSupport(citation) : checkSupportV1(citation);
    const answer = await this.debate.tryAsk('grounder', OUTSIDE_ROUNDS, task, { optional });
    const because = (note: string): Partial<Checked> => ({ note, ...(this.debate.numbered && { reason: note }) });
    if (!answer)
      return this.failed({ ...citation, ...because('The quote was found, but the grounder gave no answer.') });
    const { supported, reason } = answer.content;
    const doubt = supported && this.doubts[answer.model];
    if (doubt) {
      this.journal.warn(
        `The grounder, ${answer.model}, ${doubt}. A receipt here means that the sentences are the source's own and that code found the figures in them. It does not mean that they support the claim: read them.`,
      );
    }
    return supported
      ? { ...citation, verdict: 'verified', ...(this.debate.numbered && { reason: '' }) }
      : this.failed({ ...citation, verdict: 'unsupported', ...because(reason) });
  }

  /** For the key of a turn or a review that a correction puts out of date. Empty while there is none. */
  get edition(): string {
    return this.corrections.length > 0 ? `/corrected ${this.corrections.length}` : '';
  }

  /** A person's verdict replaces the checks', wherever the same claim has been made or is made later. */
  correct(corrections: SignedCorrection[]): void {
    this.corrections.push(...corrections);
    const { citations, findings } = this.journal.record;
    const isMeant = (citation: Citation): boolean => corrections.some((one) => corrects(one, citation));
    for (const turn of new Set(citations.filter(isMeant).map((citation) => citation.turn)))
      this.note(turn, this.of([{ key: turn }]));
    if (findings.some(isMeant))
      this.journal.add({ type: 'findings', findings: findings.map((finding) => this.corrected(finding)) });
  }

  /** Marks the seat's claims that it has taken back. They keep their verdicts. */
  withdraw({ seat, key, content }: Turn<{ withdrawn?: string[] }>): void {
    const own = this.journal.record.citations.filter((citation) => citation.seat === seat && citation.turn !== key);
    const taken = (content.withdrawn ?? []).flatMap((words) => {
      const [nearest] = own.toSorted((a, b) => similarity(b.claim, words) - similarity(a.claim, words));
      return nearest && similarity(nearest.claim, words) >= SAME_CLAIM
        ? own.filter(({ claim }) => claim === nearest.claim)
        : [];
    });
    for (const { turn, claim } of taken) this.withdrawn.add(`${turn} ${claim}`);
    for (const turn of new Set(taken.map((citation) => citation.turn))) {
      this.note(
        turn,
        this.journal.record.citations.filter((citation) => citation.turn === turn),
      );
    }
  }

  /** A true quote can mislead, so a claim that rests on only some sides of a known conflict says so. */
  withConflict<One extends Checked>(citation: One): One {
    const conflict = this.journal.record.conflicts.find(({ sides }) => {
      const taken = sides.filter((side) => idsOf(side).some((id) => idsOf(citation).includes(id)));
      return taken.length > 0 && taken.length < sides.length;
    });
    return conflict ? { ...citation, conflict: conflict.about } : citation;
  }

  /** A reviewer's new source may hold a quote that was not found before, so turns are then checked again. */
  private keyOf(turn: Cited): string {
    return `${turn.key} ${this.journal.record.brief.sources.length}`;
  }

  /** Nothing is checked when there are no sources. */
  private async findQuotesV1(claims: Claim[]): Promise<QuoteCheck[]> {
    const { brief, settings } = this.journal.record;
    if (brief.sources.length === 0 || claims.length === 0) return [];
    return activities.checkQuotes({
      debate: this.debate.corpus,
      evidence: claims as Evidence[],
      allowed: settings.grounding.allowed,
    });
  }

  private file(turn: Cited, checks: (Checked | QuoteCheck)[]): void {
    const citations = turn.content.evidence.map((claim, index): Citation => {
      const check = checks[index];
      const checked = check && 'verdict' in check ? this.withConflict(check) : byQuote(claim, check);
      const citation = { seat: turn.seat, turn: turn.key, ...checked };
      return checked.verdict === 'unchecked' ? citation : this.failed(citation);
    });
    if (citations.length > 0) this.note(turn.key, citations);

    if (citations.some(awaitsGrounder)) {
      const grounding = this.groundAll(turn, citations);
      // `settled` raises the error. Until then it must not count as unhandled, which would stall the workflow.
      grounding.catch(() => undefined);
      this.grounding.push(grounding);
    }
  }

  private async groundAll({ key, optional }: Cited, citations: Citation[]): Promise<void> {
    this.note(key, await together(citations.map((citation) => this.ground(citation, optional))));
  }

  private note(turn: string, given: Citation[]): void {
    const citations = given.map((citation) =>
      this.corrected(this.withdrawn.has(`${turn} ${citation.claim}`) ? { ...citation, withdrawn: true } : citation),
    );
    this.journal.add({ type: 'citations', turn, citations });
  }

  private corrected<One extends Checked>(given: One): One {
    const citation = withCorrection(given, this.corrections);
    return citation.corrected && hasFailed(citation) ? this.failed(citation) : citation;
  }

  private failed<One extends Checked>(citation: One): One {
    return this.journal.record.settings.grounding.unverified === 'remove' ? { ...citation, removed: true } : citation;
  }
}

/** A claim in a debate that has no sources, or that release 0.1.0 began. */
function byQuote({ claim, source = '', quote = '' }: Claim, check: QuoteCheck | undefined): Checked {
  const cited = { claim, source, quote, check: check ?? null };
  if (!check) return { ...cited, quotes: [], calculation: '', reason: 'There are no sources.', verdict: 'unchecked' };
  if (check.result !== 'found') return { ...cited, verdict: check.result };
  const note = `The quote does not have the figure ${check.missing_figures.join(', ')}.`;
  return check.missing_figures.length > 0
    ? { ...cited, verdict: 'unsupported', note }
    : { ...cited, verdict: 'unchecked' };
}
