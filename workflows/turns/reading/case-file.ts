import type { Compiled, StoredDossier } from '../../../activities/reading/case-file';
import type { ReadingPlan } from '../../../activities/reading/plan';
import { evenCoverage, unreadable, type Coverage, type ReadPart } from '../../../domain/evidence/case-file';
import { hasFailed, type Citation } from '../../../domain/evidence/citation';
import { inForce } from '../../../domain/evidence/source';
import { windowOf } from '../../../domain/models/facts';
import type { Situation } from '../../../prompts/briefing';
import { rulesOf } from '../../protocols';
import { MAX_GROUNDED_FINDINGS } from '../../planning/estimate';
import { requiredSeatsOf } from '../../protocols/seats';
import { activities } from '../../runtime/activities';
import type { Budget } from '../budget';
import { crossCheck } from './cross-check';
import type { Debate } from '../debate';
import { together } from '../endings';
import { readParts, type Reading } from './reader';
import { isLegacy } from '../../../domain/debate/procedure';

/** The case file's part of a seat's room. The rest is for the passages that matter to that seat. */
const CASE_FILE_SHARE = 0.75;
const MAX_GROUNDED_FOR_SLOW_MODELS = 10;

const NOTHING_FOUND =
  'The reader gave no finding that passed its check, so the panel had little beyond the best passages. Try a stronger reader.';

const WHY_UNREAD = {
  budget: 'the budget had no room to read it.',
  max_tokens: 'reading.max_tokens was reached.',
  parts: 'the limit on the number of parts was reached.',
  no_reader: 'no model could sit as the reader.',
  search: 'seats were shown only the best passages.',
};

/** Puts the sources before the panel: whole if they fit, and else as what a reader found in every part. */
export class CaseFile {
  plan: ReadingPlan | undefined;
  private stored: StoredDossier | undefined;
  private read: ReadPart[] = [];
  private reading: Reading = { read: [], failed: [], overBudget: false };
  private refused: string[] = [];
  private sources = 0;
  private plannedFor: Record<string, number> = {};

  constructor(
    private readonly debate: Debate,
    private readonly budget: Budget,
    private readonly allowances: Record<string, number>,
  ) {}

  get dossier(): Situation['dossier'] {
    return this.stored && { ...this.stored, whole: this.plan?.mode === 'whole' };
  }

  /** The most that a seat is shown in passages, beside the dossier. */
  get passageTokens(): number {
    const most = this.debate.settings.grounding.passage_tokens;
    return this.plan ? Math.min(most, this.plan.room - (this.stored?.tokens ?? 0)) : most;
  }

  /** There are sources that have not been put before the panel. */
  get isStale(): boolean {
    const { record } = this.debate;
    return !isLegacy(record) && record.brief.sources.length > this.sources;
  }

  /** Reads what is new, and then has the documents checked against each other. */
  async update(): Promise<void> {
    const { debate } = this;
    const { settings, brief } = debate.record;
    this.sources = brief.sources.length;
    const plan = await this.makePlan();
    const compares = Boolean(rulesOf(debate.record).cites) && settings.reading.mode === 'auto';

    if (plan.dossier) {
      this.adopt({ ...plan, dossier: plan.dossier });
      if (compares && plan.mode === 'whole' && inForce(brief.sources).length > 1) await this.compare();
      // The analyst's call may have shown that the key allows no prompt so long.
      if (this.isOutgrown) await this.update();
      return;
    }

    debate.note({ type: 'reading', parts: plan.parts.length });
    this.reading = await readParts(debate, plan);
    this.read = [
      ...plan.inherited,
      ...plan.read,
      ...this.reading.read.map((part) => ({ ...part, question: plan.question })),
    ];
    if (this.isOutgrown) {
      const { room, lookupTokens, tables } = await this.makePlan();
      this.plan = { ...plan, room, lookupTokens, tables };
    }
    const first = await this.compile([]);
    if (this.read.length > 0 && first.counts.found === first.counts.failed) debate.warn(NOTHING_FOUND);
    const [findings = []] = compares
      ? await together([this.ground(first.findings), this.compare().then(() => [])])
      : [first.findings];
    await this.strike(findings);
    debate.note({ type: 'findings', findings: findings.map((finding) => debate.citations.withConflict(finding)) });
    await this.measure();
  }

  /** Writes the case file again without the claims that the grounder or a reviewer has refused. */
  async strike(findings: Citation[]): Promise<void> {
    if (this.plan?.mode !== 'reader') return;
    const refused = findings.filter((one) => hasFailed(one) && !one.check?.problem).map(({ claim }) => claim);
    if (refused.join() !== this.refused.join()) await this.compile(refused);
  }

  /** Shows the sources by a plan that has its dossier, with no reading. */
  adopt(plan: ReadingPlan & { dossier: StoredDossier }): void {
    [this.plan, this.budget.spare] = [plan, plan.spare];
    this.file({ dossier: plan.dossier, counts: { found: 0, failed: 0, merged: 0, left_out: 0 } });
  }

  /** Records how much of the sources has been put before some model so far. */
  async measure(): Promise<void> {
    if (!this.debate.numbered || this.debate.corpus.sources === 0) return;
    const coverage = await this.coverage();
    if (JSON.stringify(coverage) !== JSON.stringify(this.debate.record.coverage))
      this.debate.note({ type: 'coverage', coverage });
  }

  private async makePlan(): Promise<ReadingPlan> {
    const { debate, allowances } = this;
    const seats = [...requiredSeatsOf(rulesOf(debate.record), debate.settings), 'reader'];
    const lineups = Object.fromEntries(seats.map((seat) => [seat, debate.seating.candidates(seat)]));
    this.plannedFor = { ...allowances };
    this.plan = await activities.planReading({ debate: debate.corpus, lineups, allowances });
    this.budget.spare = this.plan.spare;
    return this.plan;
  }

  /** A key has turned out to allow less in a minute than the window that the plan was made for. */
  private get isOutgrown(): boolean {
    const { models } = this.debate.record;
    return Object.entries(this.allowances).some(
      ([model, tokens]) => tokens < Math.min(windowOf(models[model]), this.plannedFor[model] ?? Infinity),
    );
  }

  private get isComplete(): boolean {
    const { failed, overBudget } = this.reading;
    return this.plan?.mode === 'reader' && !this.plan.limit && !overBudget && failed.length === 0;
  }

  private async coverage(): Promise<Coverage> {
    const { brief, skipped, calls } = this.debate.record;
    const answered = calls.filter(({ attempts }) => attempts.at(-1)?.fault === null);
    const seenWhole = this.plan?.mode === 'whole' && answered.some(({ whole }) => whole);
    if (seenWhole || this.isComplete) return evenCoverage(inForce(brief.sources), skipped, 1);

    const shown = new Map(answered.flatMap((call) => call.shown.map((span) => [JSON.stringify(span), span] as const)));
    const measured = await activities.measureCoverage({
      debate: this.debate.corpus,
      read: this.read
        .filter(({ question }) => question === this.plan?.question)
        .map(({ ranges }) => ranges)
        .join(' '),
      shown: [...shown.values()],
      failed: this.reading.failed,
      otherwise: WHY_UNREAD[this.reading.overBudget ? 'budget' : (this.plan?.limit ?? 'search')],
    });
    return { ...measured, unread: [...unreadable(inForce(brief.sources), skipped), ...measured.unread] };
  }

  private async compile(refused: string[]): Promise<Compiled> {
    this.refused = refused;
    const room = Math.floor((this.plan?.room ?? 0) * CASE_FILE_SHARE);
    const compiled = await activities.compileCaseFile({
      debate: this.debate.corpus,
      room,
      read: this.read,
      complete: this.isComplete,
      refused,
    });
    this.file(compiled);
    return compiled;
  }

  private file({ dossier, counts }: Pick<Compiled, 'dossier' | 'counts'>): void {
    const { mode, inherited } = this.plan as ReadingPlan;
    this.stored = dossier;
    const snapshots = [dossier.snapshot, ...inherited.map(({ stored }) => stored)];
    this.debate.note({ type: 'case_file', reading: { mode, inherited, findings: counts }, snapshots });
  }

  /** Only the first findings go to the grounder now. Any other does when a seat cites it. */
  private ground(findings: Citation[]): Promise<Citation[]> {
    const most = this.debate.brief.situation?.terse ? MAX_GROUNDED_FOR_SLOW_MODELS : MAX_GROUNDED_FINDINGS;
    return together(
      findings.map(async (finding, rank) => (rank < most ? this.debate.citations.ground(finding, 'spare') : finding)),
    );
  }

  private async compare(): Promise<void> {
    const isPartial = this.plan?.mode === 'reader' && !this.isComplete;
    this.debate.note({
      type: 'cross_checked',
      ...(await crossCheck(this.debate, isPartial ? this.read.length : undefined)),
    });
  }
}
