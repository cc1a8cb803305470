import { type Provider, wireOf } from '../domain/models/provider';
import type { ModelRequest } from './model';

export interface TextPart {
  type: 'text';
  text: string;
}

/** The text of the nth message as parts, with `mark` on the one at which the shared prefix ends. Undefined if it ends elsewhere. */
export function markedParts(
  { messages, sharedPrefix = 0 }: ModelRequest,
  nth: number,
  mark: object,
): TextPart[] | undefined {
  const content = messages[nth]?.content ?? '';
  const offset = sharedPrefix - messages.slice(0, nth).reduce((sum, message) => sum + message.content.length, 0);
  if (offset <= 0 || offset > content.length) return undefined;
  const [shared, rest] = [content.slice(0, offset), content.slice(offset)];
  // Anthropic rejects a part that is blank.
  if (!shared.trim()) return undefined;
  if (!rest.trim()) return [{ type: 'text', text: content, ...mark }];
  return [
    { type: 'text', text: shared, ...mark },
    { type: 'text', text: rest },
  ];
}

export const CACHE_CONTROL = { cache_control: { type: 'ephemeral' } } as const;

export interface Caching {
  /** Goes on the last part of the prefix. Other models cache a prefix unasked. */
  mark?: object;
  /** The schema stands before the messages, so requests with different schemas share nothing. */
  bySchema: boolean;
}

export function cachingOf(provider: Provider, model: string): Caching {
  const { hostname } = new URL(provider.base_url);
  const routedTo = (maker: string): boolean => hostname === 'openrouter.ai' && model.includes(`${maker}/`);
  if (wireOf(provider) === 'anthropic' || routedTo('anthropic')) return { mark: CACHE_CONTROL, bySchema: true };
  const hasBreakpoints = hostname === 'api.openai.com' && /^gpt-(5\.([6-9]|\d\d)|[6-9])/.test(model);
  return {
    mark: hasBreakpoints ? { prompt_cache_breakpoint: { mode: 'explicit' } } : undefined,
    bySchema: hostname === 'api.openai.com' || provider.type === 'azure' || routedTo('openai'),
  };
}
