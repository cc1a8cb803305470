// Time and memory to read generated files at two sizes, and to refuse ones over the limits.
// Usage: npx tsx bench/formats.ts [FORMAT...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { packagePath } from '../disk/package';

const times = (count: number, piece: (at: number) => string, separator = ''): string =>
  Array.from({ length: count }, (_, at) => piece(at)).join(separator);
const zip = (parts: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, text]) => [path, strToU8(text)])), { level: 1 });
const links = (kind: string, targets: string[]): string =>
  `<Relationships>${targets.map((target, at) => `<Relationship Id="r${at}" Type="/${kind}" Target="${target}"/>`).join('')}</Relationships>`;
const office = (main: string, kind = '', parts: string[] = []): Uint8Array =>
  zip({
    '_rels/.rels': links('officeDocument', ['main.xml']),
    '_rels/main.xml.rels': links(
      kind,
      parts.map((_, at) => `${at}.xml`),
    ),
    'main.xml': main,
    ...Object.fromEntries(parts.map((part, at) => [`${at}.xml`, part])),
  });

/** Ten clauses to a page. */
const clauses = (pages: number, wrap: (text: string) => string): string =>
  times(pages * 10, (at) =>
    wrap(
      `${(Math.floor(at / 10) % 999) + 1}.${(at % 10) + 1} ${`The fee for site ${at} is due within thirty days. `.repeat(6)}`,
    ),
  );
/** A header, then rows of 25 figures. */
const table = (
  cells: number,
  row: (cells: string) => string,
  cell: (text: string, isName: boolean) => string,
  separator = '',
): string =>
  times(cells / 25 + 1, (down) =>
    row(times(25, (at) => cell(down ? `${(down * 37 + at * 101) % 9973}.5` : `Item ${at}`, !down), separator)),
  );

/** The usual size, ten times that, and one over the limit. */
const PAGES = [200, 2000, 6000];
const CELLS = [100_000, 1_000_000, 2_100_000];
const FORMATS: Record<string, [number[], (size: number) => string | Uint8Array]> = {
  txt: [PAGES, (size) => clauses(size, (text) => `${text}\n\n`)],
  md: [PAGES, (size) => clauses(size, (text) => `${text}\n\n`)],
  html: [PAGES, (size) => clauses(size, (text) => `<p>${text}</p>`)],
  rtf: [PAGES, (size) => `{\\rtf1 ${clauses(size, (text) => `\\pard ${text}\\par\n`)}}`],
  eml: [PAGES, (size) => `Subject: Terms\n\n${clauses(size, (text) => `${text}\n\n`)}`],
  docx: [
    PAGES,
    (size) => office(`<w:body>${clauses(size, (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`)}</w:body>`),
  ],
  odt: [
    PAGES,
    (size) =>
      zip({ 'content.xml': `<office:text>${clauses(size, (text) => `<text:p>${text}</text:p>`)}</office:text>` }),
  ],
  pptx: [
    PAGES,
    (size) => {
      const slide = `<sld><cSld><spTree><sp><txBody>${clauses(1, (text) => `<p><r><t>${text}</t></r></p>`)}</txBody></sp></spTree></cSld></sld>`;
      return office(
        `<deck><sldIdLst>${times(size, (at) => `<sldId r:id="r${at}"/>`)}</sldIdLst></deck>`,
        'slide',
        Array<string>(size).fill(slide),
      );
    },
  ],
  zip: [
    [100, 1000, 6000],
    (size) =>
      zip(
        Object.fromEntries(Array.from({ length: size }, (_, at) => [`${at}.txt`, clauses(1, (text) => `${text}\n\n`)])),
      ),
  ],
  csv: [
    CELLS,
    (size) =>
      table(
        size,
        (cells) => `${cells}\n`,
        (text) => text,
        ',',
      ),
  ],
  xlsx: [
    CELLS,
    (size) => {
      const rows = table(
        size,
        (cells) => `<row>${cells}</row>`,
        (text, isName) => `<c${isName ? ' t="str"' : ''}><v>${text}</v></c>`,
      );
      return office('<workbook><sheet name="Data" r:id="r0"/></workbook>', 'worksheet', [
        `<worksheet>${rows}</worksheet>`,
      ]);
    },
  ],
  ods: [
    CELLS,
    (size) => {
      const cell = (text: string): string => `<table-cell office:value-type="string"><p>${text}</p></table-cell>`;
      return zip({
        'content.xml': `<table name="Data">${table(size, (cells) => `<table-row>${cells}</table-row>`, cell)}</table>`,
      });
    },
  ],
};

/** In a process of its own, so that its memory is its own. */
const READ = `require(process.argv[1]).loadSources([process.argv[2]], { baseDir: '.', allowed: [], onWarning() {} })
  .then(() => 'read', (error) => (/over the limit|pass the limit/.test(error.message) ? 'refused' : Promise.reject(error)))
  .then((outcome) => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    console.log(outcome, ((userCPUTime + systemCPUTime) / 1e6).toFixed(1), 's of CPU,', process.uptime().toFixed(1), 's,', Math.round(maxRSS / 1024), 'MB');
  })`;

const folder = mkdtempSync(join(tmpdir(), 'moot-formats-'));
const chosen = process.argv.slice(2);
for (const [format, [sizes, make]] of Object.entries(FORMATS)) {
  for (const size of chosen.length === 0 || chosen.includes(format) ? sizes : []) {
    const path = join(folder, `file.${format}`);
    writeFileSync(path, make(size));
    const result = execFileSync(process.execPath, ['-e', READ, packagePath('dist/sources/loading/load.js'), path], {
      encoding: 'utf8',
    });
    console.log(`${format} ${size} (${(statSync(path).size / 1e6).toFixed(1)} MB): ${result.trim()}`);
  }
}
rmSync(folder, { recursive: true });
