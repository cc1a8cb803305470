import type { ToolCall } from '../../domain/models/call';
import type { PartialReply } from './partial-reply';
import { Failure } from '../errors/failure';
import type { ReplyFormat } from '../model';
import { splitReasoning, wholeJson } from './reasoning';

interface Reading {
  text: string;
  reasoning: string;
  outcome: { value: unknown; toolCalls?: ToolCall[]; adjustment?: string } | Failure;
}

const FINISHED = /^(stop|stop_sequence|end_turn|end|eos|eos_token|completed?)$/i;
const CALLED = /^(tool_calls?|tool_use)$/i;
const AT_CAP = /^(length|max_tokens|max_output_tokens)/i;
const WINDOW_FULL = /^(model_length|model_context_window)/i;
const FILTERED = /^(content_filter|safety|recitation|prohibited|blocklist)/i;
const BLANKS_IN_A_LOOP = 24;

export const hitCap = (draft: PartialReply): boolean => AT_CAP.test(draft.finish ?? '');

/** Only a finish reason shows that a reply is whole: one that was cut short can read well, and even validate. */
function unfinished(draft: PartialReply, text: string): Failure | undefined {
  const { content, finish, refusal } = draft;
  if (refusal.trim() || finish === 'refusal') return new Failure('refused', 'The model declined to answer.');
  if (finish && FINISHED.test(finish)) return undefined;
  if (finish && /malformed_function_call/i.test(finish))
    return new Failure('unreadable', 'The model wrote a malformed tool call.');
  if (finish === 'schema_enforcement_failed') return new Failure('unreadable', 'The reply did not fit its schema.');
  if (finish && FILTERED.test(finish)) return new Failure('filtered', `A filter stopped the reply (${finish}).`);
  if (finish && WINDOW_FULL.test(finish)) return new Failure('too_large', 'The reply filled the context window.');
  if (content.length - content.trimEnd().length >= BLANKS_IN_A_LOOP) {
    return new Failure('looping', 'The model wrote blanks until it was stopped.');
  }
  if (!finish) return new Failure('bad_response', 'The reply ended with no finish reason, so it may not be whole.');
  if (!hitCap(draft)) return new Failure('overloaded', `The provider ended the reply early (${finish}).`);
  // Some providers show their thinking only in the counts.
  const { reasoning = 0, output } = draft.tokens;
  if (output && reasoning > output / 2)
    return new Failure('thought_too_long', `Thinking took ${reasoning} of the reply's ${output} tokens.`);
  return text || draft.calls.length > 0
    ? new Failure('cut_off', 'The reply was cut off at its token cap.')
    : new Failure('thought_too_long', 'The model reached its token cap before it began to answer.');
}

/** JSON amid prose counts only where it cannot be a draft: as the only object, and not in the middle of a sentence. */
function findJson(text: string): { value: unknown } | undefined {
  const [start, end] = [text.indexOf('{'), text.lastIndexOf('}') + 1];
  const [before = '', fenced, after = '', ...more] = text.split('```');
  const isOnlyBlock = fenced !== undefined && more.length === 0 && !(before + after).includes('{');
  const standsAlone = start >= 0 && !/^ *[,;\p{Ll}]|^\s*\]|\{/u.test(text.slice(end));
  return (
    wholeJson(text) ??
    (isOnlyBlock ? wholeJson(fenced.replace(/^json/i, '')) : undefined) ??
    (standsAlone ? wholeJson(text.slice(start, end)) : undefined)
  );
}

function validate(text: string, format: ReplyFormat): Reading['outcome'] {
  const json = findJson(text);
  if (!json) return new Failure('unreadable', 'The reply is not one valid JSON value.');
  const checked = format.validate(json.value);
  return checked.ok ? { value: checked.value } : new Failure('unreadable', checked.problems);
}

/** Decides whether a reply is an answer. `toolCalls` is absent when no tools were offered. */
export function readReply(draft: PartialReply, format?: ReplyFormat, toolCalls?: ToolCall[]): Reading {
  const split = splitReasoning(draft.content);
  const reasoning = [draft.reasoning.trim(), split.reasoning].filter(Boolean).join('\n\n');
  const read = (outcome: Reading['outcome']): Reading => ({ text: split.text || draft.refusal, reasoning, outcome });

  const failure = toolCalls && CALLED.test(draft.finish ?? '') ? undefined : unfinished(draft, split.text);
  if (failure) return read(failure);
  if (toolCalls && (toolCalls.length > 0 || !split.unclosed)) return read({ value: split.text, toolCalls });
  if (split.unclosed) return read(new Failure('thought_too_long', 'The reply stopped inside its reasoning.'));
  if (split.text) return read(format ? validate(split.text, format) : { value: split.text });

  // LM Studio puts a constrained answer in the reasoning field.
  const misplaced = format && !draft.content.trim() && wholeJson(reasoning) && validate(reasoning, format);
  if (!misplaced || misplaced instanceof Failure) return read(new Failure('empty', 'The reply was empty.'));
  const outcome = { ...misplaced, adjustment: 'read the answer from the reasoning field' };
  return { text: reasoning, reasoning: '', outcome };
}
