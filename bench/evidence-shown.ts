// How often the evidence that FinanceBench's annotators marked is put before a model, and what the reading costs.
// Usage: npx tsx bench/evidence-shown.ts FOLDER, which holds questions.jsonl and pdfs/. The models are scripted.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openArchive } from '../archive/archive';
import { messageOf } from '../domain/errors';
import { loadProject } from '../client/project';
import { readSources } from '../client/debates/request';
import { Library } from '../sources/library';
import { lifelike } from './speed/replies';
import { complete, withRig } from './speed/rig';

interface Question {
  doc_name: string;
  question: string;
  evidence: { evidence_page_num: number }[];
}

async function main([folder]: string[]): Promise<void> {
  if (!folder) throw new Error('Usage: npx tsx bench/evidence-shown.ts FOLDER');
  const questions = readFileSync(join(folder, 'questions.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Question);
  await withRig(async ({ models, connect, project }) => {
    const moot = await connect({ defaults: { context_tokens: 32_000 }, reading: { lookups: 0 } });
    models.script = (request) => (request.schemaName === 'findings' ? { json: { findings: [] } } : lifelike(request));
    const archive = await openArchive({ home: join(project.cwd, '.moot'), env: project.env });
    const totals = { shown: 0, read: 0, source: 0, worst: 0 };
    for (const name of new Set(questions.map(({ doc_name }) => doc_name))) {
      const path = join(folder, 'pdfs', `${name}.pdf`);
      const { loaded } = await readSources(await loadProject({ cwd: project.cwd, env: project.env }), () => undefined, [
        path,
      ]);
      const library = new Library(loaded);
      await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
      for (const { question, evidence } of questions.filter(({ doc_name }) => doc_name === name)) {
        const brief = { question, options: ['yes', 'no'], sources: loaded.map(({ ref }) => ref) };
        await complete(moot, { brief, depth: 'quick' });
        const requests = models.requests.splice(0);
        const sent = new Set(requests.flatMap(({ text }) => text.match(/(?<=^\[)D[\d.]+(?=\] )/gm) ?? []));
        // The annotators count pages from 0. Every sentence of each marked page must have been sent.
        const marked = library.idsIn(
          library
            .whole()
            .filter(({ location }) =>
              evidence.some(
                ({ evidence_page_num }) => parseInt(location.slice('p. '.length)) === evidence_page_num + 1,
              ),
            ),
        );
        const read = requests
          .filter(({ schemaName }) => schemaName === 'findings')
          .reduce((sum, { text }) => sum + text.length, 0);
        const characters = loaded[0]?.ref.characters ?? NaN;
        totals.shown += Number(marked.length > 0 && marked.every((id) => sent.has(id)));
        totals.read += read;
        totals.source += characters;
        totals.worst = Math.max(totals.worst, read / characters);
      }
      console.error(name, totals);
    }
    await archive.close();
    console.log(`Marked pages put before a model whole: ${totals.shown} of ${questions.length} questions`);
    console.log(
      `The reader's input over the source, in characters: ${(totals.read / totals.source).toFixed(2)} (at most ${totals.worst.toFixed(2)})`,
    );
  });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
