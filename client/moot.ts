import { resolve } from 'node:path';
import type { ListFilter } from '../archive/archive';
import type { Exported } from '../archive/export';
import type { Verification } from '../archive/verify/report';
import type { Ask } from '../domain/debate/ask';
import { compareDebates, type Comparison } from '../domain/debate/comparison';
import type { Estimate } from '../workflows/planning/estimate';
import type { DebateRecord, DebateSummary, Outcome } from '../domain/debate/record';
import type { Review } from '../domain/review/review';
import { exportTrail } from './audit/custody';
import { verifyArchive, verifyTrail, type Expectations } from './audit/verify';
import { askDebate, type AskOptions } from './debates/ask';
import { cancelDebate, type CancelOptions } from './debates/cancel';
import { examine, type Check, type DoctorOptions } from './doctor';
import { estimateRequest } from './debates/estimate';
import { followDebate, type FollowOptions } from './debates/follow';
import { forkDebate, type ForkRequest } from './debates/fork';
import { resolveId } from './debates/ids';
import type { Started } from './debates/launch';
import { readMetrics, type Metrics, type MetricsFilter } from './metrics';
import { recordOutcome, type OutcomeInput } from './debates/outcome';
import { compareWithParent, readRecord, reviewQueue, type OpenReview } from './debates/read';
import type { DebateRequest, SeatingOptions, SourceSpec } from './debates/request';
import { submitReview, type ReviewRequest } from './debates/review';
import { loadProject, type Project, type Say, type SessionOptions } from './project';
import { renderFile, type Format } from './render/file';
import { type Passage, readTexts, type SearchOptions, searchSources, type SourceText } from './sources';
import { closeStores, openStores, type Stores } from './stores';
import { retryDebate, startDebate } from './debates/start';
import { currentUser } from './user';

/** Debates, reviews and their trails, for a program. An `id` may be a unique prefix, or `last`. Call `close` when done. */
export class Moot {
  private constructor(
    private readonly stores: Stores,
    private readonly project: Project,
    private readonly say: Say,
  ) {}

  static async connect({ onNotice = () => undefined, ...options }: SessionOptions = {}): Promise<Moot> {
    const project = await loadProject(options);
    return new Moot(await openStores(project, onNotice), project, onNotice);
  }

  /** Starts a debate and resolves when it ends or waits for a review. A failed debate is a record too. */
  async run(request: DebateRequest, follow?: FollowOptions): Promise<DebateRecord> {
    return followDebate(this.stores, this.say, (await this.start(request)).id, follow);
  }

  start(request: DebateRequest): Promise<Started> {
    return startDebate(this.stores, this.project, this.say, {
      ...request,
      startedBy: request.startedBy ?? currentUser(),
    });
  }

  estimate(request: DebateRequest): Promise<Estimate> {
    return estimateRequest(this.project, this.say, request);
  }

  /** The text of each document, as a debate would read it. */
  async read(sources: SourceSpec[]): Promise<SourceText[]> {
    return (await readTexts(this.project, this.say, sources)).items;
  }

  /** What the `search` tool finds, best first. */
  async search(query: string, options: SearchOptions): Promise<Passage[]> {
    return (await searchSources(this.project, this.say, query, options)).items;
  }

  async show(id: string): Promise<DebateRecord> {
    return readRecord(this.stores, await resolveId(this.stores, id));
  }

  /** The bytes of the file that `moot show ID -o` writes. */
  async render(id: string, format: Format, { transcript = false } = {}): Promise<Buffer> {
    const { archive } = this.stores;
    const record = await this.show(id);
    const comparison = transcript ? undefined : await compareWithParent(archive, record);
    return renderFile(archive, record, format, { transcript, comparison, print: this.project.config.print });
  }

  async watch(id: string, options?: FollowOptions): Promise<DebateRecord> {
    return followDebate(this.stores, this.say, await resolveId(this.stores, id), options);
  }

  list(filter?: ListFilter): Promise<DebateSummary[]> {
    return this.stores.archive.list(filter);
  }

  /** Those that have a debate or a context, each once whatever the case or spacing of its name. */
  async clients(): Promise<{ name: string }[]> {
    return (await this.stores.archive.clients()).map(({ name }) => ({ name }));
  }

  reviews(filter?: Pick<ListFilter, 'client' | 'limit' | 'offset'>): Promise<OpenReview[]> {
    return reviewQueue(this.stores.archive, filter);
  }

  async review(id: string, answer: ReviewRequest): Promise<Review> {
    return submitReview(this.stores, this.project, this.say, await resolveId(this.stores, id), answer);
  }

  async cancel(id: string, options?: CancelOptions): Promise<DebateRecord> {
    return cancelDebate(this.stores, this.say, await resolveId(this.stores, id), options);
  }

  async retry(id: string, options?: SeatingOptions): Promise<Started> {
    return retryDebate(this.stores, this.project, this.say, await resolveId(this.stores, id), options);
  }

  async fork(id: string, request: ForkRequest = {}): Promise<Started> {
    const startedBy = request.startedBy ?? currentUser();
    return forkDebate(this.stores, this.project, this.say, await resolveId(this.stores, id), { ...request, startedBy });
  }

  /** Answers a question from a debate that has ended and its sources. The answer joins the record's `asks`. */
  async ask(id: string, question: string, options: AskOptions = {}): Promise<Ask> {
    const by = options.by ?? currentUser();
    return askDebate(this.stores, this.project, this.say, await resolveId(this.stores, id), question, {
      ...options,
      by,
    });
  }

  async compare(earlier: string, later: string): Promise<Comparison> {
    return compareDebates(await this.show(earlier), await this.show(later));
  }

  metrics(filter?: MetricsFilter): Promise<Metrics> {
    return readMetrics(this.stores.archive, filter);
  }

  async outcome(id: string, outcome: OutcomeInput): Promise<Outcome & { id: string }> {
    return recordOutcome(this.stores.archive, await resolveId(this.stores, id), outcome);
  }

  async exportTrail(id: string, path: string): Promise<Exported> {
    return exportTrail(this.stores.archive, await resolveId(this.stores, id), resolve(this.project.cwd, path));
  }

  /** Checks an exported trail, or with no path the whole archive. */
  verify(path?: string, expectations?: Expectations): Promise<Verification> {
    if (path === undefined) return verifyArchive(this.stores.archive, expectations);
    return verifyTrail(resolve(this.project.cwd, path), expectations);
  }

  doctor(options?: DoctorOptions): Promise<{ ok: boolean; checks: Check[] }> {
    return examine(this.stores, this.project, options);
  }

  close(): Promise<void> {
    return closeStores(this.stores);
  }
}
