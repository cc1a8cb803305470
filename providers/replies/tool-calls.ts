import type { Message, Tool, ToolCall } from '../../domain/models/call';
import { shortHash } from '../../domain/text/hash';
import { isObject, parseJson } from '../../domain/text/json';
import { Failure } from '../errors/failure';
import type { ModelRequest } from '../model';
import { type PartialReply, requireRoom } from './partial-reply';
import { splitReasoning } from './reasoning';

const MAX_CALLS = 128;

/** A tool call, or a streamed piece of one. */
export interface CallFragment {
  index?: number;
  id?: string;
  name?: string;
  /** JSON text, whole or in part. */
  arguments: string;
  /** Fields of the call that the provider wants back unchanged. */
  echo?: Record<string, unknown>;
}

/** The fields that a model wants back on its call, and on the message that holds the call. */
interface Echo {
  call?: Record<string, unknown>;
  message?: Record<string, unknown>;
}

/** Some servers give every call the index 0, or the same ID, or neither. A name after whole arguments starts a call. */
function callContinuedBy(
  calls: CallFragment[],
  { index, id, name, arguments: text }: CallFragment,
): CallFragment | undefined {
  const call = calls.findLast(
    (one) => (index === undefined || one.index === index) && (!id || !one.id || one.id === id),
  );
  if (!name)
    return (
      call ?? calls.findLast((one) => index === undefined || one.index === index) ?? (id ? undefined : calls.at(-1))
    );
  if (!call?.name) return call;
  return name !== call.name || (text !== '' && isObject(parseJson(call.arguments))) ? undefined : call;
}

/** Adds a fragment to the reply, and says whether it was progress. */
export function extendCalls(reply: PartialReply, fragment: CallFragment): boolean {
  const { id, name = '', arguments: text, echo } = fragment;
  if (!id && !name && !text && !echo) return false;
  requireRoom(reply, name + text + (echo ? JSON.stringify(echo) : ''));
  const call = callContinuedBy(reply.calls, fragment);
  if (call) {
    call.id ||= id;
    call.name ||= name;
    call.arguments += text;
    call.echo ??= echo;
  } else if (reply.calls.push(fragment) > MAX_CALLS) {
    throw new Failure('looping', `The reply has over ${MAX_CALLS} tool calls.`);
  }
  return /\S/.test(name + text);
}

/** Nine letters and digits, the only form that Mistral takes. */
export const shortId = (seed: unknown): string => shortHash(seed).slice(0, 9);

/** A local server that cannot parse its model's calls passes them on as text, each as a line of JSON. */
function callsInText(content: string, tools: Tool[]): CallFragment[] {
  const lines = splitReasoning(content).text.split(/\n|<\/?tool_call>/);
  return [...new Set(lines.map((line) => line.trim()))].slice(0, MAX_CALLS).flatMap((line) => {
    const call = parseJson(line);
    if (!isObject(call)) return [];
    const [name, given] = [tools.find((tool) => tool.name === call.name)?.name, call.arguments ?? call.parameters];
    return name && isObject(given) ? { name, arguments: JSON.stringify(given) } : [];
  });
}

/** The reply's calls, each with an ID that no other call in the conversation has. */
export function finishedCalls(reply: PartialReply, { model, messages, tools = [] }: ModelRequest): ToolCall[] {
  const taken = new Set(messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)));
  const calls = reply.calls.length > 0 ? reply.calls : callsInText(reply.content, tools);
  return calls.map(({ id: given, name = '', arguments: text, echo }, nth) => {
    let id = given ?? '';
    while (!id || taken.has(id)) id = shortId([id, taken.size]);
    taken.add(id);
    const message = nth === 0 && Object.keys(reply.echo).length > 0 ? reply.echo : undefined;
    const parsed = text.trim() ? parseJson(text) : {};
    return {
      id,
      name,
      arguments: parsed === undefined ? text : parsed,
      ...((echo || message) && { extra: { model, call: echo, message } }),
    };
  });
}

/** Empty for another model's call: a signature is good only with the model that made it. */
export function echoOf(call: ToolCall | undefined, model: string): Echo {
  return isObject(call?.extra) && call.extra.model === model ? call.extra : {};
}

/** Servers reject a conversation in which a call's arguments are not an object, so bad ones go back inside one. */
export const argumentsOf = (call: ToolCall): Record<string, unknown> =>
  isObject(call.arguments) ? call.arguments : { malformed: call.arguments };

/** The form that OpenAI and Ollama share. */
export const functionTools = (tools: Tool[] | undefined): { type: 'function'; function: Tool }[] | undefined =>
  tools?.length
    ? tools.map(({ name, description, parameters: { $schema, ...parameters } }) => ({
        type: 'function',
        function: { name, description, parameters },
      }))
    : undefined;

/** All of a message that takes room in the context window. */
export const textOf = ({ content, tool_calls = [] }: Message): string =>
  content + tool_calls.map((call) => call.name + JSON.stringify(call.arguments)).join('');

const TOOLS = /\btools?\b|tool[_ -](choice|call|use)|function[_ ]call/i;
const UNSUPPORTED =
  /(not|n't) (currently )?(support|enabled|available|permitted|allowed)|unsupported|unrecogni[sz]ed|unknown (field|name|parameter)|requires --|no endpoints/i;
/** The error is about one tool's schema or one message, so other requests with tools may succeed. */
const ONE_PART = /\b(tools|messages|contents)(\[|\.)\d|schema|function_declarations/i;

export function refusesTools({ kind, message, details: { param = '' } }: Failure): boolean {
  const said = `${param} ${message}`;
  // llama.cpp says so with a 500, and OpenRouter with a 404.
  const rejected = kind === 'bad_request' || kind === 'overloaded' || kind === 'model_missing';
  return rejected && TOOLS.test(said) && UNSUPPORTED.test(said) && !ONE_PART.test(said);
}
