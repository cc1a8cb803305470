import { noticeOf, type ModelFault, type Notice } from '../../domain/models/notice';

/** A reviewer rejected the debate. */
export class Rejected extends Error {}

/** A reviewer ended the argument, so only closing turns are still asked for. */
export class Concluded extends Error {}

/** The budget has run out, and nobody gave more. */
export class OverBudget extends Error {}

/** The debate cannot go on because of these faults. */
export class ModelsFailed extends Error {
  readonly notice: Notice;

  constructor(
    what: string,
    readonly faults: ModelFault[],
  ) {
    const notice = noticeOf(what, faults);
    super([notice.what, notice.why, notice.mend].join(' ').trim());
    this.notice = notice;
  }
}

/** No model on the seat's list gave an answer. */
export class SeatUnfilled extends ModelsFailed {}

/** The budget has no room for a call that the debate can do without. */
export class Unaffordable extends Error {}

/** Like `Promise.all`, but lets every branch end first, so that answers being paid for are kept. */
export async function together<Result>(branches: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(branches);
  return Promise.all(branches);
}

/** The same, or undefined if no model answered, the budget had no room, or a reviewer ended the argument. */
export async function ifAnswered<Result>(asked: Promise<Result>): Promise<Result | undefined> {
  try {
    return await asked;
  } catch (error) {
    if (error instanceof SeatUnfilled || error instanceof Unaffordable || error instanceof Concluded) return undefined;
    throw error;
  }
}
