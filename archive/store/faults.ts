import { FULL_DISK, messageOf, MootError } from '../../domain/errors';

/** The database cannot do the work now. Nothing was half written, so the same call may be made again. */
export class ArchiveUnavailableError extends MootError {
  override name = 'ArchiveUnavailableError';
}

/** Matched against an error's code and message: Node's, SQLite's and PostgreSQL's. */
const KNOWN_ERRORS: [RegExp, string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT|53100)|disk is full/, FULL_DISK],
  [/^SQLITE_IOERR|disk I\/O error/, 'could not be written or read: check that its disk is sound and not full'],
  [/^SQLITE_(CORRUPT|NOTADB)|not a database|image is malformed/, 'is damaged: restore it from a backup'],
  [/^SQLITE_(READONLY|CANTOPEN|PERM)|Unable to open|^42501|^25006/, 'is closed to this user: check its permissions'],
  [/database is locked/, 'is locked by another process: let that finish and try again'],
  [/^(28...|3D000) |SASL/, 'refused the connection: check the user, password and database in MOOT_DATABASE_URL'],
  [
    /^(E[A-Z_]+|08...|57P0.|53300) |Connection terminated|not queryable|timeout|timed out/,
    'cannot be reached: check that PostgreSQL is running, and MOOT_DATABASE_URL',
  ],
];

export function explainDatabaseError(error: unknown, place: string): unknown {
  if (error instanceof MootError) return error;
  const code = String((error as { code?: unknown } | null)?.code ?? '');
  const [, meaning] = KNOWN_ERRORS.find(([pattern]) => pattern.test(`${code} ${messageOf(error)}`)) ?? [];
  if (!meaning) return error;
  return new ArchiveUnavailableError(`the archive at ${place} ${meaning} (${messageOf(error) || code})`);
}
