import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { briefFileSchema } from '../../workflows/protocols/schemas';
import { loadSources } from '../../sources/loading/load';
import { checkQuote } from '../../sources/citing/v1/check';

test('the acquisition example can be read and cited, in each of its formats', async () => {
  const baseDir = join(__dirname, '../../examples/acquisition');
  const brief = briefFileSchema.parse(parse(readFileSync(join(baseDir, 'brief.yaml'), 'utf8')));
  const onWarning = jest.fn();
  const sources = await loadSources(brief.sources, { baseDir, allowed: [], onWarning });
  const locate = (source, quote) => checkQuote({ claim: '', source, quote }, sources, []).span?.location;

  expect(onWarning).not.toHaveBeenCalled();
  expect(locate('financial-review.pdf', 'at $6.2 million if it leaves')).toBe('p. 2');
  expect(locate('legal-review.docx', 'Terms: Earn-out | At closing: $6.5 million')).toBe('The two offers');
  expect(locate('customers.csv', 'Harbourline Foods $1,302,000 31%')).toBe('');
  expect(locate('technical-review.md', 'it cut distance driven by 11%')).toBe('The routing engine');
  expect(locate('seller-summary.html', 'integrated within three months')).toBe('The opportunity for Acme');
});
