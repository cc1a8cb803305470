import { digestOf } from '../../domain/debate/digest';
import { upgradeRecord } from '../../domain/debate/fold';
import type { DebateRecord } from '../../domain/debate/record';

test("with little room, a question about one option is still shown each seat's last word", () => {
  const speech = (seat: string, stance: string, round: number) => ({
    key: `${round}/${seat}`,
    seat,
    round,
    kind: 'position',
    content: { stance, position: `My view in round ${round}.`, assumptions: ['Prices hold for a year or more.'] },
  });
  const turns = [1, 2].flatMap((round) => [speech('challenger', 'walk away', round), speech('optimist', 'buy', round)]);
  const record = { status: 'completed', brief: { options: [], sources: [] }, settings: {}, started_by: null, turns };

  expect(digestOf(upgradeRecord(record as unknown as DebateRecord), 'Why not walk away?', 45).said).toEqual([
    'Challenger, round 2, for "walk away": My view in round 2.',
    'Optimist, round 2, for "buy": My view in round 2.',
  ]);
});
