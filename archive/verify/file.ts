import { createHash } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../../domain/errors';
import { parseJson } from '../../domain/text/json';
import type { Snapshot } from '../../domain/evidence/source';
import { endLine, FORMAT } from '../export';
import { tableSchema } from '../../domain/evidence/source';
import { hashOfSnapshot } from '../snapshots';
import { signatureSchema } from './links';
import { Report, type Verification, type VerifyOptions } from './report';
import { TrailCheck } from './trail';

const MAX_LINE_LENGTH = 256 * 2 ** 20;
const LINE_FEED = 0x0a;
const HASH_MEMBER = /^,"hash":"([0-9a-f]{64})"}$/;
const HASH_MEMBER_LENGTH = ',"hash":""}'.length + 64;

const headerSchema = z.object({
  format: z.literal(FORMAT.format),
  version: z.int(),
  debate: z.string(),
  signed: z.boolean(),
});
const endSchema = z.object({ signature: signatureSchema.optional() });
const snapshotSchema = z.object({
  snapshot: z.object({
    hash: z.string(),
    text: z.string(),
    marks: z.array(z.object({ label: z.string(), start: z.number() })),
    tables: z.array(tableSchema).optional(),
  }),
});

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Bytes, not text: decoding would make some changed bytes look alike. */
async function* linesOf(chunks: Chunks): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      yield Buffer.concat([...parts, chunk.subarray(from, end)]);
      [parts, size, from] = [[], 0, end + 1];
    }
    parts.push(chunk.subarray(from));
    size += chunk.length - from;
    if (size > MAX_LINE_LENGTH) throw new InputError('the file has a line of over 256 MB, so it is not an audit trail');
  }
  if (size > 0) yield Buffer.concat(parts);
}

/** Checks an export with nothing but its own bytes, a line at a time. */
export async function verifyExport(chunks: Chunks, options: VerifyOptions): Promise<Verification> {
  const report = new Report(options);
  const lines = linesOf(chunks);
  const first = (await lines.next()).value ?? Buffer.alloc(0);
  const { data: header } = headerSchema.safeParse(parseJson(first.toString()));
  if (header?.version === FORMAT.version) {
    await checkBody(first, header, lines, report);
  } else {
    await lines.return(undefined);
    const newer = `it has format version ${header?.version}, and this moot reads ${FORMAT.version}: upgrade moot`;
    report.fail(null, 'line 1', header ? newer : 'it is not the header of a file from `moot audit export`');
  }
  return report.finish();
}

async function checkBody(
  first: Buffer,
  { debate, signed }: z.infer<typeof headerSchema>,
  lines: AsyncIterable<Buffer>,
  report: Report,
): Promise<void> {
  const snapshots = new Map<string, Snapshot>();
  const trail = new TrailCheck(debate, report, async (hash) => snapshots.get(hash));
  const digest = createHash('sha256').update(first).update('\n');
  let [count, ended] = [1, false];
  const fail = (problem: string): void => report.fail(debate, `line ${count}`, problem);

  for await (const bytes of lines) {
    count += 1;
    if (ended) return fail('it comes after the end line');
    const line = bytes.toString();
    const [, hash] = HASH_MEMBER.exec(line.slice(-HASH_MEMBER_LENGTH)) ?? [];
    if (hash) {
      await trail.add(`${line.slice(0, -HASH_MEMBER_LENGTH)}}`, hash, `line ${count}`);
      report.reach(hash);
    } else if (line.startsWith('{"end":')) {
      ended = true;
      trail.finish(`line ${count}`);
      const problem = endProblem(line, count - 1, digest.copy().digest('hex'), signed, report);
      if (problem) fail(problem);
    } else {
      const { snapshot } = snapshotSchema.safeParse(parseJson(line)).data ?? {};
      if (!snapshot) fail('it has been changed: it is neither an entry nor a snapshot as moot writes them');
      else if (hashOfSnapshot(snapshot) !== snapshot.hash)
        fail('the snapshot has been changed: it does not match its hash');
      if (snapshot) snapshots.set(snapshot.hash, snapshot);
    }
    digest.update(bytes).update('\n');
  }
  if (!ended) fail('the file is cut off: it has no end line');
}

function endProblem(line: string, lines: number, sum: string, signed: boolean, report: Report): string | undefined {
  const { signature } = endSchema.safeParse(parseJson(line)).data ?? {};
  if (line !== endLine(lines, sum, signature)) return 'the end line does not match the lines before it';
  if (signed !== (signature !== undefined)) return 'the header and the end line disagree on whether the file is signed';
  const problem = report.signatureProblem(endLine(lines, sum), signature);
  return problem && !signature
    ? 'the end line is not signed: export the debate where archive.signing_key is set'
    : problem;
}
