import { readRecord, reviewQueue } from '../../client/debates/read';
import { renderReview } from '../../client/render/review';
import { submitReview, type ReviewRequest } from '../../client/debates/review';
import type { Archive } from '../../archive/archive';
import { resolveId } from '../../client/debates/ids';
import type { Project } from '../../client/project';
import type { Stores } from '../../client/stores';
import { currentUser } from '../../client/user';
import { ConflictError, InputError } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import {
  approvedSoFar,
  decisionSchema,
  describeAnswered,
  openReviewOf,
  type Decision,
  type Winner,
} from '../../domain/review/review';
import type { Correction } from '../../domain/review/correction';
import { DIMENSIONS, type Override } from '../../domain/review/score';
import type { PrintFlags } from '../flags';
import { interview } from '../interview';
import { columns, EXIT, printResult, say } from '../output';
import { followAndPrint } from '../follow';
import { checkOutput } from '../result';
import { withStores } from '../stores';

interface ReviewFlags extends PrintFlags, Partial<Record<Decision, boolean>> {
  reviewer?: string;
  comment?: string;
  score?: string[];
  winner?: Winner;
  correct?: string[];
  source?: string[];
  reviewId?: string;
  detach?: boolean;
}

export async function review(id: string | undefined, flags: ReviewFlags): Promise<void> {
  const [chosen, second] = decisionSchema.options.filter((name) => flags[name]);
  const decision = chosen ?? (flags.correct && 'override');
  if (second) throw new InputError(`Choose one of --${decision} and --${second}.`);
  if (decision && id === undefined) throw new InputError(`Say which debate: moot review ID --${decision}`);
  checkOutput(flags);
  const { reviewer = currentUser(), comment, winner, source: sources } = flags;
  const given = {
    reviewer,
    comment,
    winner,
    sources,
    scores: flags.score?.map(overrideOf),
    corrections: flags.correct?.map(correctionOf),
  };

  await withStores(flags, async (stores, project) => {
    if (id === undefined) return printQueue(stores.archive, flags);
    return answer(stores, project, await resolveId(stores, id), decision, given, flags);
  });
}

async function answer(
  stores: Stores,
  project: Project,
  id: string,
  decision: Decision | undefined,
  given: Omit<ReviewRequest, 'decision'>,
  flags: ReviewFlags,
): Promise<void> {
  const record = await readRecord(stores, id);
  const open = openReviewOf(record);
  if (!open) {
    const answered = describeAnswered(record.reviews, flags.reviewId);
    throw new ConflictError(`No review is open: ${id} is ${record.status}.${answered && ` ${answered}.`}`);
  }

  const asks = process.stdin.isTTY && !flags.json;
  if (!decision && !asks) {
    printResult(flags, open, () => renderReview(record, open));
    // So that an approval cannot land on a result that has changed since it was read.
    const pinned = open.reason === 'sign_off' ? ` --review-id ${open.id}` : '';
    say(`Answer with: moot review ${id}${pinned} ${open.decisions.map((name) => `--${name}`).join(' | ')}`);
    process.exitCode = EXIT.waitingForReview;
    return;
  }
  if (!decision) say(`${renderReview(record, open)}\n`);
  const request = decision ? { ...given, decision } : await interview(open, given, record.brief.sources.length > 0);

  const from = (await stores.archive.head(id))?.next_seq;
  const answered = await submitReview(stores, project, say, id, { ...request, review_id: flags.reviewId ?? open.id });
  const announcement = `Recorded: ${request.decision}, by ${request.reviewer}.${answered.state === 'open' ? approvedSoFar(answered) : ''}`;
  if (flags.detach) {
    say(announcement);
    return printResult(
      flags,
      answered,
      () => `${answered.id} of ${id} ${answered.state === 'open' ? 'needs more approvals' : 'is answered'}.`,
    );
  }
  await followAndPrint(stores, project, id, flags, { from, announcement });
}

async function printQueue(archive: Archive, flags: ReviewFlags): Promise<void> {
  const queue = await reviewQueue(archive);
  const rows = queue.map(({ id, review, client, question }) => [
    id,
    review.opened_at.slice(0, 16).replace('T', ' '),
    review.reason,
    oneLine(client ?? '', 20),
    oneLine(question, 60),
  ]);
  printResult(flags, queue, () =>
    rows.length > 0
      ? columns([['ID', 'WAITING SINCE', 'REASON', 'CLIENT', 'QUESTION'], ...rows])
      : 'No review is waiting.',
  );
}

function overrideOf(flag: string): Override {
  const [, subject, dimension, points] = new RegExp(`^(.+)[.:](${DIMENSIONS.join('|')})=([1-5])$`).exec(flag) ?? [];
  if (subject && dimension) return { subject, [dimension]: Number(points) };
  throw new InputError(`--score ${flag}: give ROLE.DIMENSION=N, with ${DIMENSIONS.join(', ')} and N from 1 to 5.`);
}

function correctionOf(flag: string): Correction {
  const [, citation, verdict, reason] = /^(.+?)=(verified|unsupported)\s*:\s*(\S.*)$/s.exec(flag) ?? [];
  if (citation && reason) return { citation, verdict: verdict as Correction['verdict'], reason };
  throw new InputError(
    `--correct ${oneLine(flag, 80)}: give ID=VERDICT:REASON, with verified or unsupported, such as '3fa2c1=unsupported: that is the 2024 figure'.`,
  );
}
