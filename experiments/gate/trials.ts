import { randomBytes } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { followDebate } from '../../client/debates/follow';
import type { Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { launch, type Launch } from '../../client/debates/launch';
import type { Seating } from '../../client/debates/seating';
import { messageOf, MootError } from '../../domain/errors';
import type { CheckResult, NearMiss } from '../../workflows/protocols/decision/near-miss';
import type { DebateRecord } from '../../domain/debate/record';
import type { Settings } from '../../domain/config/settings';
import { asTrial } from '../../domain/study/trials';
import { fingerprintOf } from '../../workflows/protocols/catalog';
import { NEAR_MISSES_WORKFLOW_TYPE } from '../../workflows/definitions';
import { measure, type Measures } from './regression';
import type { Golden, NearMissSet, Scenario } from './suite';

export interface NearMissResult extends CheckResult, Pick<NearMiss, 'name' | 'kind' | 'sound'> {
  set: string;
  debate: string;
  ok: boolean;
}

export interface GoldenResult {
  name: string;
  hash: string;
  runs: { debate: string; error: string | null; measures: Measures }[];
}

const CONCURRENCY = 4;

/** Runs the gate's debates under one set of settings. */
export class Trials {
  /** The settings that the debates really had: a remote worker may have supplied them. */
  settings: Settings | undefined;
  private readonly prefix = `gate-${randomBytes(4).toString('hex')}`;
  private readonly open = new Set<string>();
  private started = 0;

  constructor(
    private readonly stores: Stores,
    private readonly say: Say,
    private readonly seating: Seating,
    private readonly signal?: AbortSignal,
  ) {}

  async nearMisses(sets: NearMissSet[]): Promise<NearMissResult[]> {
    const results = await this.each(sets, async (set) => {
      this.say(`Checking the ${set.cases.length} near-misses and controls of ${set.name}.`);
      const { id, status, error } = await this.run(set, { type: NEAR_MISSES_WORKFLOW_TYPE, script: set.cases });
      const findings: CheckResult[] =
        status === 'completed'
          ? await this.stores.temporal.request((client) => client.workflow.getHandle(id).result())
          : [];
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
    if (planned.length > 0) this.say(`Debating the goldens: ${planned.length} to run.`);
    await this.each(planned, async ({ golden, runs }) => {
      const record = await this.run(golden);
      const error = record.status === 'completed' ? null : (record.error ?? record.status);
      runs.push({ debate: record.id, error, measures: error ? {} : measure(record, golden.rightOption) });
      this.say(`${++done}/${planned.length} ${golden.name}: ${record.status} (${record.id})`);
    });
    return results.map(({ golden: { name, hash }, runs }) => ({ name, hash, runs }));
  }

  private async run({ brief, protocol, parent }: Scenario, staged?: Launch['staged']): Promise<DebateRecord> {
    const { stores, say, seating, signal } = this;
    const { settings, provider } = seating;
    const id = `${this.prefix}-${++this.started}`;
    const trial_proof = await stores.archive.authenticate('trial', id);
    const input = { brief, protocol, parent, settings, review: 'flag' as const, ...asTrial('gate'), trial_proof };
    await launch(stores, say, { id, input, provider, staged, signal, onLaunch: () => this.open.add(id) });
    const record = await followDebate(stores, say, id, { until: 'end', signal });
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
    const stopping = this.signal && addAbortListener(this.signal, () => this.sayWhatIsOpen());
    await Promise.all(Array.from({ length: CONCURRENCY }, () => lane().catch((error: unknown) => errors.push(error))));
    stopping?.[Symbol.dispose]();
    if (errors.length === 0) return results;
    await this.cancelOpen();
    throw errors[0];
  }

  /** Said at once, since a second Ctrl-C ends the command before it has cancelled them. */
  private sayWhatIsOpen(): void {
    if (this.open.size > 0)
      this.say(`Cancelling ${[...this.open].join(', ')}. If this is cut short, \`moot cancel ID\` ends each.`);
  }

  private async cancelOpen(): Promise<void> {
    const { temporal } = this.stores;
    const cancel = async (id: string): Promise<void> => {
      if ((await temporal.describe(id))?.status.name === 'RUNNING')
        await temporal.request((client) => client.workflow.getHandle(id).cancel());
    };
    const warn = (id: string, error: unknown): void =>
      this.say(`${id} may still be running: ${messageOf(error)} \`moot cancel ${id}\` ends it.`);
    await Promise.all([...this.open].map((id) => cancel(id).catch((error: unknown) => warn(id, error))));
  }
}
