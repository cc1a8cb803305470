import type { Citation, Evidence, QuoteCheck } from '../../domain/evidence/citation';
import type { Turn } from '../../domain/debate/record';
import { checkSupport } from '../../prompts/grounding';
import { activities } from '../runtime/activities';
import type { Debate } from './debate';
import { together } from './endings';
import type { Journal } from '../runtime/journal';

type Cited = Turn<{ evidence: Evidence[] }>;

/** Code checks each quote at once. The grounder's slower check on the claim runs beside the rest of the debate. */
export class Citations {
  private readonly quoted = new Map<string, Promise<Citation[]>>();
  private readonly grounding: Promise<void>[] = [];

  constructor(
    private readonly journal: Journal,
    private readonly debate: Debate,
  ) {}

  /** The turns' citations with their quotes checked. A quote that was found is `unchecked` until it is grounded. */
  async checkQuotes(turns: Cited[]): Promise<Citation[]> {
    const fresh = turns.filter((turn) => !this.quoted.has(this.keyOf(turn)));
    const found = this.findQuotes(fresh.flatMap(({ content }) => content.evidence));
    let from = 0;
    for (const turn of fresh) {
      const start = from;
      from += turn.content.evidence.length;
      this.quoted.set(
        this.keyOf(turn),
        found.then((checks) => this.file(turn, checks.slice(start))),
      );
    }
    return (await together(turns.map((turn) => this.quoted.get(this.keyOf(turn)) as Promise<Citation[]>))).flat();
  }

  /** Starts the checks without waiting for them. Whoever asks for the result meets any error. */
  begin(turns: Cited[]): void {
    this.checkQuotes(turns).catch(() => undefined);
  }

  /** The turns' citations with their final verdicts. */
  async verify(turns: Cited[]): Promise<Citation[]> {
    await this.checkQuotes(turns);
    await this.settled();
    return turns.flatMap(({ key }) => this.journal.record.citations.filter(({ turn }) => turn === key));
  }

  async settled(): Promise<void> {
    await together([...this.quoted.values()]);
    await together(this.grounding);
  }

  /** A reviewer's new source may hold a quote that was not found before, so turns are then checked again. */
  private keyOf(turn: Cited): string {
    return `${turn.key} ${this.journal.record.brief.sources.length}`;
  }

  private async findQuotes(evidence: Evidence[]): Promise<QuoteCheck[]> {
    const { id, brief, settings } = this.journal.record;
    if (brief.sources.length === 0 || evidence.length === 0) return [];
    const debate = { id, sources: brief.sources.length };
    return activities.checkQuotes({ debate, evidence, allowed: settings.grounding.allowed });
  }

  private file(turn: Cited, checks: QuoteCheck[]): Citation[] {
    const citations = turn.content.evidence.map((evidence, index): Citation => {
      const check = checks[index] ?? null;
      const cited = { seat: turn.seat, turn: turn.key, ...evidence, check };
      if (!check) return { ...cited, verdict: 'unchecked' };
      if (check.result !== 'found') return this.failed({ ...cited, verdict: check.result });
      const note = `The quote does not have the figure ${check.missing_figures.join(', ')}.`;
      return check.missing_figures.length > 0
        ? this.failed({ ...cited, verdict: 'unsupported', note })
        : { ...cited, verdict: 'unchecked' };
    });
    if (citations.length > 0) this.journal.add({ type: 'citations', turn: turn.key, citations });

    if (citations.some(awaitsGrounder)) {
      const grounding = this.ground(turn, citations);
      // `settled` raises the error. Until then it must not count as unhandled, which would stall the workflow.
      grounding.catch(() => undefined);
      this.grounding.push(grounding);
    }
    return citations;
  }

  private async ground(turn: Cited, quoted: Citation[]): Promise<void> {
    const citations = await together(
      quoted.map(async (citation): Promise<Citation> => {
        if (!awaitsGrounder(citation)) return citation;
        // The same claim on the same quote is one turn, whichever seat or round cites it.
        const answer = await this.debate.tryAsk('grounder', OUTSIDE_ROUNDS, checkSupport(citation));
        if (!answer) return this.failed({ ...citation, note: 'The quote was found, but the grounder gave no answer.' });
        const { supported, reason } = answer.content;
        return supported
          ? { ...citation, verdict: 'verified' }
          : this.failed({ ...citation, verdict: 'unsupported', note: reason });
      }),
    );
    this.journal.add({ type: 'citations', turn: turn.key, citations });
  }

  private failed(citation: Citation): Citation {
    return this.journal.record.settings.grounding.unverified === 'remove' ? { ...citation, removed: true } : citation;
  }
}

/** The round of work that belongs to no round. */
export const OUTSIDE_ROUNDS = 0;

function awaitsGrounder({ verdict, check }: Citation): boolean {
  return verdict === 'unchecked' && check !== null;
}
