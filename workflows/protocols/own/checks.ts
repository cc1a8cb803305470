// What a protocol from a file hands to moot. Its types are not checked when it is bundled, so they are checked here.
import { z } from 'zod';
import type { EventBody } from '../../../domain/debate/events';
import { applyEvent } from '../../../domain/debate/fold';
import { memoSchema, rulingSchema } from '../../../domain/debate/memo';
import { anyRecordSchema, type DebateRecord } from '../../../domain/debate/record';
import { STAFF } from '../../../domain/models/seats';
import { blocks, type Block } from '../../../domain/render/document';
import { numberFootnotes } from '../../../domain/render/footnotes';
import { descendants } from '../../../domain/render/tree';
import { reviewSchema } from '../../../domain/review/review';
import { nearest } from '../../../domain/text/nearest';
import { parseInput } from '../../../domain/text/problems';
import { isSchema } from '../../../prompts/reply-task';
import { JUDGES } from '../decision/seats';
import type { Result } from '../definition';
import { SHARED_SEATS } from '../seats';

/** An event, and the workflow's result, must each fit one of Temporal's payloads. */
const MAX_CHARACTERS = 200_000;

const round = z.int().min(0).max(1000);
const words = z.string().regex(/\S/, 'it is empty');
const schema = z.custom(isSchema, "expected a schema, from `import { z } from 'zod'`");
const task = z.looseObject({ kind: z.string(), compose: z.function() }, 'expected a task');
const turnOptions = z.strictObject({
  round: round.min(1).optional(),
  system: words.optional(),
  sources: z.boolean().optional(),
  closing: z.boolean().optional(),
  maxTokens: z.int().min(1).max(200_000).optional(),
});
const askOptions = turnOptions.extend({ cite: z.boolean().optional() });
const seats = z.array(z.string()).min(1);
const question = reviewSchema.partial().required({ key: true, reason: true, question: true, decisions: true });

const amend = z.object({ question: reviewSchema.partial().required({ decisions: true }), apply: z.function() });

/** Each method's parameters, in order. */
const PARAMETERS: Record<string, Record<string, z.ZodType>> = {
  say: {
    seat: z.string(),
    prompt: words,
    options: z.preprocess((given) => (typeof given === 'number' ? { round: given } : given), turnOptions.optional()),
  },
  ask: { seat: z.string(), prompt: words, schema, options: askOptions.optional() },
  askAll: {
    seats,
    prompt: words.or(z.function()),
    schema,
    options: askOptions.extend({ quorum: z.int().min(1).optional() }).optional(),
  },
  tryAsk: { seat: z.string(), round, task },
  askEach: { speakers: z.array(z.object({ id: z.string() })), round },
  recap: { seat: z.string(), round, rounds: z.array(z.string()) },
  judge: { seats },
  askPerson: {
    question: words.max(10_000),
    options: z.strictObject({ draft: words.max(MAX_CHARACTERS).optional(), revise: z.boolean().optional() }).optional(),
  },
  review: { question: question.optional() },
  warn: { warning: words.max(2000) },
};

/** Throws if the arguments are wrong. Returns how many turns the call asks for. */
export function checkCall(method: string, args: unknown[], record: DebateRecord): number {
  if (method === 'note') checkEvent(args[0] as EventBody, record);
  const parameters = PARAMETERS[method === 'ask' && typeof args[1] === 'number' ? 'tryAsk' : method] ?? {};
  const names = Object.keys(parameters);
  const given = Object.fromEntries(names.map((name, index) => [name, args[index]]));
  parseInput(z.object(parameters), given, `debate.${method}(${names.join(', ')})`);

  const { seat, seats = [], speakers = [] } = given as { seat?: string; seats?: string[]; speakers?: { id: string }[] };
  const asked =
    method === 'judge' ? seats.flatMap(() => JUDGES) : [seat ?? [], seats, speakers.map(({ id }) => id)].flat();
  const own = [...(record.outline?.seats ?? []), ...(record.outline?.optional_seats ?? [])];
  const unknownSeat = asked.find((one) => ![...own, ...SHARED_SEATS, ...STAFF].includes(one));
  if (unknownSeat === undefined) return asked.length;
  const guess = method !== 'judge' && nearest(unknownSeat, own);
  throw new Error(
    `the protocol has no seat "${unknownSeat}". ${guess ? `Did you mean "${guess}"?` : 'Add it to `seats`.'}`,
  );
}

/** The rest are moot's own account of what happened. */
const NOTED = ['framed', 'diversity', 'scored', 'ranked', 'red_flag', 'routed', 'memo', 'ruling', 'answer', 'warning'];

function checkEvent(event: EventBody, record: DebateRecord): void {
  if (!NOTED.includes(event?.type)) throw new Error(`debate.note takes an event of type ${NOTED.join(', ')}.`);
  checkSize(event, 'the event');
  parseInput(anyRecordSchema, applyEvent(record, { ...event, seq: 0, at: '' }), 'debate.note');
}

function checkSize(value: unknown, what: string): void {
  if (JSON.stringify(value).length > MAX_CHARACTERS) throw new Error(`${what} is over 200,000 characters.`);
}

export function checkResult(result: unknown): Result {
  const forms = { answer: words, memo: memoSchema, ruling: rulingSchema };
  const [key, form] = Object.entries(forms).find(([name]) => name in Object(result)) ?? [];
  if (!key || !form) throw new Error('`run` must return { answer }, { memo } or { ruling }.');
  const parsed = parseInput(
    z.strictObject({ [key]: form, amend: amend.optional() }),
    result,
    'what `run` returned is wrong',
  );
  checkSize(parsed, 'the result');
  return parsed as Result;
}

/** Those that the builders make, and so that every format can write. */
const NODES = [
  ...['paragraph', 'heading', 'blockquote', 'list', 'listItem', 'table', 'tableRow', 'tableCell', 'modelMarkdown'],
  ...['text', 'strong', 'emphasis', 'inlineCode', 'sourceLink', 'footnoteReference', 'footnoteDefinition'],
  ...['thematicBreak', 'pageBreak'],
];

export function checkRendering(rendered: Block[]): Block[] {
  const content = blocks(rendered);
  if (content.length === 0 || descendants(content).some(({ type }) => !NODES.includes(type)))
    throw new Error("`render` must return blocks, made with the builders of 'moot/protocol'.");
  numberFootnotes(content);
  checkSize(content, 'what `render` gave');
  return content;
}
