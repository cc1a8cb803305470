/**
 * Measures the grounder's prompt on ExpertQA: does a passage support a claim?
 *
 *   npx tsx bench/grounder.ts rand_val.jsonl PROVIDER/MODEL [CLAIMS_PER_CLASS]
 */
import { readFileSync } from 'node:fs';
import { formatOf } from '../activities/reply-format';
import { loadConfig } from '../config/load';
import { missingFigures } from '../domain/evidence/figures';
import { draw } from '../domain/text/hash';
import { splitModelId } from '../domain/config/settings';
import { checkSupport, groundingReply } from '../prompts/grounding';
import { createModels } from '../providers/models';
import { fillPrompt } from '../sources/prompt';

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

async function main([path, modelId, perClass = '20']: string[]): Promise<void> {
  if (!path || !modelId) throw new Error('Usage: bench/grounder.ts rand_val.jsonl PROVIDER/MODEL [CLAIMS_PER_CLASS]');
  const { provider: name, model } = splitModelId(modelId);
  const provider = (await loadConfig({ cwd: process.cwd(), env: process.env })).providers[name];
  if (!provider) throw new Error(`No provider is called ${name}.`);

  const shuffled = casesIn(path).sort((a, b) => draw(a.claim) - draw(b.claim));
  const sample = [true, false].flatMap((label) =>
    shuffled.filter(({ supported }) => supported === label).slice(0, Number(perClass)),
  );
  const models = createModels(process.env);
  const results: (Case & { said?: boolean })[] = [];
  for (const each of sample.sort((a, b) => draw(a.quote) - draw(b.quote))) {
    const messages = fillPrompt(
      checkSupport(each).compose(({ text }) => text),
      [],
      () => '',
    );
    const options = { temperature: 0, max_tokens: 400 };
    const result = await models.complete(provider, {
      model,
      messages,
      format: formatOf({ name: groundingReply.name, params: null }),
      options,
      silenceMs: 600_000,
      signal: new AbortController().signal,
    });
    const said = result.ok ? (result.value as { supported: boolean }).supported : undefined;
    results.push({ ...each, said });
    console.error(
      `${results.length}/${sample.length} labelled ${each.supported}, said ${result.ok ? said : result.fault.kind}`,
    );
  }
  await models.close();

  const answered = results.filter(({ said }) => said !== undefined);
  console.log(`${modelId}: ${answered.length} of ${sample.length} answered`);
  report('grounder alone', answered, ({ said }) => Boolean(said));
  report(
    'with the figure check',
    answered,
    ({ said, claim, quote }) => Boolean(said) && missingFigures(claim, quote).length === 0,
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
