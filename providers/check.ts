import { Failure } from './errors/failure';

/** Throws a failed lookup only when it shows that a chat would fail too: many servers have no lookups at all. */
export function requireReached(failure: Failure): void {
  const { kind, message, details } = failure;
  if (kind === 'timeout') throw new Failure('network', message);
  // A restricted key may chat and yet not list models.
  const badKey = kind === 'auth' && details.status !== 403 && !/scope|permission/i.test(message);
  if (badKey || kind === 'network') throw failure;
}
