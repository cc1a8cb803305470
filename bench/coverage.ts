// Simulates experiments with a known true difference, and counts how often the 95% interval holds it.
// Usage: npx tsx bench/coverage.ts
import { simulate, DESIGNS } from '../test/experiments/simulation';

const RUNS = 10_000;
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

console.table(
  DESIGNS.map((design) => {
    const { covered, unclustered } = simulate(design, RUNS);
    return { design: design.name, covered: percent(covered), 'if repeats counted as scenarios': percent(unclustered) };
  }),
);
