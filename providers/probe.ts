import type { Fault } from '../domain/models/call';
import type { Provider } from '../domain/models/provider';
import { isObject } from '../domain/text/json';
import type { ModelRequest, ModelResult, Models, ReplyFormat } from './model';
import type { Tool } from '../domain/models/call';
import { spaced } from '../domain/text/spaced';

const LOW_CAP = 16;
/** Enough for a model that thinks first. */
const AMPLE_CAP = 1500;

const format: ReplyFormat = {
  name: 'sum',
  schema: { type: 'object', properties: { sum: { type: 'integer', minimum: 0, maximum: 9 } } },
  validate: (value) =>
    isObject(value) && Number.isInteger(value.sum)
      ? { ok: true, value }
      : { ok: false, problems: 'It has no whole number under "sum".' },
};

const calculate: Tool = {
  name: 'calculate',
  description: 'Works out an arithmetic expression.',
  parameters: { type: 'object', properties: { expression: { type: 'string' } }, required: ['expression'] },
};

const atCap = ({ kind }: Fault): boolean => kind === 'cut_off' || kind === 'thought_too_long';

function schemaFinding({ adjustments, tokens }: ModelResult): string {
  const thinks = tokens.reasoning ? `, after ${tokens.reasoning} tokens of thinking` : '';
  return `Gives valid JSON${thinks}${adjustments.length > 0 ? ` (moot ${adjustments.join(', ')})` : ''}.`;
}

function toolFinding(result: ModelResult): string {
  if (result.ok) return result.toolCalls?.length ? 'Calls tools.' : 'Takes tools, but did not call one.';
  return result.fault.kind === 'no_tools'
    ? 'Takes no tools, so it cannot look things up.'
    : `The tool call failed (${spaced(result.fault.kind)}).`;
}

function capFinding(result: ModelResult): string {
  if ((result.tokens.output ?? 0) > 2 * LOW_CAP)
    return `Wrote ${result.tokens.output} tokens under a cap of ${LOW_CAP}, so a budget can overshoot.`;
  if (result.ok || atCap(result.fault)) return 'Keeps to the cap.';
  return `The cap could not be tried (${spaced(result.fault.kind)}).`;
}

/** Tries a schema, a tool call and the token cap, in three small requests. Only the first is needed for a debate. */
export async function probe(
  models: Models,
  provider: Provider,
  { model, options, silenceMs }: Pick<ModelRequest, 'model' | 'options' | 'silenceMs'>,
): Promise<{ ok: true; findings: string[] } | { ok: false; fault: Fault }> {
  const ask = (content: string, max_tokens: number, more: Partial<ModelRequest> = {}): Promise<ModelResult> =>
    models.complete(provider, {
      model,
      messages: [{ role: 'user', content }],
      options: { ...options, max_tokens },
      silenceMs,
      maxWaitMs: 60_000,
      signal: new AbortController().signal,
      ...more,
    });

  const question = `What is 2 + 2? Reply with JSON of this schema:\n${JSON.stringify(format.schema)}`;
  const json = await ask(question, AMPLE_CAP, { format });
  if (!json.ok) return json;
  const called = await ask('Use the tool to work out 1234 * 5678.', AMPLE_CAP, { tools: [calculate] });
  const capped = await ask('Count from 1 to 100, in words.', LOW_CAP);
  return { ok: true, findings: [schemaFinding(json), toolFinding(called), capFinding(capped)] };
}
