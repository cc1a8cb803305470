import { draw } from '../../domain/text/hash';
import { useHarness } from '../support/harness';

const h = useHarness();

test('a share of agreed debates goes to a person, and the metrics show how often they overruled', async () => {
  const ids = Array.from({ length: 2000 }, (_, index) => `debate-${index}`);
  const drawn = ids.filter((id) => draw(id, 'sample') < 0.25);
  expect(drawn.length / ids.length).toBeCloseTo(0.25, 1);
  const [first, second, passedOver] = [drawn[0]!, drawn[1]!, ids.find((id) => !drawn.includes(id))!];

  const runs = await Promise.all(
    [first, second, passedOver].map((id) => h.run({ id, config: { review: { sample: 0.25 } } })),
  );
  expect(runs.map(({ record }) => [record.status, ...record.reviews.map(({ reason }) => reason)])).toEqual([
    ['waiting_for_review', 'sampled'],
    ['waiting_for_review', 'sampled'],
    ['completed'],
  ]);
  const { moot } = runs[0]!;
  expect((await moot.metrics()).totals.reviews).toMatchObject({ unanswered: 2, sampled_overruled: { rate: null } });

  await moot.review(first, { reviewer: 'counsel', decision: 'approve' });
  await moot.review(second, {
    reviewer: 'counsel',
    decision: 'override',
    scores: [{ subject: 'optimist', grounding: 1 }],
  });
  for (const id of [first, second]) await moot.watch(id, { until: 'end' });

  const { reviews, grounding, judges } = (await moot.metrics()).totals;
  expect(reviews).toMatchObject({
    needed: { count: 0, n: 3 },
    by_reason: { sampled: 2 },
    sampled_overruled: { rate: 0.5, n: 2 },
  });
  // The judges gave 3 throughout, and the reviewer's 1 stands for one argument of fifteen.
  expect(grounding.mean).toBeCloseTo(3 - 2 / 15);
  expect(judges.agreement).toEqual({ rate: 1, count: 15, n: 15 });
});
