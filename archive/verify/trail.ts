import { messageOf, MootError } from '../../domain/errors';
import { isOpen } from '../../domain/debate/record';
import type { LoadedSource, Snapshot } from '../../domain/evidence/source';
import { sourcesOf, type Entry, type TrailEvent } from '../chain';
import { advance, INITIAL_STATE } from '../debate-row';
import { CorruptValueError } from '../crypto/vault';
import { LinkCheck } from './links';
import type { Inspector, Report } from './report';

/** Checks one debate's trail, entry by entry. Of what it has read it keeps only the debate's sources. */
export class TrailCheck {
  readonly links: LinkCheck<TrailEvent>;
  progress = INITIAL_STATE;
  private sealed = false;
  private readonly sources: LoadedSource[] = [];
  private readonly inspect?: Inspector;

  constructor(
    private readonly id: string,
    private readonly report: Report,
    private readonly findSnapshot: (hash: string) => Promise<Snapshot | undefined>,
  ) {
    this.links = new LinkCheck(report, (event) => event.type === 'seal');
    this.inspect = report.options.createInspector?.(report.result);
  }

  async add(json: string, hash: string, where: string): Promise<Entry | undefined> {
    const fail = (problem: string): void => this.report.fail(this.id, where, problem);
    const before = this.report.result.problem_count;
    const entry = this.links.add(json, hash, fail);
    this.report.result.entries += 1;
    if (!entry) return undefined;
    const { event } = entry;
    const linked = this.report.result.problem_count === before;
    try {
      if (entry.debate !== this.id) fail('it belongs to another debate');
      if (linked && (event.type === 'started') !== (entry.n === 0)) fail('a trail has one "started" event, its first');
      if (linked && 'seq' in event && event.seq !== this.progress.next_seq) {
        fail(`event ${this.progress.next_seq} is due, and this is event ${event.seq}`);
      }
      this.progress = advance(this.progress, event);
      this.sealed = event.type === 'seal';
      await this.loadSources(entry, fail);
      this.inspect?.(event, this.sources).forEach(fail);
      return entry;
    } catch (error) {
      if (error instanceof MootError && !(error instanceof CorruptValueError)) throw error;
      fail(error instanceof CorruptValueError ? error.message : `it is malformed (${messageOf(error)})`);
      return undefined;
    }
  }

  finish(where: string): void {
    const { result } = this.report;
    result.debates += 1;
    if (this.links.length === 0) this.report.fail(this.id, where, 'the trail has no entries');
    else if (isOpen(this.progress.status)) result.open += 1;
    else if (!this.sealed) this.report.fail(this.id, where, 'the debate has ended, but its seal is cut off');
  }

  private async loadSources({ event, missing = [] }: Entry, fail: (problem: string) => void): Promise<void> {
    for (const ref of sourcesOf(event)) {
      const snapshot = await this.findSnapshot(ref.hash);
      if (snapshot) this.sources.push({ ref, snapshot });
      else if (!missing.includes(ref.hash)) fail(`the snapshot of the source "${ref.name}" is missing`);
    }
  }
}
