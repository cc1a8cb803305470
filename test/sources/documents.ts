import { buffer } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import PDFDocument from 'pdfkit';
import { readUploads } from '../../sources/loading/load';
import { checkQuote } from '../../sources/citing/v1/check';

export function pdf(draw, options = {}) {
  const document = new PDFDocument(options);
  draw(document);
  document.end();
  return buffer(document);
}

export function zip(parts) {
  return Buffer.from(zipSync(Object.fromEntries(Object.keys(parts).map((path) => [path, Buffer.from(parts[path])]))));
}

const TRANSITIONAL = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export function relations(list, base = TRANSITIONAL) {
  const each = list.map(
    ([kind, target], at) => `<Relationship Id="r${at}" Type="${base}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships>${each.join('')}</Relationships>`;
}

export const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
export const paragraph = (text) => `<w:p>${run(text)}</w:p>`;

export function docx(body, parts = {}, base = TRANSITIONAL) {
  const kinds = Object.keys(parts);
  return zip({
    '_rels/.rels': relations([['officeDocument', 'word/document.xml']], base),
    'word/_rels/document.xml.rels': relations(
      kinds.map((kind) => [kind, `${kind}.xml`]),
      base,
    ),
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    ...Object.fromEntries(kinds.map((kind) => [`word/${kind}.xml`, `<w:${kind}>${parts[kind]}</w:${kind}>`])),
  });
}

export function xlsx(sheets, { strings = [] as string[], styles = '', properties = '', parts = {} } = {}) {
  const names = Object.keys(sheets);
  const list = names.map((name, at) => `<sheet name="${name}" r:id="r${at}"/>`).join('');
  return zip({
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, at) => ['worksheet', `/xl/sheet${at}.xml`]),
      ['sharedStrings', 'strings.xml'],
      ['styles', 'styles.xml'],
    ]),
    ...parts,
    'xl/workbook.xml': `<workbook>${properties}<sheets>${list}</sheets></workbook>`,
    'xl/strings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
    ...Object.fromEntries(names.map((name, at) => [`xl/sheet${at}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  });
}

export async function read(name, content) {
  const warnings: string[] = [];
  const sources = await readUploads([{ name, bytes: Buffer.from(content) }], {
    onWarning: (text) => warnings.push(text),
  });
  const { ref, snapshot } = sources[0]!;
  const locate = (quote) => checkQuote({ claim: '', source: name, quote }, sources, []).span?.location;
  const tables = snapshot.tables?.map(({ columns, rows }) => [columns.map(({ header }) => header), ...rows]);
  return {
    sources,
    tables,
    ref,
    text: snapshot.text.trim(),
    labels: snapshot.marks.map(({ label }) => label),
    warnings,
    locate,
  };
}

export const refusal = (pattern) => ({ name: 'InputError', message: expect.stringMatching(pattern) });
