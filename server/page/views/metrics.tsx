import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseMarkdown } from '../../../client/render/markdown';
import { bullets, listItem } from '../../../domain/render/document';
import { dollars, percent } from '../../../domain/render/words';
import { periodSchema, type Figures, type Mean, type Metrics as All, type Rate } from '../../../domain/metrics/schema';
import { DIMENSIONS } from '../../../domain/review/score';
import { get } from '../api';
import { useLoad, useTitle } from '../hooks';
import { DateRange, Field, Problem, Table } from '../parts/basics';
import { Chart } from '../parts/chart';
import { Blocks } from '../parts/blocks';
import { label } from '../words';

type Format = (value: number) => string;

const plain: Format = (value) => value.toLocaleString('en-US', { maximumFractionDigits: 2 });
const seconds: Format = (value) => `${value < 10 ? value.toFixed(1) : Math.round(value)} s`;
const known = (value: number | null, format: Format): string => (value === null ? 'Unknown' : format(value));

function Totals({ totals }: { totals: Figures }): VNode {
  const mean = ({ mean, n }: Mean, format: Format): string[] => [known(mean, format), `mean of ${n}`];
  const rate = ({ rate, count, n }: Rate): string[] => [known(rate, percent), `${count} of ${n}`];
  const tiles = {
    Debates: [plain(totals.debates), `${totals.by_status.completed ?? 0} completed`],
    'Needed a person': rate(totals.reviews.needed),
    'Judges agreed': rate(totals.judges.agreement),
    'Failed citations': rate(totals.failed_citations),
    'Time to a result': mean(totals.latency_seconds, seconds),
    'Cost of a debate': mean(totals.usage.cost_usd, dollars),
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

function Charts({ metrics: { by_period, targets } }: { metrics: All }): VNode {
  const means = (of: (figures: Figures) => Pick<Mean, 'mean' | 'error'>): Parameters<typeof Chart>[0]['points'] =>
    by_period.map((figures) => ({ start: figures.start, value: of(figures).mean, error: of(figures).error }));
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
      <Chart title="Debates" points={values((all) => all.debates)} format={plain} />
      <Chart title="Needed a person" points={values((all) => all.reviews.needed.rate)} format={percent} most={1} />
      <Chart title="Failed citations" points={values((all) => all.failed_citations.rate)} format={percent} most={1} />
    </div>
  );
}

export function Metrics(): VNode {
  useTitle('Metrics');
  const [filter, setFilter] = useState({ client: '', since: '', until: '', period: 'week' });
  const { value, error } = useLoad(() => get<All>('figures', { ...filter, client: filter.client.trim() }), [filter]);
  const bind = (name: keyof typeof filter): { value: string; onChange(event: Event): void } => ({
    value: filter[name],
    onChange: ({ target }) => setFilter({ ...filter, [name]: (target as HTMLInputElement).value }),
  });
  return (
    <>
      <h1>Metrics</h1>
      <div class="filters">
        <Field name="Client">
          <input onChange={bind('client').onChange} />
        </Field>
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
          <Charts metrics={value} />
          <p class="muted">
            A line through a bar is one standard error either way. A period with no debate is left out.
          </p>
          <div class="card list">
            <Table
              head={['Client', 'Debates', ...DIMENSIONS.map(label), 'Cost in all']}
              rows={value.by_client.map((figures) => [
                figures.client ?? 'No client',
                figures.debates,
                ...DIMENSIONS.map((name) => known(figures[name].mean, plain)),
                known(figures.usage.cost_usd.total, dollars),
              ])}
            />
          </div>
        </>
      )}
    </>
  );
}
