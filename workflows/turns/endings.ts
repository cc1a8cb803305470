/** A reviewer rejected the debate. */
export class Rejected extends Error {}

/** A reviewer ended the argument, so only closing turns are still asked for. */
export class Concluded extends Error {}

/** No model on the seat's list gave an answer. */
export class SeatUnfilled extends Error {}

/** Like `Promise.all`, but lets every branch end first, so that answers being paid for are kept. */
export async function together<Result>(branches: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(branches);
  return Promise.all(branches);
}
