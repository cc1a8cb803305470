import type { DebateRequest } from '../../client';
import { atMost, figure, median, seconds, times, type Scenario } from './figures';
import { lifelike } from './replies';
import { briefFor, complete, spanOf, withRig } from './rig';

const CALL_MS = 2000;
const RUNS = 5;

/** Each debate's time from first request to last reply. They run one after another, on a worker that has just begun. */
function spansOf(config: object, request: Partial<DebateRequest>, calls: number): Promise<number[]> {
  return withRig(async ({ models, connect }) => {
    models.script = (seen) => ({ ...lifelike(seen), delayMs: CALL_MS });
    const moot = await connect(config);
    const spans: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      await complete(moot, { brief: briefFor(run), ...request });
      if (models.requests.length !== calls) throw new Error(`Expected ${calls} calls, not ${models.requests.length}.`);
      spans.push(spanOf(models.requests.splice(0)));
    }
    return spans;
  });
}

export const decision: Scenario = {
  about: `a decision debate at 2 s a call, first request to last reply, ${RUNS} runs`,
  async run() {
    const ratios = (await spansOf({}, {}, 21)).map((span) => span / (4 * CALL_MS));
    return [
      atMost(1.05, 'median over the four-call critical path', median(ratios), times),
      figure("the worker's first debate", ratios[0] ?? NaN, times),
    ];
  },
};

export const council: Scenario = {
  about: `five members, a ranker and a chairman at 2 s a call, first request to last reply, ${RUNS} runs`,
  async run() {
    const roles = ['analyst', 'skeptic', 'builder', 'buyer', 'lawyer'].map((id) => ({ id }));
    const config = { council: { roles }, seats: { default: 'a/main', ranker: 'a/main' } };
    const spans = await spansOf(config, { protocol: 'council' }, 7);
    return [
      atMost(6400, 'median', median(spans), seconds),
      figure('over the three-call critical path', median(spans) / (3 * CALL_MS), times),
      figure("the worker's first debate", spans[0] ?? NaN, seconds),
    ];
  },
};
