import type { Evidence } from '../../bench/chaos/evidence';
import { breachesIn, INVARIANTS } from '../../bench/chaos/invariants';
import { runChaos } from '../../bench/chaos/run';
import type { DebateEvent } from '../../domain/debate/events';

/** It rests on the machine's speed, so only `npm run chaos` holds moot to it. */
const TIMED = 'work resumes within 10 s of a restart';
let evidence: Evidence;

beforeAll(async () => {
  evidence = await runChaos({ seed: 1, debates: 4, atOnce: 4, longestPauseMs: 6000, mostCycles: 1 });
}, 600_000);

test('a debate of each protocol comes through the death of every part', () => {
  const { [TIMED]: timed, ...breaches } = breachesIn(evidence);
  expect(Object.values(breaches).flat()).toEqual([]);

  expect(new Set(evidence.outages.map(({ kind }) => kind)).size).toBe(5);
  expect(evidence.commands.some(({ code }) => code === null)).toBe(true);
  expect(evidence.acknowledged.length).toBeGreaterThan(0);
  expect([eventsOf(evidence, 'reading').length, eventsOf(evidence, 'lookup').length]).not.toContain(0);
});

const eventsOf = <Type extends DebateEvent['type']>({ debates }: Evidence, type: Type) =>
  debates.flatMap(({ events }) => events).filter((event): event is DebateEvent & { type: Type } => event.type === type);
const lastSound = ({ served }: Evidence) => served.findLast(({ fault }) => !fault)!;
const reviewed = ({ debates, acknowledged }: Evidence) => debates.find(({ id }) => id === acknowledged[0]!.debate)!;
const timeout = { kind: 'timeout', message: '', mend: '' } as const;

const DAMAGE: Record<keyof typeof INVARIANTS, ((evidence: Evidence) => unknown)[]> = {
  'every debate ends or waits for review, and every ask is answered': [
    ({ asks }) => (asks[0]!.archived = 'running'),
    ({ debates }) => (debates[0]!.archived = 'running'),
    ({ debates }) => Object.assign(debates[0]!, { archived: 'failed', workflow: 'FAILED' }),
    ({ debates }) => Object.assign(debates[0]!, { archived: undefined, workflow: undefined }),
  ],
  'no call whose result reached history is made again': [
    (all) => all.served.push({ ...lastSound(all), at: Date.now() }),
    (all) => (all.served = []),
  ],
  'a sound request is repeated only after the death of its worker': [
    (all) => Object.assign(all, { outages: [], served: [lastSound(all), lastSound(all)] }),
  ],
  "a dead worker uses up none of a model's attempts": [
    (all) => eventsOf(all, 'call').forEach(({ call }) => call.attempts.push({ ...call.attempts[0]!, fault: timeout })),
    (all) => (eventsOf(all, 'call')[0]!.call.attempts = []),
  ],
  'every acknowledged review counts exactly once': [
    (all) => (reviewed(all).events = []),
    (all) => reviewed(all).events.push(...reviewed(all).events),
  ],
  'a result that needs a sign-off is final only with all its approvals': [
    (all) => eventsOf(all, 'approved').forEach(({ approval }) => (approval.reviewer = 'Ann')),
  ],
  'the archive verifies, and has every answer that history has': [
    ({ verification }) => verification.problems.push({ debate: 'a', where: 'entry 1', problem: 'its hash is wrong' }),
    ({ verification }) => (verification.debates -= 1),
    ({ debates }) => (debates[0]!.answered['call-999'] = 0),
  ],
  'a replay gives each event the kind and the time that the archive has': [
    ({ debates }) => (debates[0]!.replayed = 'Nondeterminism error'),
    (all) => eventsOf(all, 'turn').forEach((event) => (event.at = new Date(0).toISOString())),
  ],
  [TIMED]: [({ debates }) => debates[0]!.worked.unshift(debates[0]!.worked[0]! - 60_000)],
  'a command that fails says why, and never blames a sound brief': [
    ({ commands }) => commands.push({ args: ['run'], code: 2, complaint: 'moot: The connection dropped.' }),
    ({ commands }) => commands.push({ args: ['review'], code: 1, complaint: 'Error: lost\n    at main' }),
  ],
};

test.each(Object.keys(INVARIANTS) as (keyof typeof INVARIANTS)[])('the check that %s can fail', (name) => {
  for (const damage of DAMAGE[name]) {
    const damaged = structuredClone(evidence);
    damage(damaged);
    expect(INVARIANTS[name](damaged)).not.toEqual(INVARIANTS[name](evidence));
  }
});
