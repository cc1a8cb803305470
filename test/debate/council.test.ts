import { renderResult } from '../../client';
import { kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const brief = { question: 'Is a <b>hot dog</b> a sandwich?' };
const IDS = ['skeptic', 'builder', 'judge'];

/** The council-debates format. */
const file = (more: object = {}) => ({
  seats: { default: {} },
  roles: IDS.map((id) => ({ id, name: `The ${id}`, provider: 'a', model: id, system_prompt: `Speak as a ${id}.\n` })),
  chairman: { provider: 'b', model: 'chair' },
  ...more,
});
const ranking = { ranking: { provider: 'b', model: 'ranker' } };
const ballot = (ids: string[], scores = [9, 6, 3]) => ({
  json: {
    rankings: ids.map((role_id, index) => ({
      role_id,
      rank: index + 1,
      score: scores[index],
      strengths: [],
      weaknesses: ['thin'],
      reasoning: 'Because.',
    })),
  },
});
const answering =
  (rank: Script): Script =>
  (request) =>
    kindOf(request) === 'ranking' ? rank(request) : { text: `Answer of ${request.model}.` };

test("each role gets exactly its own system prompt and the user's prompt, all at once", async () => {
  const script: Script = async (request) => {
    await until(() => h.requests().length >= 3);
    return answering(() => ballot(['builder', 'judge', 'skeptic']))(request);
  };
  const { record } = await h.run({ brief, script, config: file(ranking) });

  for (const id of IDS) {
    expect(h.requests(undefined, id).map(({ messages }) => messages)).toEqual([
      [
        { role: 'system', content: `Speak as a ${id}.\n` },
        { role: 'user', content: brief.question },
      ],
    ]);
    for (const reader of ['ranker', 'chair'])
      expect(h.requests(undefined, reader)[0]!.text).toContain(`Answer of ${id}.`);
  }
  expect(h.requests(undefined, 'chair')[0]!.text).toMatch(/<ranking>\n[^<]*builder/);
  expect(record).toMatchObject({ protocol: 'council', status: 'completed', answer: 'Answer of chair.' });
  expect(renderResult(record)).toMatch(
    /## Answer[^]*\| 1 \| The builder \| 9 \|[^]*### The skeptic\n\nAnswer of skeptic\./,
  );
});

test("sources join the user's prompt, and without a ranker the chairman works alone", async () => {
  const { record } = await h.run({
    brief: { ...brief, sources: [{ name: 'law.txt', text: 'It is one in New York.' }] },
    config: file(),
  });
  expect(h.requests(undefined, 'skeptic')[0]!.messages[1]!.content).toBe(
    [
      '<documents>\nD1 law.txt (1 page, D1.1 to D1.1)\nThe whole text of every document follows.\n</documents>',
      '<source name="law.txt">\n[D1.1] It is one in New York.\n</source>',
      brief.question,
    ].join('\n\n'),
  );
  expect([h.requests().length, record.rankings, record.warnings]).toEqual([4, [], []]);
});

test.each([
  ['names a role twice', ballot(['builder', 'builder', 'judge'])],
  ['contradicts itself', ballot(IDS, [3, 8, 1])],
])('a ranking that %s is asked for again, then left out with a warning', async (_, reply) => {
  const { record } = await h.run({ brief, script: answering(() => reply), config: file(ranking) });
  expect(h.requests('ranking')).toHaveLength(3);
  expect(record).toMatchObject({
    status: 'completed',
    rankings: [],
    warnings: [expect.stringContaining('chairman worked alone')],
  });
});

test('the ranking and the answers stand when the chairman returns nothing', async () => {
  const script: Script = (request) =>
    request.model === 'chair' ? { fault: 'empty' } : answering(() => ballot(IDS))(request);
  const { record } = await h.run({ brief, script, config: file(ranking) });
  expect(record).toMatchObject({ status: 'failed', answer: null, rankings: { length: 3 } });
  expect(renderResult(record)).toContain('Answer of builder.');
});

test('with no roles, each model gets the bare question, and peers rank the others anonymously', async () => {
  const words: Record<string, string> = { m1: 'Middling.', m2: 'Best.', m3: 'Poor.', m4: 'Worst.' };
  const merit = ['Best.', 'Middling.', 'Poor.', 'Worst.'];
  const papersIn = (text: string) =>
    [...text.matchAll(/<answer by="(\w+)">\n(.*)/g)].map(([, label, answer]) => ({ label: label!, answer: answer! }));
  const script: Script = (request) => {
    if (kindOf(request) !== 'ranking') return { text: words[request.model] };
    return ballot(
      papersIn(request.text)
        .sort((a, b) => merit.indexOf(a.answer) - merit.indexOf(b.answer))
        .map(({ label }) => label),
    );
  };
  const models = Object.keys(words).map((model) => `a/${model}`);
  const { record } = await h.run({
    id: 'peers',
    brief,
    script,
    protocol: 'council',
    models,
    config: { council: { peer_ranking: true } },
  });

  expect(h.requests('text').map(({ messages }) => messages)).toEqual(
    Array(4).fill([{ role: 'user', content: brief.question }]),
  );
  const orders = h.requests('ranking').map(({ text, model }) => {
    expect(text).not.toMatch(/member_|\bm\d\b/);
    expect(
      papersIn(text)
        .map(({ answer }) => answer)
        .sort(),
    ).toEqual(merit.filter((answer) => answer !== words[model]).sort());
    return papersIn(text).map(({ answer }) => Object.values(words).indexOf(answer));
  });
  expect(orders.some((order) => String(order) !== String([...order].sort()))).toBe(true);
  expect(record.rankings.map(({ role_id }) => role_id)).toEqual(['member_2', 'member_1', 'member_3', 'member_4']);
});

test("a chairman's Markdown keeps its form but holds no HTML or image", async () => {
  const text = '**Yes** <script>x</script> ![a](http://x/y)\n```html\n<b>code</b>\n```';
  const { record } = await h.run({ brief, script: () => ({ text }), config: file() });
  expect(renderResult(record)).toContain(
    '**Yes** \\<script>x\\</script> !\\[a]\\(http://x/y)\n\n```html\n<b>code</b>\n```',
  );
});

test('a chairman that copies out its prompt has not answered', async () => {
  const { record } = await h.run({
    protocol: 'council',
    config: { seats: { default: 'a/member', chairman: ['a/parrot', 'b/spare'] } },
    script: ({ model, messages }) => (model === 'parrot' ? { text: messages.at(-1)!.content } : undefined),
  });
  expect(record.turns.at(-1)).toMatchObject({ seat: 'chairman', model: 'b/spare' });
});
