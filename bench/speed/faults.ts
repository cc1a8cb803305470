import { draw } from '../../domain/text/hash';
import { BUILT_IN_ROLES } from '../../workflows/protocols/decision/seats';
import { FAULTS, kindOf, type FaultName, type Script } from '../../test/support/model-server';
import { atLeast, atMost, figure, percent, sum, type Scenario } from './figures';
import { briefFor, debateOf, inLanes, withRig } from './rig';

const DEBATES = 100;
const FAILING = 0.3;
const FLAKY = 'flaky-';

/** Each seat has a flaky model of its own, on either wire protocol, so that one outage spares no other seat. */
export const FLAKY_CONFIG = {
  defaults: { timeout: '5s' },
  seats: Object.fromEntries(
    [...BUILT_IN_ROLES, 'synthesizer', 'judge_a', 'judge_b'].map((seat, index) => [
      seat,
      index % 2 ? [`o/${FLAKY}${seat}`, 'c/healthy'] : [`a/${FLAKY}${seat}`, 'b/healthy'],
    ]),
  ),
};

/** The nth request of a debate to a flaky model meets the same fate in every run. */
export function flakyScript(injected: FaultName[]): Script {
  const counts = new Map<string, number>();
  return (request) => {
    if (!request.model.startsWith(FLAKY)) return undefined;
    const key = `${debateOf(request)} ${request.model}`;
    const nth = counts.get(key) ?? 0;
    counts.set(key, nth + 1);
    if (draw(key, nth, 'fails') >= FAILING) return undefined;
    const fault = FAULTS[Math.floor(draw(key, nth, 'kind') * FAULTS.length)] as FaultName;
    injected.push(fault);
    return { fault };
  };
}

export const faults: Scenario = {
  about: `${DEBATES} debates, with 30% of the requests to each seat's first model failing, and a healthy fallback`,
  run: () =>
    withRig(async ({ models, connect }) => {
      const injected: FaultName[] = [];
      models.script = flakyScript(injected);
      const moot = await connect(FLAKY_CONFIG);
      const records = await inLanes({ count: DEBATES, lanes: 10 }, (index) => moot.run({ brief: briefFor(index) }));
      const { requests } = models;
      const flaky = requests.filter(({ model }) => model.startsWith(FLAKY));
      return [
        atLeast(DEBATES, 'completed', records.filter(({ status }) => status === 'completed').length),
        atMost(0, 'absent seats', records.flatMap(({ absent }) => absent).length),
        atMost(0, 'records with a broken reply', records.filter((each) => /BROKEN/.test(JSON.stringify(each))).length),
        atLeast(FAULTS.length, 'kinds of fault met', new Set(injected).size),
        figure('requests', requests.length),
        figure('faults sent', injected.length),
        figure('of them rate limits', injected.filter((name) => kindOf(name) === 'rate_limited').length),
        figure('failed calls on record', sum(records.map(({ usage }) => usage.failed_calls))),
        figure('failed, of the requests to first models', injected.length / flaky.length, percent),
        figure('failed, of all requests', injected.length / requests.length, percent),
      ];
    }),
};
