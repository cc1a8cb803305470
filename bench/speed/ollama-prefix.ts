// Sends a debate's prompts to a real Ollama in the debate's order, and times how long it takes to read those after
// round 1: as they are, and with a mark in front of each that spoils its prefix.
// Usage: npx tsx bench/speed/ollama-prefix.ts URL MODEL
import { randomUUID } from 'node:crypto';
import { Ollama } from 'ollama';
import { packagePath } from '../../disk/package';
import { messageOf } from '../../domain/errors';
import buildIfStale from '../../test/support/global-setup';
import type { SeenRequest } from '../../test/support/model-server';
import { seconds, sum, times } from './figures';
import { lifelike } from './replies';
import { briefFor, complete, withRig } from './rig';

const WINDOW = 8192;
const KINDS = ['critique', 'grounding', 'score', 'memo'];

/** With one request at a time, as moot asks an Ollama. */
function promptsOfDebate(): Promise<SeenRequest[]> {
  return withRig(async ({ models, connect }) => {
    models.script = lifelike;
    const moot = await connect({
      providers: { a: { base_url: models.openaiUrl, max_concurrent: 1 } },
      seats: { default: 'a/main' },
      defaults: { context_tokens: WINDOW },
    });
    await complete(moot, { brief: { ...briefFor(0), sources: [packagePath('examples/acquisition/documents')] } });
    return models.requests;
  });
}

async function main([host, model]: string[]): Promise<void> {
  if (!host || !model) throw new Error("Give Ollama's URL and a model.");
  await buildIfStale();
  const requests = await promptsOfDebate();
  const ollama = new Ollama({ host });
  const options = { num_predict: 1, num_ctx: WINDOW };

  /** In ms, by the kind of turn. */
  const readAll = async (prompts: SeenRequest[], mark: () => string): Promise<Record<string, number>> => {
    const spent: Record<string, number> = {};
    for (const { messages, schemaName = '' } of prompts) {
      const marked = messages.map((each, index) => (index ? each : { ...each, content: `${mark()}\n${each.content}` }));
      const { prompt_eval_duration } = await ollama.chat({ model, messages: marked, options });
      spent[schemaName] = (spent[schemaName] ?? 0) + prompt_eval_duration / 1e6;
    }
    return spent;
  };

  // One mark for the whole debate keeps it from finding an earlier run's prefixes.
  const run = randomUUID();
  const kept = await readAll(requests, () => run);
  const later = requests.filter(({ schemaName = '' }) => KINDS.includes(schemaName));
  console.log(
    `${later.length} prompts after round 1, in this order: ${later.map(({ schemaName = '' }) => schemaName[0]).join('')}`,
  );
  const spoiled = await readAll(later, randomUUID);
  for (const kinds of [...KINDS.map((kind) => [kind]), KINDS]) {
    const [cached = NaN, uncached = NaN] = [kept, spoiled].map((spent) => sum(kinds.map((kind) => spent[kind] ?? 0)));
    console.log(`${kinds.join(', ')}: ${seconds(cached)} for ${seconds(uncached)}, ${times(cached / uncached)}`);
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
