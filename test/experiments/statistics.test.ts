import { clusteredMean, holm, pairedDifference } from '../../experiments/statistics';
import expected from './scipy-expected.json';
import { DESIGNS, simulate } from './simulation';

/** Spaces part the scenarios, and commas the repeats. */
const observed = (text: string) =>
  text
    .split(' ')
    .flatMap((values, index) => values.split(',').map((value) => ({ scenario: `${index}`, value: Number(value) })));
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

test.each(expected.cases)('agrees with SciPy: $name', ({ first, second, ...scipy }) => {
  const found = pairedDifference(observed(first), observed(second))!;

  expect([found.mean, found.effect_size, ...found.interval!]).toEqual(
    near([scipy.mean, scipy.effect_size, ...scipy.interval]),
  );
  expect(found.p! / scipy.p).toBeCloseTo(1, 5);
  expect(clusteredMean(observed(first))!.interval).toEqual(near(scipy.first_interval));
});

test("Holm's correction agrees with statsmodels", () => {
  expect(holm(expected.holm.ps)).toEqual(near(expected.holm.corrected));
});

test('a scenario that one side lacks makes no pair', () => {
  expect(pairedDifference(observed('3 5 100'), observed('1 1'))).toMatchObject({ scenarios: 2, mean: 3 });
  expect(pairedDifference(observed('3'), [])).toBeUndefined();
});

test('one scenario gives no interval, however often it is repeated', () => {
  expect(pairedDifference(observed('9,8,9,8'), observed('1,2,1,2'))).toMatchObject({ interval: null, p: null });
});

test('equal differences are weighed by their number', () => {
  expect(pairedDifference(observed('1 1'), observed('0 0'))).toMatchObject({ p: 0.5, effect_size: null });
  expect(pairedDifference(observed('1 1 1 1 1 1'), observed('0 0 0 0 0 0'))!.p).toBe(1 / 32);
  expect(pairedDifference(observed('0.1,0.2 1 0'), observed('0.15 1 0'))!.p).toBe(1);
});

test.each([DESIGNS[1]!, DESIGNS[3]!])('intervals hold the truth about 95% of the time: $name', (design) => {
  const { covered, unclustered } = simulate(design, 1000);

  expect(Math.abs(covered - 0.95)).toBeLessThan(0.02);
  expect(unclustered < 0.9).toBe(design.repeats > 1);
});
