import type { Verification } from '../../archive/verify/report';
import { verifyArchive, verifyTrail, type Expectations } from '../../client/audit/verify';
import { oneLine } from '../../domain/text/printable';
import { columns, EXIT, printResult } from '../output';

type Options = Expectations & { config?: string; json?: boolean };

export async function auditVerify(file: string | undefined, options: Options): Promise<void> {
  const result =
    file === undefined
      ? await (await import('../stores')).withStores(options, (stores) => verifyArchive(stores.archive, options))
      : await verifyTrail(file, options);
  printResult(options, result, () => (result.ok ? renderPass(result, options) : renderFailure(result)));
  if (!result.ok) process.exitCode = EXIT.failed;
}

function renderFailure({ problems, problem_count }: Verification): string {
  const lines = problems.map(
    ({ debate, where, problem }) => `  ${oneLine(`${debate ? `${debate}, ` : ''}${where}: ${problem}`, 600)}`,
  );
  const more = problem_count > problems.length ? [`  and ${problem_count - problems.length} more`] : [];
  return ['Verification FAILED.', ...lines, ...more].join('\n');
}

function signatureNote({ signed_by }: Verification, { publicKey }: Options): string {
  if (publicKey) return 'Every seal is signed with a key that you gave.';
  if (signed_by.length > 0) return 'Its signatures hold. Add --public-key to check who signed, and that all is signed.';
  return 'Not signed: the chain is consistent, but anyone who could edit it could also have written it again whole.';
}

function renderPass(result: Verification, options: Options): string {
  const { debates, open, purged, unencrypted, entries, citations, scorings, head } = result;
  if (head === null) return 'The archive is empty.';
  const rows = [
    ['Debates', String(debates)],
    ['Not ended, so not sealed', open],
    ['Purged, with a record', purged],
    ['From before the encryption key', unencrypted],
    ['Entries', String(entries)],
    ['Quotes checked again', String(citations)],
    ['Scorings checked again', String(scorings)],
    ['Head', head],
  ];
  const table = columns(rows.filter(([, value]) => value !== 0).map((row) => row.map(String)));
  return `Verified.\n${table}\n${signatureNote(result, options)}`;
}
