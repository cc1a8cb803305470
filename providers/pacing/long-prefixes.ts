import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Provider } from '../../domain/models/provider';
import { cachingOf } from '../cache-mark';
import type { ModelRequest, ModelResult } from '../model';

/** About 20,000 tokens. Below it, a schema and a prompt start are worth more than the saving. */
const LONG_CHARACTERS = 80_000;
const CACHE_LIFE_MS = 5 * 60_000;
const MAX_HOLD_MS = 30_000;

const digest = (...parts: unknown[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('base64');

type Send = (request: ModelRequest, onBegun?: () => void) => Promise<ModelResult>;

/**
 * Gets a long shared prefix paid for once, where the provider's cache would otherwise miss: it takes the schema as
 * part of the prefix, and has an entry only once a reply has begun.
 */
export class LongPrefixes {
  private readonly written = new LRUCache<string, Promise<void>>({
    max: 1000,
    ttl: CACHE_LIFE_MS,
    updateAgeOnGet: true,
  });
  /** The schemas that a model has missed when they were not sent. */
  private readonly missed = new LRUCache<string, true>({ max: 10_000 });

  async send(provider: Provider, asked: ModelRequest, send: Send): Promise<ModelResult> {
    const { model, messages, format, tools, sharedPrefix = 0 } = asked;
    if (sharedPrefix < LONG_CHARACTERS || !cachingOf(provider, model).bySchema) return send(asked);

    const schema = digest(provider.base_url, model, format?.schema);
    if (this.missed.has(schema)) return send(asked);
    const request = { ...asked, format: format && { ...format, schemaless: true } };
    const prefix = messages
      .map(({ content }) => content)
      .join('')
      .slice(0, sharedPrefix);
    const result = await this.afterFirst(digest(provider.base_url, model, tools, prefix), request, send);
    if (format && !result.ok && result.fault.kind === 'unreadable') this.missed.set(schema, true);
    return result;
  }

  private async afterFirst(key: string, request: ModelRequest, send: Send): Promise<ModelResult> {
    const written = this.written.get(key);
    if (written) return written.then(() => send(request));

    let release = (): void => undefined;
    this.written.set(key, new Promise((resolve) => (release = resolve)));
    const timer = setTimeout(release, MAX_HOLD_MS);
    return send(request, release).finally(() => {
      clearTimeout(timer);
      release();
    });
  }
}
