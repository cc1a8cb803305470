import { randomBytes } from 'node:crypto';
import { followDebate } from '../../client/debates/follow';
import type { Session } from '../../client/session';
import { launch } from '../../client/debates/launch';
import { MootError } from '../../domain/errors';
import type { Finding, NearMiss } from '../../domain/study/near-miss';
import type { DebateRecord } from '../../domain/debate/record';
import type { Settings } from '../../domain/config/settings';
import { GATE_STARTER } from '../../domain/study/trials';
import { fingerprintOf } from '../../workflows/protocols/catalog';
import { NEAR_MISSES_WORKFLOW_TYPE } from '../../workflows/definitions';
import { measure, type Measures } from './regression';
import type { Golden, NearMissSet, Scenario } from './suite';

export interface NearMissResult extends Finding, Pick<NearMiss, 'name' | 'kind' | 'sound'> {
  set: string;
  debate: string;
  ok: boolean;
}

export interface GoldenResult {
  name: string;
  hash: string;
  runs: { debate: string; error: string | null; measures: Measures }[];
}

const AT_ONCE = 4;

/** Runs the gate's debates under one set of settings. */
export class Trials {
  /** The settings that the debates really had: a remote worker may have supplied them. */
  settings: Settings | undefined;
  private readonly prefix = `gate-${randomBytes(4).toString('hex')}`;
  private readonly open = new Set<string>();
  private started = 0;

  constructor(
    private readonly session: Session,
    private readonly given: Settings | undefined,
    private readonly signal?: AbortSignal,
  ) {}

  async nearMisses(sets: NearMissSet[]): Promise<NearMissResult[]> {
    const results = await this.each(sets, async (set) => {
      this.session.say(`Checking the ${set.cases.length} near-misses and controls of ${set.name}.`);
      const { id, status, error } = await this.run(set, { type: NEAR_MISSES_WORKFLOW_TYPE, script: set.cases });
      const handle = (await this.session.temporal()).workflow.getHandle(id);
      const findings: Finding[] = status === 'completed' ? await handle.result() : [];
      return set.cases.map(({ name, kind, sound }, index): NearMissResult => {
        const finding = findings[index] ?? { verdict: 'unanswered', detail: error ?? status };
        const ok = finding.verdict === (sound ? 'accepted' : 'flagged');
        return { set: set.name, name, kind, sound, ok, ...finding, debate: id };
      });
    });
    return results.flat();
  }

  async goldens(goldens: Golden[], repeats: number): Promise<GoldenResult[]> {
    const results = goldens.map((golden) => ({ golden, runs: [] as GoldenResult['runs'] }));
    const planned = results.flatMap((result) => Array.from({ length: repeats }, () => result));
    let done = 0;
    if (planned.length > 0) this.session.say(`Debating the goldens: ${planned.length} to run.`);
    await this.each(planned, async ({ golden, runs }) => {
      const record = await this.run(golden);
      const error = record.status === 'completed' ? null : (record.error ?? record.status);
      runs.push({ debate: record.id, error, measures: error ? {} : measure(record, golden.rightOption) });
      this.session.say(`${++done}/${planned.length} ${golden.name}: ${record.status} (${record.id})`);
    });
    return results.map(({ golden: { name, hash }, runs }) => ({ name, hash, runs }));
  }

  private async run(
    { brief, protocol, parent }: Scenario,
    staged?: Parameters<typeof launch>[3],
  ): Promise<DebateRecord> {
    const { session, signal } = this;
    const id = `${this.prefix}-${++this.started}`;
    const input = { brief, protocol, parent, settings: this.given, review: 'flag' as const, started_by: GATE_STARTER };
    signal?.throwIfAborted();
    await launch(session, id, input, staged);
    this.open.add(id);
    const record = await followDebate(session, id, { until: 'end', signal });
    this.open.delete(id);

    this.settings ??= record.settings;
    if (record.fingerprint === fingerprintOf(this.settings)) return record;
    throw new MootError(
      `${id} ran with other prompts or seats than those being tested. Give every worker this build of moot and one config.`,
    );
  }

  /** A few at a time. After an error nothing new starts, and what is still open is cancelled so that it costs no more. */
  private async each<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    const queue = [...items.entries()];
    const errors: unknown[] = [];
    const lane = async (): Promise<void> => {
      for (let next = queue.shift(); next && errors.length === 0; next = queue.shift()) {
        results[next[0]] = await work(next[1]);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, () => lane().catch((error: unknown) => errors.push(error))));
    if (errors.length === 0) return results;
    const cancel = async (id: string): Promise<unknown> =>
      (await this.session.temporal()).workflow.getHandle(id).cancel();
    await Promise.allSettled([...this.open].map(cancel));
    throw errors[0];
  }
}
