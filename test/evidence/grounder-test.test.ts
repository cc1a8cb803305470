import { GROUNDER_ITEMS, markGrounder } from '../../domain/evidence/grounder-test';
import { checkFigures } from '../../domain/evidence/quantities/check';

const key = GROUNDER_ITEMS.map(({ supported }) => supported);
/** The right answers, but for the first few whose label is `label`. */
const missing = (count, label, answer) => {
  let left = count;
  return key.map((right) => (right === label && left-- > 0 ? answer : right));
};

test('the set is balanced, and only a grounder can tell its claims apart', () => {
  expect(key.filter(Boolean).length * 2).toBe(key.length);
  for (const { claim, sentences, under } of GROUNDER_ITEMS) {
    const cited = sentences.map((text) => ({ text, context: under }));
    expect([claim, checkFigures(claim, cited, '')]).toEqual([claim, { ok: true }]);
  }
});

test.each([
  ['every answer right', key, true],
  ['three true claims refused', missing(3, true, false), true],
  ['four true claims refused', missing(4, true, false), false],
  ['two distortions accepted', missing(2, false, true), true],
  ['three distortions accepted', missing(3, false, true), false],
  ['always yes', key.map(() => true), false],
  ['always no', key.map(() => false), false],
  ['yes and no in turn', key.map((_, index) => index % 2 === 0), false],
  ['no answers', [], false],
])('%s', (_, answers, passed) => expect(markGrounder(answers).passed).toBe(passed));

test('names what went wrong, and counts a missing answer apart', () => {
  expect(markGrounder([false, true, undefined, ...key.slice(3)])).toMatchObject({
    right: 13,
    falselyRefused: ['other words'],
    falselySupported: ['a dropped negation'],
    unanswered: 1,
  });
});
