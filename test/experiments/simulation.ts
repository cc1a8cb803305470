import { pairedDifference, type Observation } from '../../experiments/statistics';

type Random = () => number;

interface Design {
  name: string;
  scenarios: number;
  repeats: number;
  /** The true difference between the arms. */
  truth: number;
  /** Draws a scenario, and returns a way to draw each arm's score on it. */
  scenario(random: Random): [first: () => number, second: () => number];
}

function seeded(state: number): Random {
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const normal = (random: Random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

/** Scenarios differ both in how hard they are and in how much the debate helps, so repeats are far from independent. */
function rated(random: Random): ReturnType<Design['scenario']> {
  const [level, lead] = [3.5 + 3 * random(), 0.5 + normal(random) * 0.8];
  return [() => Math.round(level + lead + normal(random) * 0.7), () => Math.round(level + normal(random) * 0.7)];
}

function rightOrWrong(random: Random): ReturnType<Design['scenario']> {
  const [chance, lead] = [0.3 + 0.3 * random(), 0.1 + 0.6 * (random() - 0.5)];
  return [() => Number(random() < chance + lead), () => Number(random() < chance)];
}

export const DESIGNS: Design[] = [
  { name: 'scores, 6 scenarios × 1', scenarios: 6, repeats: 1, truth: 0.5, scenario: rated },
  { name: 'scores, 15 scenarios × 5', scenarios: 15, repeats: 5, truth: 0.5, scenario: rated },
  { name: 'right or wrong, 10 scenarios × 1', scenarios: 10, repeats: 1, truth: 0.1, scenario: rightOrWrong },
  { name: 'right or wrong, 40 scenarios × 1', scenarios: 40, repeats: 1, truth: 0.1, scenario: rightOrWrong },
  { name: 'right or wrong, 40 scenarios × 5', scenarios: 40, repeats: 5, truth: 0.1, scenario: rightOrWrong },
];

/** The share of intervals that hold the truth, and what it would be if every repeat counted as a scenario. */
export function simulate({ scenarios, repeats, truth, scenario }: Design, runs: number) {
  const random = seeded(20_260_101);
  const holds = (sides: Observation[][]) => {
    const [low, high] = pairedDifference(sides[0]!, sides[1]!)!.interval!;
    return Number(low <= truth && truth <= high);
  };
  let [covered, unclustered] = [0, 0];
  for (let run = 0; run < runs; run++) {
    const drawn = Array.from({ length: scenarios }, () => scenario(random));
    const sides = [0, 1].map((side) =>
      drawn.flatMap((arms, index) =>
        Array.from({ length: repeats }, () => ({ scenario: `${index}`, value: arms[side]!() })),
      ),
    );
    covered += holds(sides);
    unclustered += holds(sides.map((side) => side.map(({ value }, index) => ({ scenario: `${index}`, value }))));
  }
  return { covered: covered / runs, unclustered: unclustered / runs };
}
