import { BUILT_IN_ROLES } from '../../domain/seats';
import { BRIEF, useHarness } from '../support/harness';

const h = useHarness();
const topics = ['risk', 'growth', 'cost', 'customer', 'assumption'];
const paragraphs = Array.from(
  { length: 2000 },
  (_, n) => `Note ${n} is on ${topics[n % 5]}. ${'So it goes. '.repeat(n % 9)}`,
);
const brief = { ...BRIEF, sources: [{ name: 'notes.txt', text: paragraphs.join('\n\n') }] };

test.each([8192, 128_000])(
  "in a window of %d tokens, a role's critique begins with the passages that its position began with",
  async (context_tokens) => {
    const script = () => ({ json: { position: 'A long and winding case. '.repeat(25) } });
    await h.run({ brief, script, config: { defaults: { context_tokens } } });

    for (const role of BUILT_IN_ROLES) {
      const [first, second] = h.requests(undefined, role).map(({ text }) => text);
      expect(second!.slice(0, 8000)).toBe(first!.slice(0, 8000));
      expect(second!.length / 3 + 1500).toBeLessThanOrEqual(context_tokens);
    }
  },
);

test('more room for passages lengthens the part of a critique that repeats the position, and not the new part', async () => {
  const partsWith = async (passage_tokens: number) => {
    await h.run({ brief, config: { grounding: { passage_tokens } } });
    const [first, second] = h
      .requests(undefined, 'operator')
      .slice(-2)
      .map(({ text }) => text);
    const repeated = [...second!].findIndex((character, index) => character !== first![index]);
    return { repeated, fresh: second!.length - repeated };
  };
  const [usual, roomy] = [await partsWith(6000), await partsWith(24_000)];

  expect(roomy.repeated).toBeGreaterThan(3 * usual.repeated);
  expect(roomy.fresh).toBeLessThan(1.2 * usual.fresh);
});
