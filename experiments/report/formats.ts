import { stringify } from 'csv-stringify/sync';
import { toMarkdown as serialize } from '../../client/render/markdown';
import { bullets, section, table } from '../../domain/render/document';
import { oneLine, printable } from '../../domain/text/printable';
import { drawChart, escapeHtml } from './charts';
import { MEASURES } from './figures';
import type { Measure, Outcome } from './outcomes';
import type { Report } from './report';
import { totalsOf } from './rooms';
import { sectionsOf, type Section } from './sections';

const MAX_CELL_LENGTH = 400;

export function toMarkdown(report: Report): string {
  const sections = sectionsOf(report).map(({ title, note, table: rows }) => {
    const [head = [], ...body] = rows.map((row) => row.map((cell) => oneLine(cell, MAX_CELL_LENGTH)));
    return section(title, note, table(head, body));
  });
  return `${serialize(report.headline, bullets(report.warnings), sections)}\n`;
}

/** Empty cells for a trial with no memo, where a 0 would pass for a score. */
function countsOf(marks: Outcome['marks']): Record<string, number | undefined> {
  const { memos, tokens, ...counts } = totalsOf([{ marks, tokens: null }]);
  return Object.fromEntries(Object.entries(counts).map(([column, some]) => [column, marks && some]));
}

/** A row for each trial. A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv({ name, trials, digests, measure: main }: Report): string {
  const inRooms = main === 'findings';
  const measures = (Object.keys(MEASURES) as Measure[]).filter((measure) => inRooms || measure !== 'findings');
  const exact = (model: string): string =>
    Object.hasOwn(digests, model) && digests[model] ? `${model}@${digests[model]}` : model;
  const rows = trials.map(({ scores, models, evaluation, finished, marks, ...trial }) => ({
    experiment: name,
    ...trial,
    ...Object.fromEntries(measures.map((measure) => [measure, scores[measure]])),
    ...(inRooms && countsOf(marks)),
    models: models.map(exact).join(' '),
    evaluator: evaluation?.model && exact(evaluation.model),
  }));
  const cast = { string: (cell: string) => printable(cell).trim(), boolean: (cell: boolean) => String(cell) };
  return stringify(rows, { header: true, escape_formulas: true, cast });
}

const STYLE = `
:root { color-scheme: light dark; --mark: #1a66c9; --muted: #7c848f; --rule: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 920px; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; line-height: 1.35; }
h2 { font-size: 1.1rem; margin: 2.2rem 0 0.2rem; }
.name, .note { opacity: 0.75; margin: 0 0 0.8rem; }
ul { border-left: 4px solid #d9920a; background: #d9920a18; padding: 0.6rem 1rem 0.6rem 2rem; }
.rows { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 0.87rem; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 0.3rem 0.6rem 0.3rem 0; border-bottom: 1px solid var(--rule); }
svg { width: 100%; min-width: 640px; font-size: 12px; fill: currentColor; }
svg.scatter { width: 440px; min-width: 0; max-width: 100%; vertical-align: top; }
.marked { stroke: var(--mark); fill: var(--mark); stroke-width: 2; }
.muted { stroke: var(--muted); fill: var(--muted); stroke-width: 2; }
.grid { stroke: var(--rule); }
.leader { stroke: var(--muted); stroke-dasharray: 1 3; }
.zero { stroke: currentColor; }`;

function htmlSection({ title, note, charts = [], table: [head = [], ...body] }: Section): string {
  const row = (cells: string[], name: string): string =>
    `<tr>${cells.map((cell) => `<${name}>${escapeHtml(cell)}</${name}>`).join('')}</tr>`;
  return `<h2>${escapeHtml(title)}</h2>
<p class="note">${escapeHtml(note)}</p>
<div class="rows">${charts.map(drawChart).join('')}</div>
<div class="rows"><table><thead>${row(head, 'th')}</thead><tbody>
${body.map((cells) => row(cells, 'td')).join('\n')}
</tbody></table></div>`;
}

/** One page that loads nothing and runs nothing. */
export function toHtml(report: Report): string {
  const warnings = report.warnings.map((warning) => `<li>${escapeHtml(warning)}</li>`).join('');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(report.name)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escapeHtml(report.headline)}</h1>
<p class="name">The experiment ${escapeHtml(report.name)}</p>
${warnings && `<ul>${warnings}</ul>`}
${sectionsOf(report).map(htmlSection).join('\n')}
</body>
</html>
`;
}
