import type { ModelPrice } from '@pydantic/genai-prices';
import type { ModelFacts, Price } from '../domain/models/facts';
import type { Provider } from '../domain/models/provider';

type Rate = ModelPrice[string];

function rateFor(rate: Rate, promptTokens: number): number | undefined {
  return typeof rate === 'object'
    ? (rate.tiers.findLast(({ start }) => promptTokens > start)?.price ?? rate.base)
    : rate;
}

function priceOf(
  { input_mtok, output_mtok, cache_read_mtok, cache_write_mtok }: ModelPrice,
  day: Date,
): Price | undefined {
  if (input_mtok === undefined) return undefined;
  const ratesFor = (promptTokens: number): Price => ({
    input: rateFor(input_mtok, promptTokens) ?? 0,
    output: rateFor(output_mtok, promptTokens) ?? 0,
    cached: rateFor(cache_read_mtok, promptTokens),
    cache_write: rateFor(cache_write_mtok, promptTokens),
  });
  const above = typeof input_mtok === 'object' ? input_mtok.tiers[0]?.start : undefined;
  const long = above === undefined ? undefined : { ...ratesFor(Infinity), above };
  return { ...ratesFor(0), long, as_of: day.toISOString().slice(0, 10) };
}

/**
 * What the catalogue that ships with moot says of a model. It goes by the provider's address, since the same name on
 * a gateway or a local server may have any price and any window.
 */
export async function lookUpModel({ base_url, type }: Provider, model: string): Promise<ModelFacts> {
  // Every provider in it has such an address, and it takes a while to load.
  if (!base_url.startsWith('https:')) return {};
  const { calcPrice } = await import('@pydantic/genai-prices');
  const timestamp = new Date();
  const name = type === 'vertex' ? model.replace(/^\w+\/|@.*/g, '') : model;
  const found = calcPrice({}, name, { providerApiUrl: base_url, timestamp });
  if (!found) return {};
  // The catalogue takes OpenRouter's free variant of a model for the paid one.
  const rates = model.endsWith(':free') ? { input_mtok: 0 } : found.model_price;
  return { context_tokens: found.model.context_window, price: priceOf(rates, timestamp) };
}
