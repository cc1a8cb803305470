import { stancesOf } from './brief';
import type { DebateRecord, Turn } from './record';
import { spaced } from '../text/spaced';

export interface Conclusion {
  /** The recommended option or the winning side. A council has none. */
  choice: string | null;
  /** Self-reported. */
  confidence: number | null;
  text: string;
}

/** What a debate came to, whatever its protocol. Undefined until it has a result. */
export function conclusionOf({ memo, ruling, answer }: DebateRecord): Conclusion | undefined {
  if (memo)
    return {
      choice: memo.recommendation,
      confidence: memo.confidence,
      text: `${memo.recommendation}. ${memo.summary}`,
    };
  if (ruling)
    return { choice: ruling.winner, confidence: ruling.confidence, text: `${ruling.decision} ${ruling.reasons}` };
  return answer === null ? undefined : { choice: null, confidence: null, text: answer };
}

/** What was on the table: the brief's options or the framer's, and any that a role raised. */
export function choicesOf(record: DebateRecord): string[] {
  const raised = record.memo?.stances.flatMap(({ first, last }) => [first, last]) ?? [];
  return [...new Set([...stancesOf(record), ...raised])];
}

/** A field of a reply whose schema is a protocol's own, with nothing left out. */
export function valueText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.map(valueText).join(' / ');
  return `(${fieldsOf(value).join('; ')})`;
}

const fieldsOf = (value: object): string[] =>
  Object.entries(value).map(([name, field]) => `${spaced(name)}: ${valueText(field)}`);

/** What a turn argues, for a person who reviews it. Undefined for a turn that argues nothing, such as a score. */
export function argumentIn({ kind, content: { evidence, ...content } }: Turn): string | undefined {
  if (kind === 'reply') return fieldsOf(content).join('\n');
  const words = kind === 'answer' ? content.text : content.position;
  return typeof words === 'string' ? words : undefined;
}
