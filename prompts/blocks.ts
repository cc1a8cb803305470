import { constraintsOf } from '../domain/debate/brief';
import { languageName } from '../domain/text/language';
import type { Briefing } from './briefing';
import { spaced } from '../domain/text/spaced';

/** Text from a user or a model, fenced so that it cannot close its own tag or open another. */
export function block(tag: string, text: string, label?: string): string {
  const inert = (raw: string): string => raw.replace(/<(?=\s*\/?\s*\p{L})/gu, '‹');
  const by = label ? ` by=${JSON.stringify(inert(label).replaceAll('>', '›'))}` : '';
  return `<${tag}${by}>\n${inert(text)}\n</${tag}>`;
}

/** The question with whatever else the brief says. For a bare question, exactly that. */
export function briefText(brief: Briefing): string {
  const line = (label: string, items: string[] = []): string =>
    items.length > 0 ? `${label}: ${items.join('; ')}` : '';
  return [
    brief.question,
    line('Options', brief.options),
    line('Constraints', constraintsOf(brief)),
    line('Success criteria', brief.success_criteria),
    brief.background && `Background: ${brief.background}`,
    line('Human reviewers said of an earlier debate on this', brief.situation?.remarks),
    brief.language && `Answer in this language: ${languageName(brief.language)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function briefBlock(brief: Briefing): string {
  const today = brief.situation && `\nToday's date: ${brief.situation.today}`;
  return block('brief', briefText(brief) + (today ?? ''));
}

/** A structured reply as labelled lines, which takes fewer tokens than its JSON. */
export function linesOf(content: object): string {
  const inline = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(inline).join(' | ');
    if (typeof value !== 'object' || value === null) return String(value);
    const given = Object.entries(value).filter(([, field]) => field !== '');
    return given.map(([name, field]) => `${name}: ${inline(field)}`).join('; ');
  };
  return Object.entries(content)
    .filter(([, value]) => inline(value) !== '')
    .map(([name, value]) => `${spaced(name)}: ${inline(value)}`)
    .join('\n');
}
