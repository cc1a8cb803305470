import fc from 'fast-check';
import { type Document, isScalar, parse, parseDocument as parseYaml, stringify, visit } from 'yaml';
import { z } from 'zod';
import { anyConfigSchema } from '../../config/council-format';
import { withDotEnv } from '../../config/dotenv';
import { EXAMPLE_BRIEF, EXAMPLE_COUNCIL } from '../../config/templates';
import { parseDocument } from '../../config/yaml/parse';
import { briefFileSchema } from '../../workflows/protocols/schemas';
import { folderWith, refusal } from './folder';

const RUNS = { seed: 7, numRuns: 300 };
const PIECES = [...' #:,-"\'[]{}&*!|>?%@`\\', ' #', ' # ', ': ', ', ', 'buy', ' now', '2', '1.10', 'é', 'null'];
const typed = (more: string[] = []) =>
  fc.array(fc.constantFrom(...PIECES, ...more), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const phrase = typed().map((text) => `a${text}z`);
const readBrief = (text: string) => parseDocument(text, briefFileSchema, 'brief.yaml');

function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as Error).name !== 'InputError') throw error;
    return undefined;
  }
}

/** Valid, and free of what no config can hold: a key with no value, a key that is not text, an unknown tag or alias. */
function isPlainData(document: Document): boolean {
  let plain = document.errors.length + document.warnings.length === 0;
  visit(document, {
    Alias: () => void (plain = false),
    Pair: (_, { key, value }) => void (plain &&= value !== null && isScalar(key) && typeof key.value === 'string'),
  });
  return plain;
}

describe('whatever is typed', () => {
  it('a brief that a YAML library wrote comes back as it was', () => {
    const text = typed(['\n', '\n  ', '\t', 'question: ', ' and so on'.repeat(4)]).filter((t) => t.trim() === t);
    const style = fc.record({
      collectionStyle: fc.constantFrom('block' as const, 'flow' as const),
      defaultStringType: fc.constantFrom('PLAIN' as const, 'QUOTE_SINGLE' as const, 'QUOTE_DOUBLE' as const),
      indentSeq: fc.boolean(),
      lineWidth: fc.constantFrom(30, 80),
    });
    const brief = fc.record({
      question: text,
      options: fc.uniqueArray(text, { minLength: 2, maxLength: 3 }),
      constraints: fc.record({ budget: text }),
    });
    fc.assert(
      fc.property(brief, style, (value, options) => {
        const yaml = stringify(value, options);
        expect(readBrief(yaml)).toMatchObject(parse(yaml));
      }),
      RUNS,
    );
  });

  it('valid YAML outside the documented tolerances is read as the yaml library reads it, or called ambiguous', () => {
    const value = fc
      .array(fc.constantFrom(...PIECES, '100', ',250', ', 500', '\t', '\n    ', '\n  - ', '\n  k: ', '&a '), {
        minLength: 1,
        maxLength: 6,
      })
      .map((pieces) => pieces.join(''));
    const layout = fc.constantFrom('%', '[%]', '[a, %]', '{ k: % }', '\n  - %', '\n  k: %', '"%"', "'%'", '|\n  %');
    let compared = 0;
    fc.assert(
      fc.property(fc.constantFrom('question', 'options', 'name', 'other'), layout, value, (key, form, text) => {
        const yaml = `${key}: ${form.replace('%', () => text)}\nlast: 1\n`;
        const expected = parseYaml(yaml);
        const tolerated = key !== 'other' && /\s#[^\s#]/.test(yaml);
        if (tolerated || !isPlainData(expected)) return;
        try {
          expect(parseDocument(yaml, z.unknown(), 'f.yaml')).toEqual(expected.toJS());
          compared++;
        } catch (error) {
          if (!/^f.yaml, line \d+: .* could be /.test((error as Error).message)) throw error;
        }
      }),
      { ...RUNS, numRuns: 3000 },
    );
    expect(compared).toBeGreaterThan(1000);
  });

  it('an unquoted question, option or constraint is kept whole or refused', () => {
    const noComment = phrase.filter((text) => !/ {2}#( |#)/.test(text));
    fc.assert(
      fc.property(noComment, (text) => {
        const places = [
          unlessRefused(() => readBrief(`question: ${text}`).question),
          unlessRefused(() => readBrief(`question: Q\noptions:\n  - ${text}\n  - b`).options[0]),
          unlessRefused(() => Object.values(readBrief(`question: Q\nconstraints:\n  c: ${text}`).constraints)[0]),
        ];
        for (const read of places) expect(read ?? text).toBe(text);
      }),
      RUNS,
    );
  });

  it('a damaged file is read or refused, and never crashes the reader', () => {
    const damage = typed(['\n', '\t', '\n---\n', '<<: ', '&a ', '*a', '!!set ', '!!binary ', '? ', '\0']);
    fc.assert(
      fc.property(fc.nat(2000), fc.nat(20), damage, (place, cut, inserted) => {
        const damaged = (text: string) =>
          text.slice(0, place % text.length) + inserted + text.slice((place % text.length) + cut);
        unlessRefused(() => readBrief(damaged(EXAMPLE_BRIEF)));
        unlessRefused(() => parseDocument(damaged(EXAMPLE_COUNCIL), anyConfigSchema, 'moot.yaml'));
      }),
      RUNS,
    );
  });

  it('a .env value in double quotes comes back as it was', () => {
    fc.assert(
      fc.property(
        typed(['\n', '=', '\t']).filter((text) => !/["\\]/.test(text)),
        (value) => {
          expect(withDotEnv({}, folderWith({ '.env': `A="${value}"\nB=1` }))).toEqual({ A: value, B: '1' });
        },
      ),
      { ...RUNS, numRuns: 50 },
    );
  });
});

describe('limits', () => {
  const laughs = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join('\n');

  it.each([
    ['size', `a: ${'x'.repeat(1_000_000)}`, /1 MB/],
    ['depth', `a: ${'['.repeat(50_000)}`, /32 levels/],
    ['depth of closed brackets', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /32 levels/],
    ['depth of dashes', `a:\n${'- '.repeat(50_000)}x\nb: 1`, /32 levels/],
    ['tokens', `a: [${'x,'.repeat(100_000)}]`, /200,000 YAML tokens/],
    ['aliases', `a: &a x\nb: [${'*a, '.repeat(1001)}]`, /1,000 aliases/],
    ['what aliases unfold to', `a0: &a0 x\n${laughs}`, /100,000 values/],
    ['an alias inside itself', 'a: &a [*a]', /32 levels/],
    ['a merge of itself', 'a: &a { <<: *a }', /32 levels/],
  ])('there is one on %s', async (_, text, message) => {
    expect(await refusal(() => parseDocument(text, z.record(z.string(), z.unknown()), 'f.yaml'))).toMatch(message);
  });
});
