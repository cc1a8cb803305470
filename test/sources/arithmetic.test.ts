import fc from 'fast-check';
import { calculate } from '../../domain/evidence/arithmetic';

const outcome = (expression) => {
  const result = calculate(expression);
  return 'error' in result ? result.error : result.value.toString();
};

test.each([
  ['0.1 + 0.2', '0.3'],
  ['[($1,500.5 − €500.5) × 3] ÷ 4', '750'],
  ['12% * 1,20,000', '14400'],
  ['$1.2M / 400 thousand', '3'],
  ['2 x 3 = 6', '6'],
  ['-2^2 + (-2)^2 + 2^3^2 + 3²', '521'],
  ['(121 / 100)^(1/2) - 1', '0.1'],
  ['9007199254740993 - -1', '9007199254740994'],
])('%s is %s', (expression, value) => expect(outcome(expression)).toBe(value));

test('gives the operands as they are written', () => {
  expect(JSON.stringify(calculate('-12% * $1,496.5m'))).toContain('"operands":["12","1496.5"]');
});

test.each([
  ['1 / (2 - 2)', /divides by zero/],
  ['1,5 + 2', /comma/],
  ['revenue / 2', /"revenue" is not arithmetic/],
  ['(1 + 2', /bracket/],
  ['1 200 + 3', /operator/],
  ['(1 2)', /missing/],
  ['2(3)', /operator/],
  ['', /missing/],
  ['9^9^9', /limit/],
  ['1e999', /limit/],
  ['1+'.repeat(600), /1000 characters/],
])('refuses %s', (expression, error) => expect(outcome(expression)).toMatch(error));

test('never throws, and never gives a value that is not finite', () => {
  const expressions = fc.string({ unit: fc.constantFrom(...'0129.,()[]+-*/^%$e m'), maxLength: 12 });
  const holds = (expression) => !/^(NaN|-?Infinity)$/.test(outcome(expression));
  fc.assert(fc.property(expressions, holds), { seed: 1, numRuns: 2000 });
});
