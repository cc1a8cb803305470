import type { z } from 'zod';
import { InputError } from '../errors';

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

export function parseInput<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(`${what}: ${describeProblems(parsed.error)}`);
  return parsed.data;
}
