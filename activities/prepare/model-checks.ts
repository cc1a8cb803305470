import { LRUCache } from 'lru-cache';
import { splitModelId, type Settings } from '../../domain/config/settings';
import type { ModelFacts } from '../../domain/models/facts';
import type { Provider } from '../../domain/models/provider';
import { factsOf } from '../../providers/facts';
import type { ModelCheck, Models } from '../../providers/model';

/** Remembers for a minute that a model was found, so that a burst of debates asks its provider once. */
export class ModelChecks {
  private readonly recent = new LRUCache<string, Promise<ModelCheck>>({ max: 1000, ttl: 60_000 });

  constructor(private readonly models: Models) {}

  /** As of now: a key's limits show only once it has been used. */
  async facts(provider: Provider, id: string, settings?: Settings, made?: ModelCheck): Promise<ModelFacts> {
    const check = made ?? (await this.check(provider, splitModelId(id).model));
    return factsOf(this.models, { provider, id, check }, settings);
  }

  async check(provider: Provider, model: string): Promise<ModelCheck> {
    const key = JSON.stringify([provider, model]);
    const pending = this.recent.get(key) ?? this.models.check(provider, model);
    if (!this.recent.has(key)) this.recent.set(key, pending);
    const result = await pending;
    if (!result.ok) this.recent.delete(key);
    return result;
  }
}
