import { LRUCache } from 'lru-cache';
import type { Provider } from '../domain/models/provider';
import type { ModelCheck, Models } from '../providers/model';

/** Remembers for a minute that a model was found, so that a burst of debates asks its provider once. */
export class ModelChecks {
  private readonly recent = new LRUCache<string, Promise<ModelCheck>>({ max: 1000, ttl: 60_000 });

  constructor(private readonly models: Models) {}

  async check(provider: Provider, model: string): Promise<ModelCheck> {
    const key = JSON.stringify([provider, model]);
    const pending = this.recent.get(key) ?? this.models.check(provider, model);
    if (!this.recent.has(key)) this.recent.set(key, pending);
    const result = await pending;
    if (!result.ok) this.recent.delete(key);
    return result;
  }
}
