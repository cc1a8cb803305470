import { FLAKY_CONFIG, flakyScript } from '../../bench/speed/faults';
import { briefFor, inLanes } from '../../bench/speed/rig';
import { useHarness } from '../support/harness';
import type { FaultName } from '../support/model-server';

const h = useHarness();

test('with 30% of requests failing and a healthy fallback, every debate is whole and holds no broken reply', async () => {
  const injected: FaultName[] = [];
  h.models.script = flakyScript(injected);
  const moot = await h.connect(FLAKY_CONFIG);
  const records = await inLanes({ count: 8, lanes: 8 }, (index) => moot.run({ brief: briefFor(index) }));

  expect(new Set(injected).size).toBeGreaterThan(12);
  for (const record of records) {
    expect(record).toMatchObject({ status: 'completed', absent: [], scores: { length: 10 } });
    expect(JSON.stringify(record)).not.toContain('BROKEN');
  }
});
