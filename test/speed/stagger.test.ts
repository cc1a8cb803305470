import { BUILT_IN_ROLES } from '../../workflows/protocols/decision/seats';
import { kindOf, until, useHarness } from '../support/harness';
import type { Reply, Script } from '../support/model-server';

const h = useHarness();

/** The role holds back its position until three other arguments have been judged, so waiting for it would never end. */
function straggling(role: string, late?: Reply): Script {
  return async (request) => {
    if (request.model !== role || kindOf(request) !== 'position') return undefined;
    await until(() => h.requests('score').length >= 6);
    return late;
  };
}
const whoHeard = (role: string) =>
  h
    .requests('critique')
    .filter(({ text }) => text.includes(`<position by="${role}"`))
    .map(({ model }) => model)
    .sort();

test('round 2 begins without a straggler, whom the Challenger waits for and critiques', async () => {
  const { record } = await h.run({ script: straggling('operator') });

  expect(whoHeard('operator')).toEqual(['challenger', 'operator']);
  expect(whoHeard('optimist')).toEqual([...BUILT_IN_ROLES].sort());
  expect(record).toMatchObject({ status: 'completed', scores: { length: 10 }, usage: { calls: 21 } });
  expect(record.turns.find(({ key }) => key === '2/challenger/critique')!.content.critiques).toHaveProperty('operator');
  expect(record.warnings).toContain(
    "Operator's position came late, so round 2 went on without it for: Risk Officer, Optimist, Customer Voice.",
  );
});

test('when the Challenger straggles, another role waits to critique it', async () => {
  await h.run({ script: straggling('challenger') });
  expect(whoHeard('challenger')).toEqual(['challenger', 'customer_voice']);
});

test('a straggler that never answers is absent, not late', async () => {
  const { record } = await h.run({ script: straggling('operator', { fault: 'refusal' }) });

  expect(record).toMatchObject({ status: 'completed', absent: [{ seat: 'operator' }], scores: { length: 8 } });
  expect(record.warnings.join()).not.toContain('late');
});

test('the memo says so when the one role that waited gave no critique', async () => {
  const script: Script = (request) =>
    request.model === 'challenger' && kindOf(request) === 'critique'
      ? { fault: 'refusal' }
      : straggling('operator')(request);
  expect((await h.run({ script })).record.warnings.join()).toContain('Nobody critiqued it.');
});

test.each([
  ['a role that is only a little behind', 1000, {}],
  ['a straggler, with stagger: false', 4000, { decision: { stagger: false } }],
])('everyone waits for %s', async (_, delayMs, config) => {
  const script: Script = (request) =>
    request.model === 'operator' && kindOf(request) === 'position' ? { delayMs } : undefined;
  await h.run({ script, config });
  expect(whoHeard('operator')).toHaveLength(5);
});

test('an argument is judged while another critique is still being written', async () => {
  const script: Script = async (request) => {
    if (request.model === 'operator' && kindOf(request) === 'critique') {
      await until(() => h.requests('score').length === 8);
    }
    return undefined;
  };
  expect((await h.run({ script })).record.scores).toHaveLength(10);
});
