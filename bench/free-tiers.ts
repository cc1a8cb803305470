// Runs one decision on each scripted free tier, all at once and in real time. It takes about a quarter of an hour.
// Usage: npx tsx bench/free-tiers.ts [SOURCE...]
import { resolve } from 'node:path';
import { behind, gemini, groq, mistral, openrouter, type Tier } from '../test/support/free-tiers';
import { startModelServer } from '../test/support/model-server';
import { lifelike } from './speed/replies';
import { briefFor, withRig, type Rig } from './speed/rig';

const CALL_MS = 3000;

const TIERS: [name: string, tier: Tier, models: string[]][] = [
  ['Groq', groq(), ['gpt-oss']],
  ['Gemini', gemini(), ['flash', 'flash-lite']],
  ['Mistral', mistral(), ['medium']],
  ['OpenRouter', openrouter(), ['any:free']],
  ['one request in 2 s', mistral(2000), ['any']],
];

async function measure({ connect }: Rig, [name, tier, models]: (typeof TIERS)[number]): Promise<void> {
  const script = behind(tier, (request) => ({ ...lifelike(request), delayMs: CALL_MS }));
  const server = await startModelServer(script);
  try {
    const moot = await connect({
      providers: { p: { base_url: server.openaiUrl } },
      seats: { default: models.map((model) => `p/${model}`) },
    });
    const began = Date.now();
    const sources = process.argv.slice(2).map((path) => resolve(path));
    const { status, absent, error } = await moot.run({ brief: { ...briefFor(0), sources }, review: 'flag' });
    const [sent, seconds] = [server.requests.length, Math.round((Date.now() - began) / 1000)];
    const refused = `${script.refused} of ${sent} requests refused (${Math.round((100 * script.refused) / sent)}%)`;
    console.log(`${name}: ${status} in ${seconds} s, ${absent.length} absent, ${refused}. ${error ?? ''}`);
  } finally {
    await server.close();
  }
}

void withRig((rig) => Promise.all(TIERS.map((tier) => measure(rig, tier))));
