import { openArchive } from '../../archive/archive';
import { kindOf, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();

/** MOOT_TEST_REPLY=150000 runs the council at the limit for one reply. */
const REPLY = Number(process.env.MOOT_TEST_REPLY ?? 0);
/** Three bytes a character. */
const wide = (length: number, start = '') => start.padEnd(length, '議');
const many = <Item>(count: number, make: (nth: number) => Item) => Array.from({ length: count }, (_, nth) => make(nth));

const brief = {
  question: wide(50_000, 'Should we?'),
  background: wide(20_000),
  options: many(20, (nth) => wide(1000, `Option ${nth}`)),
  constraints: many(50, (nth) => wide(1000, `Limit ${nth}`)),
  success_criteria: many(20, (nth) => wide(1000, `Aim ${nth}`)),
};

test('a council of 20 ranks long answers, and is retried with a record that no payload could hold', async () => {
  const roles = many(20, (nth) => ({ id: `member_${nth}`, system_prompt: `You are no. ${nth}.` }));
  const answerOf = (name: string) => wide(REPLY || 26_000, name);
  const ballot = many(19, (nth) => ({
    role_id: String.fromCharCode(65 + nth),
    rank: nth + 1,
    score: 5,
    strengths: [],
    weaknesses: [],
    reasoning: 'So.',
  }));
  let chairs = false;
  const script: Script = (request) => {
    if (kindOf(request) === 'ranking') return { json: { rankings: ballot } };
    if (kindOf(request) === 'final_answer') return chairs ? { text: 'Yes.' } : { fault: 'content_filter' };
    return { text: answerOf(request.messages[0]!.content) };
  };
  const config = { council: { roles, peer_ranking: true }, seats: { default: 'a/any' } };
  const { moot, record } = await h.run({ protocol: 'council', script, config });
  expect([record.status, record.absent, record.turns.length, record.rankings.length]).toEqual(['failed', [], 40, 20]);

  chairs = true;
  await moot.retry(record.id);
  expect((await moot.watch(record.id)).answer).toBe('Yes.');
  expect([h.requests().length, (await moot.show(record.id)).usage.calls]).toEqual([42, 42]);
  const last = h.requests().at(-1)!;
  expect(
    roles.every(({ id, system_prompt }) =>
      last.text.includes(`<answer by="${id}">\n${answerOf(system_prompt)}\n</answer>`),
    ),
  ).toBe(true);

  const archive = await openArchive({ home: h.home, env: h.env });
  const events = await archive.events(record.id).finally(() => archive.close());
  const { prompt } = events.findLast((event) => event.type === 'call')!;
  expect(JSON.stringify(prompt) === JSON.stringify({ messages: last.messages })).toBe(true);
}, 400_000);

test('the largest panel decides the largest brief', async () => {
  const roles = many(10, (nth) => ({ id: `role_${nth}`, instructions: wide(20_000, `Role ${nth}`) }));
  const { record } = await h.run({
    brief,
    review: 'flag',
    config: { decision: { roles }, seats: { default: 'a/any' } },
  });
  expect([record.status, record.error, record.absent, record.scores.length]).toEqual(['completed', null, [], 30]);
});

test('a duel runs the most rounds on the largest brief', async () => {
  const { record } = await h.run({ protocol: 'duel', review: 'flag', brief: { ...brief, max_rounds: 10 } });
  expect([record.status, record.error]).toEqual(['completed', null]);
  expect(record.turns.filter(({ seat }) => seat === 'opponent')).toHaveLength(10);
});
