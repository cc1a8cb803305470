import type { Amount, Mean, Rate } from './schema';

const MAX_KEYS = 1000;
const OTHERS = '(others)';

/** Drops the dust of floating point, so that a mean of 4 never misses a target of 4. */
export const tidy = (value: number): number => Number(value.toFixed(9));

/** A mean and its error in constant memory (Welford's method). */
export class Average {
  private n = 0;
  private unknown = 0;
  private mean = 0;
  private squares = 0;
  private total = 0;

  add(value: number | null): void {
    if (value === null) return void this.unknown++;
    const step = value - this.mean;
    this.mean += step / ++this.n;
    this.squares += step * (value - this.mean);
    this.total += value;
  }

  read(): Mean {
    const { n, unknown, mean, squares } = this;
    return {
      mean: n > 0 ? tidy(mean) : null,
      error: n > 1 ? tidy(Math.sqrt(squares / (n - 1) / n)) : null,
      n,
      unknown,
    };
  }

  readAmount(): Amount {
    return { ...this.read(), total: this.n > 0 ? tidy(this.total) : null };
  }
}

export class Share {
  private count = 0;
  private n = 0;

  add(holds: boolean): void {
    this.n += 1;
    if (holds) this.count += 1;
  }

  read(): Rate {
    const { count, n } = this;
    return { rate: n > 0 ? tidy(count / n) : null, count, n };
  }
}

/** One counter for each key, made when the key is first seen. */
export class Keyed<Counter, Key = string> extends Map<Key, Counter> {
  constructor(private readonly create: () => Counter) {
    super();
  }

  of(key: Key): Counter {
    const counter = this.get(key) ?? this.create();
    this.set(key, counter);
    return counter;
  }
}

/** For keys that users make up, of which there may be no end. */
export function cappedKey(counters: Map<string, unknown>, key: string): string {
  return counters.has(key) || counters.size < MAX_KEYS ? key : OTHERS;
}
