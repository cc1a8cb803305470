import type { Settings } from '../config/settings';
import type { DebateRecord } from '../debate/record';
import type { Call } from './usage';

/** The config's price, or else the one that the provider or the catalogue gave. */
export function priceOf(
  model: string,
  { settings, models }: { settings: Settings; models: DebateRecord['models'] },
): Call['price'] {
  return settings.models[model]?.price ?? models[model]?.price ?? null;
}

export function warnOfUnpriced(unpriced: string[]): string[] {
  return unpriced.length > 0
    ? [`budget.max_cost does not count ${unpriced.join(', ')}: no price is set under models.`]
    : [];
}
