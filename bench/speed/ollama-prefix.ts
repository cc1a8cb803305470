// Sends a debate's own prompts to a real Ollama, and times how long it takes to read a critique with and without
// the prefix in its cache. Usage: npx tsx bench/speed/ollama-prefix.ts URL MODEL
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Ollama } from 'ollama';
import type { Message } from '../../domain/call';
import { messageOf } from '../../domain/errors';
import buildIfStale from '../../test/support/global-setup';
import { seconds, times } from './figures';
import { lifelike } from './replies';
import { briefFor, complete, withRig } from './rig';

const WINDOW = 8192;

async function main([host, model]: string[]): Promise<void> {
  if (!host || !model) throw new Error("Give Ollama's URL and a model.");
  await buildIfStale();
  const requests = await withRig(async ({ models, connect }) => {
    models.script = lifelike;
    const sources = [join(__dirname, '../../examples/acquisition/documents')];
    await complete(await connect({ defaults: { context_tokens: WINDOW } }), { brief: { ...briefFor(0), sources } });
    return models.requests;
  });
  const promptOf = (kind: string, role: string): Message[] =>
    requests.find(({ schemaName, text }) => schemaName === kind && text.includes(`You are the ${role}`))?.messages ??
    [];

  const ollama = new Ollama({ host });
  async function read(what: string, messages: Message[], run: string): Promise<number> {
    // The mark keeps one run from finding another's prefix.
    const marked = messages.map((each, index) => (index ? each : { ...each, content: `${run}\n${each.content}` }));
    const reply = await ollama.chat({
      model: model ?? '',
      messages: marked,
      options: { num_predict: 1, num_ctx: WINDOW },
    });
    console.log(`${what}: ${reply.prompt_eval_count} tokens read in ${seconds(reply.prompt_eval_duration / 1e6)}`);
    return reply.prompt_eval_duration;
  }

  const run = randomUUID();
  const cold = await read('a critique, with nothing cached', promptOf('critique', 'Operator'), randomUUID());
  await read('the position', promptOf('position', 'Operator'), run);
  const own = await read('the critique after it', promptOf('critique', 'Operator'), run);
  const next = await read("another role's critique after that", promptOf('critique', 'Optimist'), run);
  console.log(`over the uncached time: ${times(own / cold)} and ${times(next / cold)}`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
