import { Library } from '../../sources/library';
import { sourceOf } from '../../sources/snapshot';
import { BUILT_IN_ROLES } from '../../workflows/protocols/decision/seats';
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

test('a critique is shown all of a source that only just fits the room', async () => {
  const text = paragraphs.slice(0, 1200).join('\n\n');
  const passage_tokens = Math.ceil(1.1 * new Library([sourceOf('notes.txt', { text, marks: [] })]).tokens());
  await h.run({
    brief: { ...BRIEF, sources: [{ name: 'notes.txt', text }] },
    config: { grounding: { passage_tokens } },
  });

  expect(
    new Set(
      h
        .requests(undefined, 'operator')
        .at(-1)!
        .text.match(/Note \d+ /g),
    ).size,
  ).toBe(1200);
});
