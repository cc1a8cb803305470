import type { DebateEvent } from './events';

/** What a retry must know of the runs before it, and the record does not show. */
export interface EarlierRuns {
  /** The highest number in a call's ID. A call that was in flight when its run was terminated has one too. */
  calls: number;
  /** Answers to a budget review that were given before the budget last changed. */
  approvals: number;
}

export function earlierRunsOf(events: DebateEvent[]): EarlierRuns {
  const earlier = { calls: 0, approvals: 0 };
  const budgetReviews = new Set<string>();
  let [answered, limits] = [0, ''];
  for (const event of events) {
    if (event.type === 'asking') earlier.calls = Math.max(earlier.calls, Number(event.call.split('-').at(-1)));
    if (event.type === 'review_opened' && event.review.reason === 'over_budget') budgetReviews.add(event.review.id);
    if (event.type === 'review_closed' && event.resolution && budgetReviews.has(event.id)) answered += 1;
    if (event.type === 'started' || event.type === 'resumed') {
      const { max_tokens, max_cost } = event.settings.budget;
      if (limits !== `${max_tokens} ${max_cost}`) earlier.approvals = answered;
      limits = `${max_tokens} ${max_cost}`;
    }
  }
  return earlier;
}
