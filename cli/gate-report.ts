import { oneLine } from '../domain/text/printable';
import type { GateReport } from '../experiments/gate/gate';
import { averageOf } from '../experiments/gate/regression';
import type { NearMissResult } from '../experiments/gate/trials';
import { columns } from './output';

const figure = (value: number | null | undefined): string => value?.toFixed(2) ?? '-';

function outcomeOf({ ok, sound, verdict }: NearMissResult): string {
  if (verdict === 'unanswered') return 'NO ANSWER';
  if (sound) return ok ? 'accepted' : 'REJECTED';
  return ok ? 'caught' : 'MISSED';
}

function nearMisses({ near_misses }: GateReport): string {
  const score = (sound: boolean): string => {
    const some = near_misses.filter((result) => result.sound === sound);
    return `${some.filter(({ ok }) => ok).length} of ${some.length}`;
  };
  const rows = near_misses.map((result) => [
    outcomeOf(result),
    result.sound ? `sound ${result.kind}` : result.kind,
    oneLine(`${result.set}: ${result.name}`, 80),
    oneLine(result.detail, 300),
  ]);
  return `Near-misses: ${score(false)} caught. Sound controls: ${score(true)} accepted.\n${columns(rows)}`;
}

function goldens({ goldens: results, goldens_missing }: GateReport): string {
  const shown = [
    'grounding',
    'risk_disclosure',
    'actionability',
    'diversity',
    'verified_citations',
    'right_option',
  ] as const;
  const rows = results.map(({ name, runs, compared }) => [
    oneLine(name, 60),
    ...shown.map((measure) => figure(averageOf(runs)[measure])),
    compared ? '' : 'new',
  ]);
  const table = columns([['GOLDEN', 'GROUNDING', 'RISK', 'ACTION', 'DIVERSITY', 'VERIFIED', 'RIGHT', ''], ...rows]);
  const missing = `\nIn the baseline, but gone or edited: ${oneLine(goldens_missing.join(', '))}.`;
  return goldens_missing.length > 0 ? table + missing : table;
}

function changes(report: GateReport): string {
  const rows = report.changes.map(({ measure, n, before, now, interval, regression }) => [
    measure,
    String(n),
    figure(before),
    figure(now),
    interval?.map(figure).join(' to ') ?? '-',
    regression ? 'REGRESSED' : 'holds',
  ]);
  return columns([['MEASURE', 'GOLDENS', 'BASELINE', 'NOW', 'CHANGE (95%)', ''], ...rows]);
}

function verdict({ passed, problems, recorded_in, fingerprint, signed_off_by }: GateReport): string {
  if (!passed)
    return ['FAILED. Nothing was recorded.', ...problems.map((line) => `- ${oneLine(line, 500)}`)].join('\n');
  if (!recorded_in) return 'This part passed. Only a whole run records a fingerprint.';
  const signed = signed_off_by ? `, signed off by ${oneLine(signed_off_by)}` : '';
  return `PASSED${signed}. ${fingerprint} is recorded in ${recorded_in}: commit that file.`;
}

export function renderGate(report: GateReport): string {
  const { fingerprint, baseline, changed, near_misses, goldens: results } = report;
  const since = baseline
    ? `Changed since the pass of ${baseline.at.slice(0, 10)}: ${changed.join(', ') || 'nothing'}.`
    : 'There is no baseline yet.';
  const starter = [...near_misses.map(({ set }) => set), ...results.map(({ name }) => name)].some((name) =>
    name.startsWith('starter/'),
  );
  return [
    `Fingerprint ${fingerprint}. ${since}`,
    near_misses.length > 0 && nearMisses(report),
    results.length > 0 ? goldens(report) : 'The goldens were not run.',
    report.changes.length > 0 && changes(report),
    starter && 'The starter cases are fictional and model-labelled.',
    verdict(report),
  ]
    .filter(Boolean)
    .join('\n\n');
}
