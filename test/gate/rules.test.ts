import type { z } from 'zod';
import { withCouncil } from '../../workflows/protocols/council/settings';
import { protocolOf } from '../../workflows/protocols';
import { spreadModels } from '../../workflows/protocols/seats';
import { settingsSchema } from '../../workflows/protocols/schemas';
import { affectsJudging, changedParts } from '../../experiments/gate/ledger';
import { compare } from '../../experiments/gate/regression';
import { fingerprintOf, fingerprintParts, WORDINGS } from '../../workflows/protocols/catalog';

type SettingsInput = z.input<typeof settingsSchema>;

const settings = (given: SettingsInput = {}) =>
  settingsSchema.parse({ ...given, seats: { default: 'a/one', ...given.seats } });

describe('the fingerprint', () => {
  test('is the same under every protocol, and however the seating is written', () => {
    const plain = settings();
    const alike = [
      withCouncil(plain),
      spreadModels(plain, protocolOf('decision'), ['a/one']),
      withCouncil(spreadModels(plain, protocolOf('council'), ['a/one'])),
      settings({ seats: { judge_a: ['a/one'] }, defaults: { timeout: '9m', attempts: 1 }, review: { mode: 'flag' } }),
    ];
    expect(alike.map(fingerprintOf)).toEqual(alike.map(() => fingerprintOf(plain)));
    const ordered = (ids: string[]) => settings({ models: Object.fromEntries(ids.map((id) => [id, { tier: 1 }])) });
    expect(fingerprintOf(ordered(['a/one', 'a/two']))).toBe(fingerprintOf(ordered(['a/two', 'a/one'])));
  });

  test.each<[SettingsInput, boolean]>([
    [{ seats: { optimist: 'a/two' } }, false],
    [{ seats: { challenger: { temperature: 1 } } }, false],
    [{ seats: { router: 'a/one' } }, false],
    [{ seats: { reader: 'a/two' } }, false],
    [{ reading: { lookups: 0 } }, false],
    [{ routing: { escalate_below: 0.9 } }, false],
    [{ decision: { roles: [{ id: 'counsel', instructions: 'Read the contract.' }] } }, false],
    [{ council: { roles: [{ id: 'member_1', system_prompt: 'Be brief.' }] } }, false],
    [{ seats: { judge_b: 'a/two' } }, true],
    [{ seats: { synthesizer: ['a/one', 'a/two'] } }, true],
    [{ seats: { default: 'a/two' } }, true],
    [{ defaults: { temperature: 0 } }, true],
    [{ review: { gap: 3 } }, true],
    [{ depth: 'quick' }, true],
    [{ council: { chairman_prompt: 'Agree.' } }, true],
  ])('changes with %j (sign-off: %s)', (change, signed) => {
    expect(fingerprintOf(settings(change))).not.toBe(fingerprintOf(settings()));
    expect(changedParts(fingerprintParts(settings()), fingerprintParts(settings(change))).some(affectsJudging)).toBe(
      signed,
    );
  });

  test('these prompts need a sign-off', () => {
    expect(
      WORDINGS.map(({ name }) => name)
        .filter((name) => affectsJudging(`prompts.${name}`))
        .sort(),
    ).toEqual(
      'assessment chairman citing evidence_rules grounding judge memo memo_receipts mend ranker rubric ruling'.split(
        ' ',
      ),
    );
  });
});

test.each([
  ['noise', [-0.6, 0.4, -0.5, 0.2, -0.4], null],
  ['a rise', [0.9, 0.8, 0.9], null],
  ['a slight, steady fall', [-0.1, -0.1, -0.1, -0.1], null],
  ['a steady fall', [-0.3, -0.2, -0.3, -0.25, -0.3], /more than noise/],
  ['a large fall that a wide interval would excuse', [-1.4, 0], /over the limit/],
  ['a large fall on the only golden', [-0.6], /over the limit/],
  ['one collapse among many', [-2, 0, 0, 0, 0, 0], /on golden 0/],
  ['a figure that is gone', [undefined, 0], /could not be measured on golden 0/],
])('regression: %s', (_name, steps, expected) => {
  const goldens = steps.map((step, index) => ({
    name: `golden ${index}`,
    before: { grounding: 4 },
    now: step === undefined ? {} : { grounding: 4 + step },
  }));
  expect(compare(goldens)).toMatchObject([{ regression: expected && expect.stringMatching(expected) }]);
});
