// Counts the turns of the ensemble-debates results that have an answer outside their reasoning.
// Usage: npx tsx bench/reasoning-reader.ts PATH (full_experiment_results.json, or its folder)
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { emptyDraft } from '../providers/replies/partial-reply';
import { Failure } from '../providers/errors/failure';
import { readReply } from '../providers/replies/read-reply';

const debates = z.record(z.string(), z.array(z.object({ arguments: z.array(z.object({ content: z.string() })) })));
const resultsSchema = z.object({ baseline_results: debates, ensemble_results: debates });

const path = process.argv[2];
if (!path) {
  console.error('Usage: npx tsx bench/reasoning-reader.ts PATH');
  process.exit(2);
}
const file = statSync(path).isDirectory() ? join(path, 'full_experiment_results.json') : path;
const results = resultsSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
const turns = Object.values(results).flatMap((group) =>
  Object.values(group)
    .flat()
    .flatMap((debate) => debate.arguments),
);

// The data has no finish reasons, so each turn is read as if it had ended normally.
const readings = turns.map(({ content }) => readReply({ ...emptyDraft(), content, finish: 'stop' }));
const answers = readings.filter(({ outcome }) => !(outcome instanceof Failure));
const failed = (kind: string): number =>
  readings.filter(({ outcome }) => outcome instanceof Failure && outcome.kind === kind).length;

console.log(`turns: ${turns.length}`);
console.log(`with text outside reasoning: ${answers.length}`);
console.log(`  of which end in mid-sentence: ${answers.filter(({ text }) => !/[.!?]["'”’)*]*$/.test(text)).length}`);
console.log(`  of which still hold a reasoning tag: ${answers.filter(({ text }) => /<\/?think>/.test(text)).length}`);
console.log(`stopped inside reasoning: ${failed('thought_too_long')}`);
console.log(`empty: ${failed('empty')}`);
