import type { Provider } from '../../domain/models/provider';

/** Bedrock and Vertex serve Claude by Anthropic's protocol and other models by OpenAI's, each under its own path. */
export function routeTo(provider: Provider, model: string): { provider: Provider; model: string } {
  const under = (path: string): Provider => ({ ...provider, base_url: provider.base_url + path });
  if (provider.type === 'bedrock') {
    // An application inference profile's ARN does not name its maker, so the address may say which protocol it takes.
    if (provider.base_url.endsWith('/anthropic')) return { provider, model };
    return { provider: under(/anthropic\./.test(model) ? '/anthropic' : '/openai/v1'), model };
  }
  if (provider.type !== 'vertex') return { provider, model };
  const claude = /^(?:anthropic\/)?(claude.*)/.exec(model)?.[1];
  if (claude) return { provider: under('/publishers/anthropic'), model: claude };
  return { provider: under('/endpoints/openapi'), model: model.includes('/') ? model : `google/${model}` };
}

/** These have no list of models beside their chat routes. */
export const isCloud = ({ type }: Provider): boolean => type === 'bedrock' || type === 'vertex';
