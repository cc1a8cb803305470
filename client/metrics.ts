import type { Archive, ListFilter } from '../archive/archive';
import { InputError } from '../domain/errors';
import { Keyed } from '../domain/metrics/counters';
import { calendarOf, periodStart, workingSeconds } from '../domain/metrics/debate';
import { playbookFor } from '../domain/metrics/playbook';
import { periodSchema, TARGETS, timeZoneSchema, type Metrics, type Period } from '../domain/metrics/schema';
import { Tally } from '../domain/metrics/tally';
import { parseInput } from '../domain/text/problems';

export { metricsSchema, type Figures, type Metrics } from '../domain/metrics/schema';

export interface MetricsFilter extends Pick<ListFilter, 'client' | 'since' | 'until'> {
  /** By default, week. */
  period?: Period;
  /** Whose days the periods follow, such as `Europe/Berlin`. By default, UTC. */
  time_zone?: string;
  /** Count the debates of the gate and of experiments too. */
  trials?: boolean;
}

const PAGE = 200;

/** Pages by start time, so that debates which begin meanwhile shift nothing. */
async function* idsOf(archive: Archive, { client, since, until }: MetricsFilter): AsyncGenerator<string> {
  for (let offset = 0; ;) {
    const page = await archive.list({ client, since, until, offset, limit: PAGE });
    yield* page.map(({ id }) => id);
    const last = page[PAGE - 1]?.started_at;
    if (last === undefined) return;
    const atLast = page.filter(({ started_at }) => started_at === last).length;
    offset = atLast + (last === until ? offset : 0);
    until = last;
  }
}

/** The operating figures, from the archive alone. One debate is in memory at a time. */
export async function readMetrics(archive: Archive, filter: MetricsFilter = {}): Promise<Metrics> {
  const period = parseInput(periodSchema, filter.period ?? 'week', 'bad period');
  if (filter.since && filter.until && new Date(filter.since) > new Date(filter.until)) {
    throw new InputError('since is later than until: swap them.');
  }
  const dayOf = calendarOf(parseInput(timeZoneSchema, filter.time_zone ?? 'UTC', 'bad time_zone'));
  const whole = new Tally();
  const periods = new Keyed(() => new Tally());
  const clients = new Keyed<Tally, string | null>(() => new Tally());
  const names = new Map(
    (await archive.clients()).flatMap(({ name, spellings }) => spellings.map((one) => [one, name])),
  );
  let trials_left_out = 0;

  for await (const id of idsOf(archive, filter)) {
    const record = await archive.record(id);
    if (!record) continue;
    if (record.trial && !filter.trials) {
      trials_left_out += 1;
      continue;
    }
    // Only the events show the time between a failure and its retry.
    const seconds = record.status === 'completed' ? workingSeconds(await archive.events(id)) : undefined;
    const tallies = [
      whole,
      periods.of(periodStart(dayOf(record.started_at), period)),
      clients.of(names.get(record.brief.client ?? '') ?? record.brief.client ?? null),
    ];
    for (const tally of tallies) tally.add(record, seconds);
  }

  const totals = whole.read();
  const by_period = [...periods]
    .map(([start, tally]) => ({ start, ...tally.read() }))
    .sort((a, b) => a.start.localeCompare(b.start));
  const by_client = [...clients]
    .map(([client, tally]) => ({ client, ...tally.read() }))
    .sort((a, b) => b.debates - a.debates || (a.client ?? '').localeCompare(b.client ?? ''));
  const playbook = playbookFor(totals, by_period);
  return { period, targets: { ...TARGETS }, trials_left_out, totals, by_period, by_client, playbook };
}
