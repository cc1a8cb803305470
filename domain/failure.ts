import { messageOf } from './errors';

/** The type of a Temporal failure that the caller's brief or config caused. */
export const BAD_INPUT = 'BadInput';

/** Temporal encrypts a failure's details but never its message, so under encryption the words go in the details. */
export function failureText(message: string, encrypted: boolean): { message: string; details?: unknown[] } {
  return encrypted ? { message: 'The reason is in the encrypted details.', details: [{ message }] } : { message };
}

/** The words of the innermost cause: Temporal wraps a failure in others that say only that something failed. */
export function rootMessage(error: unknown): string {
  const { cause, details } = (error ?? {}) as { cause?: unknown; details?: { message?: string }[] };
  return cause ? rootMessage(cause) : (Array.isArray(details) && details[0]?.message) || messageOf(error);
}
