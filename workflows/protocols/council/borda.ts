import type { Ranking } from '../../../domain/debate/memo';
import { mean } from '../../../domain/review/score';

/**
 * Combines ballots, each a list of members from best to worst. A member is on no ballot of its own, and some ballots
 * may be missing, so each member gets the mean of its points and not their sum. Equal scores share a rank.
 */
export function bordaCount(members: string[], ballots: string[][]): Ranking[] {
  const tallies = members.flatMap((member) => {
    const places = ballots.filter((ballot) => ballot.includes(member) && ballot.length > 1);
    const share = mean(places.map((ballot) => 1 - ballot.indexOf(member) / (ballot.length - 1)));
    const placed = places.map((ballot) => ballot.indexOf(member) + 1).sort((a, b) => a - b);
    return share === null ? [] : [{ member, score: Math.round(share * 100) / 10, placed }];
  });
  return tallies
    .sort((a, b) => b.score - a.score)
    .map(({ member, score, placed }) => ({
      rank: tallies.findIndex((tally) => tally.score === score) + 1,
      role_id: member,
      score,
      strengths: [],
      weaknesses: [],
      reasoning: `Its peers placed it ${placed.join(', ')}.`,
    }));
}
