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
  const results: (Case & { said?: boolean })[] = [];
  for (const each of sample.sort((a, b) => draw(a.quote) - draw(b.quote))) {
    const citation = asCitation({ claim: each.claim, sentences: [each.quote], under: '' });
    const said = await askGrounder(config, models, modelId, citation, taskFor);
    results.push({ ...each, said });
    console.error(`${results.length}/${sample.length} labelled ${each.supported}, said ${said}`);
  }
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
  const balanced = (hits / sound.length + 1 - falseHits / unsound.length) / 2;
  console.log(
    `${label}: balanced accuracy ${(balanced * 100).toFixed(0)}%; "supported" for ${hits} of ${sound.length} supported claims, and falsely for ${falseHits} of ${unsound.length}`,
  );
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
