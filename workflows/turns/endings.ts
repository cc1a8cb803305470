import { noticeOf, type ModelFault, type Notice } from '../../domain/models/notice';

/** A reviewer rejected the debate. */
export class Rejected extends Error {}

/** A reviewer ended the argument, so only closing turns are still asked for. */
export class Concluded extends Error {}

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

/** Like `Promise.all`, but lets every branch end first, so that answers being paid for are kept. */
export async function together<Result>(branches: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(branches);
  return Promise.all(branches);
}
