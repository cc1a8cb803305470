import type { Step } from '../public';

export const SIDES = ['proposer', 'opponent'] as const;
export type Side = (typeof SIDES)[number];

export const SEATS = [...SIDES, 'judge'];

/** The calls of a debate between two sides: each round's speeches, what follows a round, and the ruling in both orders. */
export function estimateRounds(rounds: number, afterRound: (speeches: number) => Step[] = () => []): Step[] {
  const speech = (seat: Side, reads: number): Step => ({
    seat,
    calls: 1,
    reads,
    writes: 'speech',
    seesSources: true,
    cites: true,
  });
  const round = (before: number): Step[] => [
    speech('proposer', before),
    speech('opponent', before + 1),
    ...afterRound(before + 2),
  ];
  return [
    ...Array.from({ length: rounds }, (_, held) => round(2 * held)).flat(),
    { seat: 'judge', calls: 2, reads: 2 * rounds, writes: 'verdict' },
  ];
}
