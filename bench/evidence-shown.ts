// How often the evidence that FinanceBench's annotators marked is put before a model, and what the reading costs.
// Usage: npx tsx bench/evidence-shown.ts FOLDER, which holds questions.jsonl and pdfs/. The models are scripted.
import { join } from 'node:path';
import { openArchive } from '../archive/archive';
import { messageOf } from '../domain/errors';
import { estimateTokens } from '../domain/models/call';
import { Library } from '../sources/library';
import { filingsIn } from './filings';
import { lifelike } from './speed/replies';
import { complete, withRig } from './speed/rig';

async function main([folder]: string[]): Promise<void> {
  if (!folder) throw new Error('Usage: npx tsx bench/evidence-shown.ts FOLDER');
  await withRig(async ({ models, connect, project }) => {
    const moot = await connect({ defaults: { context_tokens: 32_000 }, reading: { lookups: 0 } });
    models.script = (request) => (request.schemaName === 'findings' ? { json: { findings: [] } } : lifelike(request));
    const archive = await openArchive({ home: join(project.cwd, '.moot'), env: project.env });
    const totals = { questions: 0, shown: 0, read: 0, source: 0, worst: 0, longest: 0 };
    for await (const { source, questions } of filingsIn(folder)) {
      const library = new Library([source]);
      await archive.putSnapshots([source.snapshot]);
      for (const { question, pages } of questions) {
        await complete(moot, { brief: { question, options: ['yes', 'no'], sources: [source.ref] }, depth: 'quick' });
        const requests = models.requests.splice(0);
        const sent = new Set(requests.flatMap(({ text }) => text.match(/(?<=^\[)D[\d.]+(?=\] )/gm) ?? []));
        // Every sentence of each marked page must have been sent.
        const marked = library.idsIn(
          library.whole().filter(({ location }) => pages.includes(parseInt(location.slice('p. '.length)))),
        );
        const read = requests
          .filter(({ schemaName }) => schemaName === 'findings')
          .reduce((sum, { text }) => sum + text.length, 0);
        totals.questions += 1;
        totals.shown += Number(marked.length > 0 && marked.every((id) => sent.has(id)));
        totals.read += read;
        totals.source += read > 0 ? source.ref.characters : 0;
        totals.worst = Math.max(totals.worst, read / source.ref.characters);
        totals.longest = Math.max(totals.longest, ...requests.map(({ text }) => estimateTokens(text)));
      }
      console.error(source.ref.name, JSON.stringify(totals));
    }
    await archive.close();
    console.log(`Marked pages put before a model whole: ${totals.shown} of ${totals.questions} questions`);
    console.log(
      `The reader's input over the source, in characters: ${(totals.read / totals.source).toFixed(2)} (at most ${totals.worst.toFixed(2)})`,
    );
    console.log(`The longest prompt: ${totals.longest} tokens, at three characters each`);
  });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
