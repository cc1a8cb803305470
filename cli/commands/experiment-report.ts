import { extname } from 'node:path';
import { writeTextFile } from '../../config/text-file';
import { printable } from '../../domain/text/printable';
import { toCsv, toHtml, toMarkdown } from '../../experiments/report/formats';
import { outcomesOf } from '../../experiments/report/outcomes';
import { buildReport, type Report } from '../../experiments/report/report';
import { loadStudy } from '../../experiments/store';
import type { PrintFlags } from '../flags';
import { say, toJson } from '../output';
import { checkOutput } from '../result';
import { withStores } from '../stores';

const FORMATS = { md: toMarkdown, csv: toCsv, html: toHtml, json: (built: Report) => `${toJson(built)}\n` };
type Format = keyof typeof FORMATS;

export async function report(name: string, flags: PrintFlags & { format?: Format }): Promise<void> {
  checkOutput(flags);
  const extension = extname(flags.output ?? '')
    .slice(1)
    .toLowerCase()
    .replace(/^htm$/, 'html');
  const format = flags.json
    ? 'json'
    : (flags.format ?? (Object.hasOwn(FORMATS, extension) ? (extension as Format) : 'md'));

  await withStores(flags, async (stores, project) => {
    const study = await loadStudy(stores.archive, project.home, name);
    const rendered = FORMATS[format](buildReport(study, await outcomesOf(stores.archive, study)));
    if (flags.output === undefined)
      return void process.stdout.write(process.stdout.isTTY ? printable(rendered) : rendered);
    // Without the mark, Excel does not read a CSV file as UTF-8.
    writeTextFile(flags.output, format === 'csv' ? `\ufeff${rendered}` : rendered, { force: true });
    say(`Wrote ${flags.output}.`);
  });
}
