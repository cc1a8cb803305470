import { splitModelId, type Settings } from '../domain/config/settings';
import type { ModelFacts } from '../domain/models/facts';
import type { Provider } from '../domain/models/provider';
import { lookUpModel } from './catalogue';
import type { ModelCheck, Models } from './model';

/** What is known of `PROVIDER/MODEL`: from the config, else its server, else the catalogue. */
export async function factsOf(
  models: Models,
  { provider, id, check }: { provider: Provider; id: string; check: ModelCheck },
  settings?: Settings,
): Promise<ModelFacts> {
  const { model } = splitModelId(id);
  const described = { ...settings?.defaults, ...settings?.models[id] };
  const context_tokens = described.context_tokens ?? (check.ok ? check.contextTokens : undefined);
  const listed = context_tokens && described.price ? {} : await lookUpModel(provider, model);
  return {
    ...models.limits(provider, model),
    ...(check.ok && check.limits),
    context_tokens: context_tokens ?? listed.context_tokens,
    price: described.price ?? listed.price,
  };
}
