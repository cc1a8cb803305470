/**
 * Measures the grounder's prompt on ExpertQA: does a passage support a claim?
 *
 *   npx tsx bench/grounder.ts rand_val.jsonl PROVIDER/MODEL [CLAIMS_PER_CLASS] [v1]
 *
 * With `v1` it uses the prompt of release 0.1.0.
 */
import { readFileSync } from 'node:fs';
import { asCitation, askGrounder } from '../client/grounder-test';
import { loadConfig } from '../config/load';
import { checkFigures } from '../domain/evidence/quantities/check';
import { percent } from '../domain/render/words';
import { draw } from '../domain/text/hash';
import { checkSupport } from '../prompts/grounding';
import { checkSupportV1 } from '../prompts/v1';
import { createModels } from '../providers/models';

interface Case {
  claim: string;
  quote: string;
  supported: boolean;
}

interface Row {
  answers: Record<string, { claims: { claim_string: string; evidence: string[]; support: string | null }[] }>;
}

const LABELS: Record<string, boolean> = { Complete: true, Partial: false, Incomplete: false };

/** Claims with exactly one passage, as a citation has one quote. Each entry is a URL, a blank line and the passage. */
function casesIn(path: string): Case[] {
  const rows = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Row);
  return rows
    .flatMap((row) => Object.values(row.answers).flatMap(({ claims }) => claims))
    .flatMap(({ claim_string, evidence, support }) => {
      const [quote, supported] = [evidence[0]?.split('\n\n').slice(1).join('\n').trim(), LABELS[support ?? '']];
      const claim = claim_string.replace(/\s*\[\d+\]/g, '');
      return evidence.length === 1 && quote && supported !== undefined ? [{ claim, quote, supported }] : [];
    });
}

async function main([path, modelId, perClass = '20', version]: string[]): Promise<void> {
  if (!path || !modelId) throw new Error('Usage: bench/grounder.ts rand_val.jsonl PROVIDER/MODEL [CLAIMS_PER_CLASS]');
  const config = await loadConfig({ cwd: process.cwd(), env: process.env });
  const taskFor = version === 'v1' ? checkSupportV1 : checkSupport;

  const shuffled = casesIn(path).sort((a, b) => draw(a.claim) - draw(b.claim));
  const sample = [true, false].flatMap((label) =>
    shuffled.filter(({ supported }) => supported === label).slice(0, Number(perClass)),
  );
  const models = createModels(process.env);
  let done = 0;
  // The provider's `max_concurrent` decides how many are sent at once.
  const results = await Promise.all(
    sample
      .sort((a, b) => draw(a.quote) - draw(b.quote))
      .map(async (each) => {
        const citation = asCitation({ claim: each.claim, sentences: [each.quote], under: '' });
        const said = await askGrounder(config, models, modelId, citation, taskFor);
        console.error(`${++done}/${sample.length} labelled ${each.supported}, said ${said}`);
        return { ...each, said };
      }),
  );
  await models.close();

  const answered = results.filter(({ said }) => said !== undefined);
  console.log(`${modelId}: ${answered.length} of ${sample.length} answered`);
  report('grounder alone', answered, ({ said }) => Boolean(said));
  report(
    'with the figure check',
    answered,
    ({ said, claim, quote }) => Boolean(said) && checkFigures(claim, [{ text: quote, context: '' }], '').ok,
  );
}

function report<Result extends Case>(label: string, results: Result[], passes: (result: Result) => boolean): void {
  const [sound, unsound] = [
    results.filter(({ supported }) => supported),
    results.filter(({ supported }) => !supported),
  ];
  const [hits, falseHits] = [sound.filter(passes).length, unsound.filter(passes).length];
  const [passed, fooled] = [wilson(hits, sound.length), wilson(falseHits, unsound.length)];
  // Newcombe's interval for the difference of two shares, of which balanced accuracy is a linear function.
  const difference = passed.share - fooled.share;
  const balanced = {
    share: (1 + difference) / 2,
    low: (1 + difference - Math.hypot(passed.share - passed.low, fooled.high - fooled.share)) / 2,
    high: (1 + difference + Math.hypot(passed.high - passed.share, fooled.share - fooled.low)) / 2,
  };
  console.log(
    `${label}: balanced accuracy ${show(balanced)}; "supported" for ${hits} of ${sound.length} supported claims, and falsely for ${falseHits} of ${unsound.length}, ${show(fooled)}`,
  );
}

interface Share {
  share: number;
  low: number;
  high: number;
}

const show = ({ share, low, high }: Share): string => `${percent(share)} (${percent(low)} to ${percent(high)})`;

/** With Wilson's 95% interval. */
function wilson(count: number, total: number): Share {
  const z = 1.96;
  const middle = (count + z ** 2 / 2) / (total + z ** 2);
  const margin = (z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4)) / (total + z ** 2);
  return { share: count / total, low: middle - margin, high: middle + margin };
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
