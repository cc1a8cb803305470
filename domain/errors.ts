/** A problem that a person can act on. It is shown as its message alone, with no stack trace. */
export class MootError extends Error {
  override name = 'MootError';
}

/** A bad brief, config, flag or file. The message names what is wrong and how to mend it. */
export class InputError extends MootError {
  override name = 'InputError';
}

/** A value that failed its schema. The message names fields as a program sends them, and `plain` as a form shows them. */
export class InvalidInput extends InputError {
  constructor(
    message: string,
    readonly plain: string,
  ) {
    super(message);
  }
}

export class NotFoundError extends InputError {
  override name = 'NotFoundError';
}

/** The request is well formed but does not fit the debate's state, as with a review when none is open. */
export class ConflictError extends InputError {
  override name = 'ConflictError';
}

export const FULL_DISK = 'is on a full disk: free some space and try again';

/** Also for an error that has been through another process, and kept only its message. */
export function isDiskFull(error: unknown): boolean {
  return /\b(ENOSPC|EDQUOT)\b/.test(messageOf(error));
}

export function messageOf(error: unknown): string {
  // Not `instanceof`: errors also come from other realms, such as the workflow sandbox.
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
