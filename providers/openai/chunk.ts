import { z } from 'zod';
import { classify } from '../errors/classify';
import { type PartialReply, extend, requireRoom } from '../replies/partial-reply';
import { Failure } from '../errors/failure';
import { type CallFragment, extendCalls } from '../replies/tool-calls';

const text = z.string().optional().catch(undefined);
export const tokenCount = z.int().min(0).optional().catch(undefined);
/** Mistral's reasoning models send a list of parts. */
const parts = z.array(z.object({ text, thinking: z.array(z.object({ text })).optional().catch(undefined) }));

const index = z.int().optional().catch(undefined);

/** OpenAI's form and Ollama's, which has its index inside the function and its arguments as an object. */
export const toolCallsSchema = z
  .array(
    z
      .object({
        index,
        id: text,
        function: z.object({ index, name: text, arguments: z.unknown().optional() }).nullish(),
        extra_content: z.unknown().optional(),
      })
      .transform(({ index, id, function: called, extra_content }): CallFragment => {
        const given = called?.arguments ?? '';
        return {
          index: index ?? called?.index,
          // Mistral's default for a missing ID is the word.
          id: id === 'null' ? undefined : id,
          name: called?.name,
          arguments: typeof given === 'string' ? given : JSON.stringify(given),
          echo: extra_content ? { extra_content } : undefined,
        };
      }),
  )
  .nullish();

const message = z
  .object({
    content: z.union([z.string(), parts]).nullish(),
    refusal: text,
    reasoning_content: text,
    reasoning: text,
    thinking: text,
    reasoning_details: z
      .array(z.looseObject({ type: text, text, index }))
      .optional()
      .catch(undefined),
    tool_calls: toolCallsSchema,
  })
  .nullish();

const usage = z
  .object({
    prompt_tokens: tokenCount,
    completion_tokens: tokenCount,
    total_tokens: tokenCount,
    prompt_cache_hit_tokens: tokenCount,
    prompt_tokens_details: z
      .object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount })
      .optional()
      .catch(undefined),
    completion_tokens_details: z.object({ reasoning_tokens: tokenCount }).optional().catch(undefined),
  })
  .optional()
  .catch(undefined);

const error = z.unknown().optional();
const chunkSchema = z.object({
  error,
  choices: z.array(z.object({ error, delta: message, message, finish_reason: text })).nullish(),
  usage,
  x_groq: z.object({ usage }).optional().catch(undefined),
});

function countTokens(draft: PartialReply, counts: z.infer<typeof usage>): void {
  // Some servers fill in zeros for counts that they do not have, and no prompt is that short.
  if (!counts || (!counts.prompt_tokens && !counts.completion_tokens)) return;
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = counts;
  // Thinking that is left out of the output count still shows in the total.
  const rest = input && total && total > input ? total - input : undefined;
  const cached = counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens;
  const cache_write = counts.prompt_tokens_details?.cache_write_tokens;
  const unseen = rest !== undefined && output !== undefined ? Math.max(0, rest - output) : 0;
  const reasoning = counts.completion_tokens_details?.reasoning_tokens || unseen;
  draft.tokens = {
    input: input || null,
    output: rest === undefined ? (output ?? null) : Math.max(output ?? 0, rest),
    ...(cached ? { cached } : {}),
    ...(cache_write ? { cache_write } : {}),
    ...(reasoning ? { reasoning } : {}),
  };
}

type Said = NonNullable<z.infer<typeof message>>;

/** DeepSeek wants `reasoning_content` back with a tool call, and OpenRouter `reasoning_details`. */
function keepEcho(draft: PartialReply, { reasoning_content, reasoning_details = [] }: Said): void {
  const echo: Pick<Said, 'reasoning_content' | 'reasoning_details'> = draft.echo;
  if (reasoning_content !== undefined) echo.reasoning_content = (echo.reasoning_content ?? '') + reasoning_content;
  for (const detail of reasoning_details) {
    const details = (echo.reasoning_details ??= []);
    const last = details.at(-1);
    // A block of text streams in pieces, and its signature, which comes last, is for the whole.
    if (detail.type === 'reasoning.text' && last?.type === detail.type && last.index === detail.index) {
      Object.assign(last, detail, {
        text: (last.text ?? '') + (detail.text ?? ''),
        signature: detail.signature || last.signature,
      });
    } else {
      requireRoom(draft, JSON.stringify(detail));
      details.push(detail);
    }
  }
}

/** Adds a stream's chunk, or a whole response, to the draft. Says whether it was progress. */
export function absorb(draft: PartialReply, json: unknown): boolean {
  if (Array.isArray(json) && json[0]?.error) throw classify(json);
  const { data: chunk } = chunkSchema.safeParse(json);
  if (!chunk) throw new Failure('bad_response', 'The response is not a chat completion.');
  countTokens(draft, chunk.usage ?? chunk.x_groq?.usage);

  const choice = chunk.choices?.[0];
  if (chunk.error || choice?.error) throw classify(chunk.error || choice?.error);
  // A trailing chunk may take back a "stop", but never excuse a cut or a filter.
  if (choice?.finish_reason && (!draft.finish || choice.finish_reason !== 'stop')) draft.finish = choice.finish_reason;
  const said = choice?.delta ?? choice?.message;
  if (!said) return false;

  const pieces = typeof said.content === 'string' ? [{ text: said.content }] : (said.content ?? []);
  const join = (list: { text?: string }[]): string => list.map((piece) => piece.text ?? '').join('');
  const thought = join((Array.isArray(said.content) ? said.content : []).flatMap((piece) => piece.thinking ?? []));
  const reasoning = said.reasoning_content || said.reasoning || said.thinking || thought;
  const wrote = extend(draft, join(pieces), reasoning, said.refusal);
  keepEcho(draft, said);
  const called = (said.tool_calls ?? []).map((fragment) => extendCalls(draft, fragment));
  return wrote || called.includes(true);
}
