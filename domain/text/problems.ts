import type { z } from 'zod';
import { InvalidInput } from '../errors';
import { spaced } from './spaced';

const MAX_SHOWN = 8;

/** Validation errors on one line, each after the path of its field. */
export function describeProblems({ issues }: z.ZodError): string {
  const shown = issues
    .slice(0, MAX_SHOWN)
    .map(({ path, message }) =>
      (path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message).slice(0, 300),
    );
  return shown.join('; ') + (issues.length > MAX_SHOWN ? `; and ${issues.length - MAX_SHOWN} more` : '');
}

const LABELS: Record<string, string> = {
  max_rounds: 'rounds',
  review_id: 'review',
  since: 'from',
  until: 'to',
  period: 'by',
  sources: 'documents',
  started_by: 'your name',
  reviewer: 'your name',
};

/** `brief.options.2` as `Options, line 3`. */
function labelOf(path: PropertyKey[]): string {
  const parts = path.filter((part, index) => part !== 'brief' || index > 0 || path.length === 1);
  const words = parts.map((part) =>
    typeof part === 'number'
      ? `${path.includes('options') || path.includes('constraints') ? 'line' : 'number'} ${part + 1}`
      : Object.hasOwn(LABELS, part)
        ? LABELS[String(part)]
        : spaced(String(part)),
  );
  return words.join(', ').replace(/^./, (letter) => letter.toUpperCase());
}

function plainly(issue: z.core.$ZodIssue): string {
  // Any other message is one of moot's own.
  if (!/^(Too (big|small)|Invalid|Unrecognized)/.test(issue.message)) return issue.message;
  if (issue.code === 'too_big' || issue.code === 'too_small') {
    const [bound, limit] = issue.code === 'too_big' ? ['at most', issue.maximum] : ['at least', issue.minimum];
    const unit = issue.origin === 'string' ? ' characters' : issue.origin === 'array' ? ' items' : '';
    return unit && issue.code === 'too_small' && limit === 1 ? 'this is empty' : `give ${bound} ${limit}${unit}`;
  }
  if (issue.code === 'invalid_value') return `choose from ${spaced(issue.values.map(String).join(', '))}`;
  if (issue.code === 'unrecognized_keys') return 'this has a part that the server does not know';
  return issue.message.endsWith('undefined') ? 'this is missing' : 'this is not of the right kind';
}

/** The same for someone who filled in a form, and never saw a field's name. */
export function plainProblems({ issues }: z.ZodError): string {
  const lines = issues.map((issue) => `${labelOf(issue.path) || 'The request'}: ${plainly(issue)}.`.slice(0, 300));
  return [...new Set(lines)].slice(0, MAX_SHOWN).join(' ');
}

export function parseInput<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success)
    throw new InvalidInput(`${what}: ${describeProblems(parsed.error)}`, plainProblems(parsed.error));
  return parsed.data;
}
