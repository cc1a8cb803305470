import { draw } from '../../domain/text/hash';
import { BUILT_IN_ROLES } from '../../workflows/protocols/decision/seats';
import type { SeenRequest } from '../../test/support/model-server';
import { atMost, figure, mean, percent, percentile, seconds, times, type Scenario } from './figures';
import { briefFor, complete, debateOf, inLanes, spanOf, withRig, type Rig } from './rig';

const CALL_MS = 2000;
const SLOWER = 20;
const DEBATES = 100;
const FALLBACK = 'healthy';

/** The judges' fallback is on a third provider: neither may be hedged to the other's. */
const SEATS = Object.fromEntries(
  [...BUILT_IN_ROLES, 'judge_a', 'judge_b', 'synthesizer'].map((seat) => [
    seat,
    [`${seat === 'judge_b' ? 'b' : 'a'}/${seat}`, `c/${FALLBACK}`],
  ]),
);

/** Names a turn the same way in every run, so that both arms meet the same slow calls. */
function turnOf(request: SeenRequest): unknown[] {
  const subject = request.schemaName === 'score' && /<argument by="(\w+)"/.exec(request.text)?.[1];
  return [debateOf(request), request.model, request.schemaName, subject];
}

async function arm({ models, connect }: Rig, config: object): Promise<{ spans: number[]; calls: number }> {
  const moot = await connect({ seats: SEATS, ...config });
  await inLanes({ count: DEBATES, lanes: 20 }, (index) => complete(moot, { brief: briefFor(index) }));
  const requests = models.requests.splice(0);
  const spans = Array.from({ length: DEBATES }, (_, n) => spanOf(requests.filter((seen) => debateOf(seen) === n)));
  return { spans, calls: requests.length };
}

const isSlow = (request: SeenRequest): boolean => request.model !== FALLBACK && draw(...turnOf(request)) < 0.05;

export const hedging: Scenario = {
  about: `${DEBATES} debates at 2 s a call, 5% of calls taking 40 s, without and with hedge_after: 3s`,
  run: () =>
    withRig(async (rig) => {
      rig.models.script = (request) => ({ delayMs: CALL_MS * (isSlow(request) ? SLOWER : 1) });
      const plain = await arm(rig, {});
      const hedged = await arm(rig, { defaults: { hedge_after: '3s' } });
      const [before, after] = [percentile(plain.spans, 0.95), percentile(hedged.spans, 0.95)];
      return [
        figure('95th percentile without', before, seconds),
        figure('95th percentile with', after, seconds),
        atMost(0.25, 'with over without', after / before, times),
        atMost(0.15, 'more calls', hedged.calls / plain.calls - 1, percent),
      ];
    }),
};

export const stagger: Scenario = {
  about: `${DEBATES} debates, each with one opening position of 40 s; other calls take 2 s, and 5% of them 40 s`,
  run: () =>
    withRig(async (rig) => {
      const straggles = (request: SeenRequest): boolean =>
        request.schemaName === 'position'
          ? request.model === BUILT_IN_ROLES[debateOf(request) % BUILT_IN_ROLES.length]
          : isSlow(request);
      rig.models.script = (request) => ({ delayMs: CALL_MS * (straggles(request) ? SLOWER : 1) });
      const together = await arm(rig, { decision: { stagger: false } });
      const staggered = await arm(rig, {});
      return [
        figure('mean without staggering', mean(together.spans), seconds),
        figure('mean with it', mean(staggered.spans), seconds),
        figure('with over without', mean(staggered.spans) / mean(together.spans), times),
        figure('more calls', staggered.calls / together.calls - 1, percent),
      ];
    }),
};
