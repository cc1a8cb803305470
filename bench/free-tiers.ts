// Runs one decision on each scripted free tier, all at once and in real time. Groq takes longest: about a minute for every two requests.
// Usage: npx tsx bench/free-tiers.ts [SOURCE...]
import { resolve } from 'node:path';
import { messageOf } from '../domain/errors';
import { behind, gemini, groq, mistral, openrouter, type Tier } from '../test/support/free-tiers';
import { startModelServer } from '../test/support/model-server';
import { lifelike } from './speed/replies';
import { briefFor, withRig, type Rig } from './speed/rig';

const CALL_MS = 3000;

/** The last column is what the provider's own lookups would say, which the scripted server lacks. */
const TIERS: [name: string, tier: Tier, models: string[], known: { window: number; daily?: number }][] = [
  ['Groq', groq(), ['gpt-oss'], { window: 131_072 }],
  ['Gemini', gemini(), ['flash', 'flash-lite'], { window: 1_000_000 }],
  ['Mistral', mistral(), ['medium'], { window: 128_000 }],
  ['OpenRouter', openrouter(), ['any:free'], { window: 128_000, daily: 50 }],
  ['one request in 2 s', mistral(2000), ['any'], { window: 32_000 }],
];

async function measure({ connect }: Rig, [name, tier, models, known]: (typeof TIERS)[number]): Promise<void> {
  const script = behind(tier, (request) => ({ ...lifelike(request), delayMs: CALL_MS }));
  const server = await startModelServer(script);
  try {
    const moot = await connect({
      providers: { p: { base_url: server.openaiUrl, requests_per_day: known.daily } },
      defaults: { context_tokens: known.window },
      seats: { default: models.map((model) => `p/${model}`) },
    });
    const began = Date.now();
    const sources = process.argv.slice(2).map((path) => resolve(path));
    const { status, absent, error, reading, coverage } = await moot.run({
      brief: { ...briefFor(0), sources },
      review: 'flag',
    });
    const [sent, seconds] = [server.requests.length, Math.round((Date.now() - began) / 1000)];
    const refused = `${script.refused} of ${sent} requests refused (${Math.round((100 * script.refused) / sent)}%)`;
    const read = reading ? ` Read as ${reading.mode}, coverage ${coverage?.share}.` : '';
    console.log(`${name}: ${status} in ${seconds} s, ${absent.length} absent, ${refused}.${read} ${error ?? ''}`);
  } catch (error) {
    console.log(`${name}: refused after ${server.requests.length} requests. ${messageOf(error)}`);
  } finally {
    await server.close();
  }
}

void withRig((rig) => Promise.all(TIERS.map((tier) => measure(rig, tier))));
