import { type Provider, wireOf } from '../../domain/models/provider';
import type { Failure } from './failure';
import type { ModelRequest } from '../model';
import { fullSchema, plainSchema } from '../wire-schema';

const LADDER = ['full_schema', 'plain_schema', 'json_object'] as const;
const SAMPLING = ['top_p', 'seed', 'temperature'] as const;

type Rung = (typeof LADDER)[number];
type CapName = 'max_tokens' | 'max_completion_tokens';

/** Something that a model's endpoint has turned away. `think` is kept by value, as models take some and not others. */
export type Feature =
  | Rung
  | CapName
  | (typeof SAMPLING)[number]
  | 'stream'
  | 'stream_options'
  | 'long_ids'
  | 'unsigned_calls'
  | 'user_after_tool'
  | 'thinking_with_tools'
  | 'cache_marks'
  | 'adaptive'
  | 'api_version'
  | `think: ${string}`;

/** How to put one request, given what has been turned away. */
export interface Plan {
  /** Absent when only the prompt asks for JSON, or nothing does. */
  rung?: Rung;
  schema?: Record<string, unknown>;
  sampling: Partial<Record<(typeof SAMPLING)[number], number>>;
  think?: ModelRequest['options']['think'];
  capName: CapName;
  stream: boolean;
  streamUsage: boolean;
  /** Tool calls' IDs go in Mistral's form. */
  shortIds: boolean;
  /** Another model's tool calls get the placeholder that Gemini takes for its own signature. */
  signCalls: boolean;
  /** Mistral wants the assistant to speak between a tool's result and the user. */
  bridgeTools: boolean;
  /** OpenAI's newer models take tools only with reasoning turned off. */
  toolsStopThinking: boolean;
  cacheMarks: boolean;
  /** Anthropic's newer models choose how long to think. Its older ones need a budget. */
  adaptive: boolean;
  /** Azure's usual API version lacks its reasoning models, which its v1 API has. */
  azureV1: boolean;
  adjustments: string[];
}

const ABOUT_FORMAT =
  /(response|output|output_config)[_ .]?format|json[_ ](object|mode)|schema|grammar|structured[_ ]output|guided[_ ]|invalid format|\b(min|max)(Items|Length)\b|additionalProperties|'(minimum|maximum)'/i;
/** Gemini says no more than this of a schema with too many bounds or choices. */
const NO_REASON = /request contains an invalid argument/i;
const ABOUT_IDS = /tool[_ ]call[_ ]id.{0,120}(length (of )?9|too long)/i;
const UNKNOWN_FIELD = /unsupported|not supported|unknown|unrecogni[sz]ed|not (permitted|allowed)|deprecated|instead/i;

const otherName = (name: CapName): CapName => (name === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens');

export function planRequest(
  provider: Provider,
  { format, options, sharedPrefix }: ModelRequest,
  refused: Set<Feature>,
): Plan {
  const adjustments: string[] = [];
  const allowed = (feature: Feature, note = `dropped ${feature}`): boolean => {
    if (refused.has(feature)) adjustments.push(note);
    return !refused.has(feature);
  };

  const ladder = format?.unconstrained ? [] : format?.schemaless ? LADDER.slice(-1) : LADDER;
  const rung = format && ladder.find((step) => !refused.has(step));
  if (format && !rung) adjustments.push('asked for JSON in the prompt only');
  if (rung === 'plain_schema') adjustments.push('sent a plain schema');
  if (rung === 'json_object') adjustments.push('asked for a JSON object, with no schema');
  const toWire = rung === 'full_schema' ? fullSchema : rung === 'plain_schema' ? plainSchema : undefined;

  // Some other servers ignore the newer name without a word, which would leave the reply uncapped.
  const isOpenAi =
    provider.type === 'azure' || /(^|\.)openai(\.azure)?\.com$/.test(new URL(provider.base_url).hostname);
  const usual = isOpenAi ? 'max_completion_tokens' : 'max_tokens';
  const stream = provider.stream !== false && allowed('stream', 'did not stream');
  // Anthropic refuses these beside thinking, and takes them without.
  const fixesSampling = wireOf(provider) === 'anthropic' && Boolean(options.think);
  const sampling = SAMPLING.filter((name) => options[name] !== undefined && allowed(name));
  if (fixesSampling) adjustments.push(...sampling.splice(0).map((name) => `dropped ${name} for thinking`));
  const toolsStopThinking = !allowed('thinking_with_tools', 'turned thinking off for the tools');
  const think = toolsStopThinking ? false : options.think;
  return {
    rung,
    schema: format && toWire?.(format.schema),
    sampling: Object.fromEntries(sampling.map((name) => [name, options[name]])),
    think: think !== undefined && allowed(`think: ${think}`) ? think : undefined,
    capName: allowed(usual, `sent ${otherName(usual)} for ${usual}`) ? usual : otherName(usual),
    stream,
    streamUsage: stream && wireOf(provider) === 'openai' && allowed('stream_options'),
    shortIds: !allowed('long_ids', "shortened the tool calls' IDs"),
    signCalls: !allowed('unsigned_calls', "signed another model's tool calls"),
    bridgeTools: !allowed('user_after_tool', "put a reply after the tools' results"),
    toolsStopThinking,
    cacheMarks: Boolean(sharedPrefix) && allowed('cache_marks', 'dropped the cache marks'),
    adaptive:
      wireOf(provider) === 'anthropic' && Boolean(options.think) && allowed('adaptive', 'gave thinking a budget'),
    azureV1: !allowed('api_version', "used Azure's v1 API"),
    adjustments,
  };
}

/** The part of a request that a failure blames, if the request can go without it. */
export function blamedFeature(
  { kind, message, details }: Failure,
  plan: Plan,
  refused: Set<Feature>,
): Feature | undefined {
  // llama.cpp and Ollama report a schema that they cannot compile as a server error.
  const serverError = kind === 'overloaded' && [undefined, 500, 501].includes(details.status);
  if (!plan.shortIds && (serverError || kind === 'bad_request') && ABOUT_IDS.test(message)) return 'long_ids';
  if (serverError && plan.stream && /tools with stream/i.test(message)) return 'stream';
  if (serverError) return ABOUT_FORMAT.test(message) ? plan.rung : undefined;
  if (kind !== 'bad_request') return undefined;

  if (!plan.toolsStopThinking && /tools with reasoning_effort/i.test(message)) return 'thinking_with_tools';

  // A cap that is merely too high must not change its name.
  const canRename = UNKNOWN_FIELD.test(message) && !refused.has(otherName(plan.capName));
  const suspects: [Feature | false | undefined, RegExp][] = [
    [!plan.azureV1 && 'api_version', /^model .{0,100}enabled only for api versions/i],
    [!plan.signCalls && 'unsigned_calls', /missing a thought.signature/i],
    [!plan.bridgeTools && 'user_after_tool', /role 'user' after role 'tool'/],
    [canRename && plan.capName, new RegExp(`\\b${plan.capName}\\b`)],
    [plan.streamUsage && 'stream_options', /stream_options|include_usage/],
    [plan.stream && 'stream', /\bstream(ing)?\b/i],
    ...SAMPLING.map((name): [Feature | false, RegExp] => [
      name in plan.sampling && name,
      new RegExp(`\\b${name}\\b`, 'i'),
    ]),
    [plan.cacheMarks && 'cache_marks', /cache_control|prompt_cache/],
    [plan.adaptive && 'adaptive', /adaptive|\beffort\b/],
    [plan.think !== undefined && `think: ${plan.think}`, /\bthink(ing)?\b|\breasoning/i],
    [plan.rung, ABOUT_FORMAT],
    [plan.rung, NO_REASON],
  ];
  const named = (text: string): Feature | undefined =>
    suspects.find(([feature, pattern]) => feature && pattern.test(text))?.[0] || undefined;
  return named(details.param ?? '') ?? named(message);
}
