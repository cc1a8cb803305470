import { createHash } from 'node:crypto';

/** Each roll depends only on the seed and its name, so a debate meets the same luck whatever ran before it. */
export class Dice {
  constructor(private readonly seed: number) {}

  between(low: number, high: number, name: string): number {
    const bits = createHash('sha256').update(`${this.seed} ${name}`).digest().readUInt32BE();
    return low + ((high - low) * bits) / 2 ** 32;
  }

  chance(share: number, name: string): boolean {
    return this.between(0, 1, name) < share;
  }

  pick<Item>(items: readonly Item[], name: string): Item {
    return items[Math.floor(this.between(0, items.length, name))] as Item;
  }

  shuffled<Item extends string>(items: readonly Item[], name: string): Item[] {
    return items.toSorted((a, b) => this.between(0, 1, `${name} ${a}`) - this.between(0, 1, `${name} ${b}`));
  }
}
