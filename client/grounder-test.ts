import { formatOf } from '../activities/calls/reply-format';
import type { Config } from '../domain/config/config';
import type { Checked } from '../domain/evidence/citation';
import { GROUNDER_ITEMS, markGrounder, PASS_MARK, type GrounderItem } from '../domain/evidence/grounder-test';
import { findProvider } from '../domain/models/find-provider';
import { optionsOf } from '../domain/models/seats';
import { noteGrounder } from '../disk/grounders';
import { checkSupport, groundingReply, type Grounding } from '../prompts/grounding';
import type { Models } from '../providers/model';
import { fillingOf, fillPrompt } from '../sources/prompt';
import type { Check } from './doctor';
import { requestOptionsOf } from '../providers/request-options';

/** One request, with the prompt that a debate would send. Undefined when it gives no valid answer. */
export async function askGrounder(
  { providers, settings }: Config,
  models: Models,
  id: string,
  citation: Checked,
  taskFor = checkSupport,
): Promise<boolean | undefined> {
  const found = findProvider(providers, id);
  if (!found.ok) return undefined;
  const template = taskFor(citation).compose(({ name, text }) => settings.prompts[name] ?? text);
  const result = await models.complete(found.provider, {
    model: found.model,
    messages: fillPrompt(template, [], fillingOf(2, [])),
    format: formatOf({ name: groundingReply.name, params: null }),
    ...requestOptionsOf(optionsOf('grounder', id, settings)),
    signal: new AbortController().signal,
  });
  return result.ok ? (result.value as Grounding).supported : undefined;
}

export function asCitation({ claim, sentences, under }: Pick<GrounderItem, 'claim' | 'sentences' | 'under'>): Checked {
  const source = 'document';
  return {
    claim,
    source,
    quote: sentences.join(' '),
    quotes: sentences.map((quote, index) => ({ id: `D1.${index + 1}`, source, location: under, quote })),
    verdict: 'unchecked',
    check: { result: 'found', span: null, missing_figures: [] },
  };
}

/** Puts the built-in claims to a grounder, and keeps the result for the memos that it works on. */
export async function testGrounder(config: Config, home: string, models: Models, id: string): Promise<Check> {
  const answers: (boolean | undefined)[] = [];
  for (const item of GROUNDER_ITEMS) answers.push(await askGrounder(config, models, id, asCitation(item)));
  const { passed, right, total, falselySupported, unanswered } = markGrounder(answers);
  const name = `grounder ${id}`;
  // An outage says nothing of the model's judgement.
  if (!passed && unanswered > total - PASS_MARK) {
    return {
      name,
      ok: false,
      detail: `It gave no answer to ${unanswered} of ${total} claims, so it was not marked. Try again.`,
    };
  }
  noteGrounder(home, id, { passed, right, total });
  const fooled = falselySupported.length > 0 ? ` It accepted: ${falselySupported.join('; ')}.` : '';
  const mend = passed ? '' : ' Its memos will say so. Seat a stronger model as grounder.';
  return { name, ok: passed, detail: `Right on ${right} of ${total} built-in, model-labelled claims.${fooled}${mend}` };
}
