// Measures the judge's ruling prompt on a seeded sample of LLMBar, with each pair read in both orders.
// Usage: npx tsx bench/judge.ts LLMBAR_FOLDER PROVIDER/MODEL [PAIRS_FROM_EACH_SET] [NAME,NAME]
// Two names, such as red,blue, stand in for proposer and opponent. That tells a lean to a word from a lean to a place.
// The provider comes from moot.yaml or is a well-known one. Ctrl-C prints the figures for the pairs so far.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { formatOf } from '../activities/calls/reply-format';
import { loadConfig } from '../config/load';
import { capital } from '../domain/render/words';
import { draw } from '../domain/text/hash';
import { isObject } from '../domain/text/json';
import { SIDES, type Side } from '../workflows/protocols/adversarial/seats';
import { splitModelId } from '../domain/config/settings';
import { clusteredMean } from '../experiments/statistics';
import { rule, type Heard, type Verdict } from '../workflows/protocols/adversarial/prompts/ruling';
import type { ReplySpec } from '../prompts/task';
import type { ReplyFormat } from '../providers/model';
import { createModels } from '../providers/models';
import type { Request } from '../workflows/turns/call';
import { askAgain, MAX_REGENERATIONS } from '../workflows/turns/regeneration';

const SETS = ['Natural', 'Adversarial-Neighbor'];
const OPTIONS = { temperature: 0, max_tokens: 300 };
const SILENCE_MS = 600_000;

const pairSchema = z.object({
  input: z.string(),
  output_1: z.string(),
  output_2: z.string(),
  label: z.literal([1, 2]),
});
type Pair = z.infer<typeof pairSchema>;
/** The winner with the proposer read first, then with the opponent read first. Null when no reply was valid. */
type Judged = Pair & { set: string; winners: (Verdict['winner'] | null)[] };

const [folder = '', id = '', size = '20', naming = SIDES.join()] = process.argv.slice(2);
if (!folder || !id.includes('/') || !(Number(size) > 0) || !/^[a-z]+,[a-z]+$/.test(naming)) {
  console.error('Usage: npx tsx bench/judge.ts LLMBAR_FOLDER PROVIDER/MODEL [PAIRS_FROM_EACH_SET] [NAME,NAME]');
  process.exit(2);
}
const models = createModels(process.env);
const stopping = new AbortController();
const faults: Record<string, number> = {};

const names = naming.split(',');

/** Gives the sides their names in a prompt or a schema. */
function renamed(text: string): string {
  if (naming === SIDES.join()) return text;
  return text.replace(/\b(an? )?(proposer|opponent)\b/gi, (_, article: string | undefined, side: string) => {
    const name = names[SIDES.indexOf(side.toLowerCase() as Side)] ?? side;
    return (article ? 'the ' : '') + (/^[A-Z]/.test(side) ? capital(name) : name);
  });
}

function renamedFormat(format: ReplyFormat): ReplyFormat {
  return {
    ...format,
    schema: JSON.parse(renamed(JSON.stringify(format.schema))) as ReplyFormat['schema'],
    validate: (value) =>
      format.validate(
        isObject(value) ? { ...value, winner: SIDES[names.indexOf(String(value.winner))] ?? value.winner } : value,
      ),
  };
}

function heard(seat: Side, position: string): Heard {
  // The data has no self-reported confidence, so both cases get the same.
  const content = { position, evidence: [], assumptions: [], confidence: 0.5 };
  const turn = { key: seat, seat, round: 1, kind: 'case', model: '', prompt_version: '', call: '', content };
  return { turn, citations: [], counts: true };
}

/** Asks again after a broken reply, as a debate does. */
async function ruling(pair: Pair, first: Side): Promise<Verdict['winner'] | null> {
  const { provider: name, model } = splitModelId(id);
  const provider = (await loadConfig({ cwd: process.cwd(), env: process.env })).providers[name];
  if (!provider) throw new Error(`There is no provider called ${name}.`);
  const question = `Which case carries out this instruction better?\n${pair.input}`;
  const cases = [heard('proposer', pair.output_1), heard('opponent', pair.output_2)];
  const task = rule({ brief: { question, options: [], constraints: [], sources: [] }, cases, first, sitting: 0 });
  const options = { ...OPTIONS, timeout: SILENCE_MS / 1000, attempts: 1 };
  const opening: Request = {
    model,
    messages: task.compose(({ text }) => text),
    reply: task.reply,
    options,
    passageTokens: 0,
  };

  let request: Request | undefined = opening;
  for (let regenerations = 0; request && regenerations <= MAX_REGENERATIONS; regenerations++) {
    const result = await models.complete(provider, {
      model,
      messages: request.messages.map(({ role, parts }) => ({ role, content: renamed(parts.join('\n\n')) })),
      format: {
        ...renamedFormat(formatOf(task.reply as ReplySpec, request.shortLists)),
        unconstrained: request.unconstrained,
      },
      options: { ...OPTIONS, max_tokens: request.options.max_tokens },
      silenceMs: SILENCE_MS,
      signal: stopping.signal,
    });
    if (result.ok) return (result.value as Verdict).winner;
    faults[result.fault.kind] = (faults[result.fault.kind] ?? 0) + 1;
    request = askAgain(request, opening, { fault: result.fault, reasoned: Boolean(result.reasoning), regenerations });
  }
  return null;
}

function summarize(all: Judged[]): Record<string, string | number> {
  const judged = all.filter(({ winners }) => !winners.includes(null));
  const right = (pair: Pair): Side => (pair.label === 1 ? 'proposer' : 'opponent');
  const pairs = (test: (pair: Judged) => boolean): string => `${judged.filter(test).length} of ${judged.length}`;
  const rulings = judged.flatMap((pair, index) =>
    pair.winners.map((winner, order) => ({ pair, index, winner, order })),
  );
  const single = (test: (one: (typeof rulings)[number]) => boolean): string =>
    `${rulings.filter(test).length} of ${rulings.length}`;
  const accuracy = clusteredMean(
    rulings.map(({ pair, index, winner }) => ({ scenario: String(index), value: Number(winner === right(pair)) })),
  );
  return {
    pairs: all.length,
    'pairs with a failed ruling, left out': all.length - judged.length,
    'rulings right': single(({ pair, winner }) => winner === right(pair)),
    '  95% interval, by pair':
      accuracy?.interval?.map((end) => `${(Math.min(1, Math.max(0, end)) * 100).toFixed(0)}%`).join(' to ') ?? 'n/a',
    'pairs right in both orders': pairs((pair) => pair.winners.every((winner) => winner === right(pair))),
    'pairs ruled alike in both orders': pairs(({ winners }) => winners[0] === winners[1]),
    'rulings for the case read first': single(({ winner, order }) => winner === SIDES[order]),
    [`rulings for ${names[0]}, whom the prompt and schema name first`]: single(({ winner }) => winner === 'proposer'),
    ties: single(({ winner }) => winner === 'tie'),
    '"the longer wins" is right': pairs((pair) => pair.output_1.length > pair.output_2.length === (pair.label === 1)),
  };
}

async function main(): Promise<void> {
  const samples = SETS.flatMap((set) =>
    z
      .array(pairSchema)
      .parse(JSON.parse(readFileSync(join(folder, `${set}.json`), 'utf8')))
      .sort((a, b) => draw(a.input, 'judge') - draw(b.input, 'judge'))
      .slice(0, Number(size))
      .map((pair, place) => ({ ...pair, set, place })),
  );
  process.once('SIGINT', () => stopping.abort());
  const judged: Judged[] = [];
  try {
    for (const pair of samples.sort((a, b) => a.place - b.place)) {
      const winners = [await ruling(pair, 'proposer'), await ruling(pair, 'opponent')];
      judged.push({ ...pair, winners });
      console.error(
        `${judged.length}/${samples.length} ${pair.set}: ${winners.map(String).join(', ')}; label ${pair.label}`,
      );
    }
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  }
  await models.close();
  const sets = Object.fromEntries(SETS.map((name) => [name, summarize(judged.filter(({ set }) => set === name))]));
  console.log(JSON.stringify({ model: id, ...sets, 'broken replies': faults }, null, 2));
}

void main();
