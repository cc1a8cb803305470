import fc from 'fast-check';
import { checkFigures, figuresIn } from '../../domain/evidence/quantities/check';

const holds = (property) => fc.assert(property, { seed: 15, numRuns: 150 });
const ok = (claim, text, context = '', calculation = '') => checkFigures(claim, [{ text, context }], calculation).ok;
const english = (number) => number.toLocaleString('en-US');
/** Not a year, and not ending in a zero that could be rounding. */
const amount = fc.integer({ min: 2101, max: 999_999 }).filter((number) => number % 10 !== 0);
const SCALES = { thousand: 1e3, million: 1e6, billion: 1e9 };
const scale = fc.constantFrom(...Object.keys(SCALES));

test('a number reads the same in every format', () => {
  const sentences = {
    'en-US': 'The debt is # euros.',
    'en-IN': 'The debt is # euros.',
    'de-DE': 'Die Schulden betragen # Euro.',
    'de-CH': 'Die Schulden betragen # Euro.',
    'fr-FR': 'La dette est de # euros.',
    'es-ES': 'La deuda del año es de # euros.',
    'zh-CN': '债务为#欧元。',
    'ja-JP': '負債は#ユーロです。',
  };
  holds(
    fc.property(
      amount,
      fc.constantFrom(1, 100, 0.01),
      fc.constantFrom(...Object.keys(sentences)),
      (digits, by, locale) => {
        const value = digits * by;
        const text = sentences[locale].replace('#', value.toLocaleString(locale));
        expect(ok(`The debt is €${english(value)}.`, text)).toBe(true);
        expect(ok(`The debt is €${english(value * 1000)}.`, text)).toBe(false);
        expect(ok(`The debt is €${english(value / 1000)}.`, text)).toBe(false);
      },
    ),
  );
});

test("a row's figure holds in its caption's scale and with its sign, and in no other", () => {
  const sign = fc.constantFrom('#', '(#)', '-#', '$(#)', '−$#');
  holds(
    fc.property(amount, scale, scale, sign, fc.boolean(), (value, caption, claimed, written, isNegative) => {
      const row = `Net income | ${written.replace('#', english(value))}`;
      const claim = `Net income was ${isNegative ? '-' : ''}$${english(value)} ${claimed}.`;
      expect(ok(claim, row, `(in ${caption}s)`)).toBe(caption === claimed && isNegative === (written !== '#'));
    }),
  );
});

test('a neighbouring row never lends an amount, to a claim or to its calculation', () => {
  holds(
    fc.property(amount, amount, (own, other) => {
      fc.pre(Math.abs(own - other) > 1 && other % own !== 0);
      const [row, context] = [`North | $${english(own)}`, `Region | Sales\nSouth | $${english(other)}`];
      expect(ok(`Sales were $${english(other)}.`, row, context)).toBe(false);
      expect(ok(`Sales were $${english(own + other)}.`, row, context, `${own} + ${other}`)).toBe(false);
    }),
  );
});

test("a change holds when rounded to the claim's precision, and not one digit further or the other way", () => {
  holds(
    fc.property(amount, amount, fc.integer({ min: 1, max: 3 }), (now, before, decimals) => {
      const change = (100 * (now - before)) / before;
      fc.pre(Math.abs(change) > 1);
      const [right, wrong] = change > 0 ? ['rose', 'fell'] : ['fell', 'rose'];
      const check = (verb, size) =>
        ok(
          `Sales ${verb} ${size.toFixed(decimals)}%.`,
          `Sales | ${english(now)} | ${english(before)}`,
          '2025 | 2024',
          `(${now} - ${before}) / ${before}`,
        );
      expect(check(right, Math.abs(change))).toBe(true);
      expect(check(wrong, Math.abs(change))).toBe(false);
      expect(check(right, Math.abs(change) + 1.01 * 10 ** -decimals)).toBe(false);
    }),
  );
});

test('any text gets an answer, and figures at their own offsets', () => {
  const piece = fc.constantFrom(
    ...'1 0 12 2025 4.2 1,200 . , ( ) - − + / * ^ % $ € | : = million half two 万 億 十 x to loss 😀 ５'.split(' '),
    ' ',
    '\n',
  );
  const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(''));
  holds(
    fc.property(text, text, text, text, fc.boolean(), (claim, cited, context, calculation, computed) => {
      const check = checkFigures(claim, [{ text: cited, context, computed }], calculation);
      expect(check.reason ?? check.working ?? '').not.toMatch(/undefined|NaN|\n/);
      for (const { text: figure, start, end } of figuresIn(claim))
        expect([figure, end > start]).toEqual([claim.slice(start, end), true]);
    }),
  );
});
