import type Anthropic from '@anthropic-ai/sdk';
import { extend, type PartialReply, requireRoom } from '../replies/partial-reply';
import { extendCalls } from '../replies/tool-calls';

type Thought = Anthropic.ThinkingBlock | Anthropic.RedactedThinkingBlock;

/** Reads Anthropic's events, or its whole message, into a reply. */
export class AnthropicReply {
  private readonly thoughts = new Map<number, Thought>();
  private usage: Partial<Anthropic.MessageDeltaUsage> = {};

  constructor(private readonly draft: PartialReply) {}

  /** Says whether the event was progress. */
  absorb(event: Anthropic.RawMessageStreamEvent | Anthropic.Message): boolean {
    switch (event.type) {
      case 'message':
        event.content.forEach((block, index) => this.start(block, index));
        this.end(event.stop_reason, event.usage);
        return true;
      case 'message_start':
        this.usage = event.message.usage;
        return false;
      case 'content_block_start':
        return this.start(event.content_block, event.index);
      case 'content_block_delta':
        return this.extend(event.delta, event.index);
      case 'message_delta':
        this.end(event.delta.stop_reason, event.usage);
        return false;
      default:
        return false;
    }
  }

  private start(block: Anthropic.ContentBlock, index: number): boolean {
    if (block.type === 'text') return extend(this.draft, block.text);
    if (block.type === 'tool_use') {
      // A stream opens the call with an empty object, and then spells out the real one.
      const input = JSON.stringify(block.input ?? {});
      return extendCalls(this.draft, { index, id: block.id, name: block.name, arguments: input === '{}' ? '' : input });
    }
    if (block.type !== 'thinking' && block.type !== 'redacted_thinking') return false;
    // These go back, signed and unchanged, with any tool call that follows them.
    this.thoughts.set(index, { ...block });
    this.draft.echo.thinking_blocks = [...this.thoughts.values()];
    requireRoom(this.draft, block.type === 'thinking' ? (block.signature ?? '') : block.data);
    return block.type === 'redacted_thinking' || extend(this.draft, '', block.thinking);
  }

  private extend(delta: Anthropic.RawContentBlockDelta, index: number): boolean {
    if (delta.type === 'text_delta') return extend(this.draft, delta.text);
    if (delta.type === 'input_json_delta') return extendCalls(this.draft, { index, arguments: delta.partial_json });
    const thought = this.thoughts.get(index);
    if (thought?.type !== 'thinking') return false;
    if (delta.type === 'signature_delta') thought.signature = delta.signature;
    if (delta.type !== 'thinking_delta') return false;
    thought.thinking += delta.thinking;
    return extend(this.draft, '', delta.thinking);
  }

  private end(reason: string | null, latest: Partial<Anthropic.MessageDeltaUsage> = {}): void {
    this.draft.finish = reason ?? this.draft.finish;
    const fresh = latest.input_tokens ?? this.usage.input_tokens;
    const cached = latest.cache_read_input_tokens ?? this.usage.cache_read_input_tokens ?? 0;
    const cache_write = latest.cache_creation_input_tokens ?? this.usage.cache_creation_input_tokens ?? 0;
    const reasoning = latest.output_tokens_details?.thinking_tokens;
    this.draft.tokens = {
      // Anthropic's own count of the input leaves out what was read from the cache or written to it.
      input: typeof fresh === 'number' ? fresh + cached + cache_write : null,
      output: latest.output_tokens ?? null,
      ...(cached > 0 && { cached }),
      ...(cache_write > 0 && { cache_write }),
      ...(reasoning ? { reasoning } : {}),
    };
  }
}
