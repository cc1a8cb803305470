import OpenAI from 'openai';
import type { Provider } from '../../domain/models/provider';
import { shownUrl } from '../keys/credentials';
import type { Transport } from '../http/transport';

const AZURE_API_VERSION = '2024-10-21';

function address(provider: Provider, deployment?: string): { baseURL: string; defaultQuery: Record<string, string> } {
  const base = shownUrl(provider.base_url);
  const query = Object.fromEntries(new URL(provider.base_url).searchParams);
  if (provider.type !== 'azure') return { baseURL: base, defaultQuery: query };

  const isV1 = base.endsWith('/v1');
  const version = provider.api_version ?? query['api-version'] ?? (isV1 ? undefined : AZURE_API_VERSION);
  const defaultQuery = { ...query, ...(version && { 'api-version': version }) };
  if (isV1 || base.includes('/deployments/')) return { baseURL: base, defaultQuery };
  const root = `${base.replace(/\/openai$/, '')}/openai`;
  return { baseURL: deployment ? `${root}/deployments/${encodeURIComponent(deployment)}` : root, defaultQuery };
}

/** The same resource under Azure's v1 API, which has no versions, and takes a deployment as the model. */
export function onAzureV1(provider: Provider, model: string): { provider: Provider; model: string } {
  const [, root, deployment] =
    /^(.*?)(?:\/openai(?:\/v1|\/deployments\/([^/]+))?)?$/.exec(shownUrl(provider.base_url)) ?? [];
  return {
    provider: { ...provider, base_url: `${root}/openai/v1`, api_version: undefined },
    model: deployment ?? model,
  };
}

/** The line owns the key, the timeout and cancellation, and Temporal owns retries. */
export function openaiClient(provider: Provider, transport: Transport, model?: string): OpenAI {
  return new OpenAI({
    ...address(provider, model),
    apiKey: 'set by the line',
    fetch: transport.fetch,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
}
