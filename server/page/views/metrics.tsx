import type { VNode } from 'preact';
import { parseMarkdown } from '../../../client/render/markdown';
import { bullets, listItem } from '../../../domain/render/document';
import { count, dollars, percent } from '../../../domain/render/words';
import {
  periodSchema,
  type Figures,
  type Mean,
  type Metrics as All,
  type Period,
  type Rate,
} from '../../../domain/metrics/schema';
import { DIMENSIONS } from '../../../domain/review/score';
import { useQuery } from '../address';
import { get } from '../api';
import { useLoad, useTitle } from '../hooks';
import { Field, Problem, Scrolling, Table } from '../parts/basics';
import { Chart, type Point } from '../parts/chart';
import { ClientField, DateRange, instantsOf, useClients } from '../parts/filters';
import { Blocks } from '../parts/blocks';
import { day, label } from '../words';

type Format = (value: number) => string;

const plain: Format = (value) => value.toLocaleString('en-US', { maximumFractionDigits: 2 });
const seconds: Format = (value) => `${value < 10 ? value.toFixed(1) : Math.round(value)} s`;
const known = (value: number | null, format: Format): string => (value === null ? 'Unknown' : format(value));

const share = ({ rate, count, n }: Rate): string => (rate === null ? '–' : `${percent(rate)} (${count} of ${n})`);
const spent = ({ usage: { cost_usd } }: Figures): string =>
  (cost_usd.total !== null && cost_usd.unknown > 0 ? 'At least ' : '') + known(cost_usd.total, dollars);

function periodNames(start: string, period: Period): Pick<Point, 'name' | 'short' | 'prefix'> {
  if (period === 'month')
    return { name: day(start, { month: 'long', year: 'numeric' }), short: day(start, { month: 'short' }) };
  const short = day(start, { day: 'numeric', month: 'short' });
  return period === 'week' ? { name: `Week of ${day(start)}`, short, prefix: 'Week of' } : { name: day(start), short };
}

function Totals({ totals }: { totals: Figures }): VNode {
  const mean = ({ mean, n }: Mean, format: Format): string[] => [known(mean, format), `mean of ${count(n, 'debate')}`];
  const rate = ({ rate, count: some, n }: Rate, of: string): string[] =>
    rate === null ? ['–', `no ${of} yet`] : [percent(rate), `${some} of ${count(n, of)}`];
  const { completed = 0, waiting_for_review: waiting = 0 } = totals.by_status;
  const tiles = {
    Debates: [plain(totals.debates), `${completed} completed, ${waiting} waiting`],
    'Needed a person': rate(totals.reviews.needed, 'debate'),
    'People overruled the judges': rate(totals.judges.overruled, 'reviewed debate'),
    'Judges agreed': rate(totals.judges.agreement, 'argument'),
    'Failed citations': rate(totals.failed_citations, 'citation'),
    'Time to a result': mean(totals.latency_seconds, seconds),
    'Cost of a debate': mean(totals.usage.cost_usd, dollars),
    'Cost in all': [spent(totals), 'waiting debates included'],
  };
  return (
    <dl class="tiles">
      {Object.entries(tiles).map(([name, [figure, basis]]) => (
        <div class="card">
          <dt>{name}</dt>
          <dd class="figure">{figure}</dd>
          <dd class="muted">{basis}</dd>
        </div>
      ))}
    </dl>
  );
}

function Breakdown({ by, groups }: { by: string; groups: [name: string, figures: Figures][] }): VNode {
  const head = [
    'Debates',
    ...DIMENSIONS.map(label),
    'Diversity',
    'Needed a person',
    'Judges overruled',
    'Failed citations',
  ];
  return (
    <section class="card">
      <h2>By {by}</h2>
      <Scrolling name={`The figures by ${by}`}>
        {' '}
        <Table
          head={[label(by), ...head, 'Mean time', 'Cost in all']}
          rows={groups.map(([name, figures]) => [
            name,
            figures.debates,
            ...[...DIMENSIONS, 'diversity' as const].map((figure) => known(figures[figure].mean, plain)),
            ...[figures.reviews.needed, figures.judges.overruled, figures.failed_citations].map(share),
            known(figures.latency_seconds.mean, seconds),
            spent(figures),
          ])}
        />
      </Scrolling>
    </section>
  );
}

function Charts({ metrics: { by_period, period, targets } }: { metrics: All }): VNode {
  const means = (of: (figures: Figures) => Pick<Mean, 'mean' | 'error'>): Point[] =>
    by_period.map((all) => ({ ...periodNames(all.start, period), value: of(all).mean, error: of(all).error }));
  const values = (of: (figures: Figures) => number | null): ReturnType<typeof means> =>
    means((figures) => ({ mean: of(figures), error: null }));
  return (
    <div class="charts">
      {DIMENSIONS.map((name) => (
        <Chart title={label(name)} points={means((all) => all[name])} format={plain} most={5} target={targets[name]} />
      ))}
      <Chart
        title="Diversity"
        points={means((all) => all.diversity)}
        format={plain}
        most={1}
        target={targets.diversity}
      />
      <Chart
        title="Time to a result"
        points={means((all) => all.latency_seconds)}
        format={seconds}
        target={targets.latency_seconds}
      />
      <Chart title="Cost of a debate" points={means((all) => all.usage.cost_usd)} format={dollars} />
      <Chart title="Cost in all" points={values((all) => all.usage.cost_usd.total)} format={dollars} />
      <Chart title="Judges agreed" points={values((all) => all.judges.agreement.rate)} format={percent} most={1} />
      <Chart title="Debates" points={values((all) => all.debates)} format={plain} />
      <Chart title="Needed a person" points={values((all) => all.reviews.needed.rate)} format={percent} most={1} />
      <Chart
        title="People overruled the judges"
        points={values((all) => all.judges.overruled.rate)}
        format={percent}
        most={1}
      />
      <Chart title="Failed citations" points={values((all) => all.failed_citations.rate)} format={percent} most={1} />
    </div>
  );
}

export function Metrics(): VNode {
  useTitle('Metrics');
  const { values, bind, linkTo } = useQuery({ client: '', since: '', until: '', period: 'week' });
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { value, error } = useLoad(
    async () => get<All>('figures', { ...values, ...instantsOf(values), client: values.client.trim(), time_zone }),
    [linkTo(1)],
    { everyMs: 60_000, afterMs: 300 },
  );
  return (
    <>
      <h1>Metrics</h1>
      <div class="filters">
        <ClientField bound={bind('client')} known={useClients()} any="Any" />
        <DateRange bind={bind} />
        <Field name="By">
          <select {...bind('period')}>
            {periodSchema.options.map((period) => (
              <option value={period}>{label(period)}</option>
            ))}
          </select>
        </Field>
      </div>
      <Problem error={error} />
      {value?.totals.debates === 0 && <p class="card empty">No debate matches.</p>}
      {value && value.totals.debates > 0 && (
        <>
          <Totals totals={value.totals} />
          {value.playbook.map(({ finding, checks }) => (
            <details class="notice">
              <summary>{finding}</summary>
              <Blocks content={bullets(checks.map((check) => listItem(parseMarkdown(check))))} />
            </details>
          ))}
          <p class="muted">
            Each bar is a {value.period}
            {value.period === 'week' && ', named after its Monday'}, in {time_zone} time. A line through it is one
            standard error either way. A {value.period} with no debate is left out.
          </p>
          <Charts metrics={value} />
          <div class="breakdowns">
            <Breakdown
              by={value.period}
              groups={value.by_period.toReversed().map((all) => [periodNames(all.start, value.period).name, all])}
            />
            <Breakdown by="client" groups={value.by_client.map((all) => [all.client ?? 'No client', all])} />
          </div>
        </>
      )}
    </>
  );
}
