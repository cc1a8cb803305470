import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { damaged } from '../../limits';
import type { ReadDocument } from '../../read';
import { withClauses } from '../clauses';
import { type Line, type Look, WHITE } from '../line';
import { RtfTable } from './table';
import { rtfTokens } from './tokens';
import { Writer } from '../writer';

const CHARACTERS = new Map(
  Object.entries({
    ...{
      tab: '\t',
      line: '\n',
      emdash: '—',
      endash: '–',
      lquote: '‘',
      rquote: '’',
      ldblquote: '“',
      rdblquote: '”',
      bullet: '•',
    },
    ...{
      emspace: ' ',
      enspace: ' ',
      qmspace: ' ',
      '~': '\u00a0',
      _: '-',
      nestcell: ' | ',
      nestrow: '\n',
      pmartabqr: '\t',
      pindtabqr: '\t',
    },
  }),
);
/** By `\fcharset`. */
const CODE_PAGES = new Map(
  Object.entries({
    2: 'latin1',
    77: 'macintosh',
    128: 932,
    129: 949,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
  }),
);
const NOT_TEXT =
  /^(stylesheet|info|pict|listtable|listoverridetable|revtbl|sp|shprslt|nonshppict|nonesttables|xe|tc|pn|ftnsep|ftnsepc|aftnsep|aftnsepc|mmathPict)$/;
/** Groups whose text is kept apart from the paragraph that they stand in. */
const APART = /^(fonttbl|colortbl|footnote|annotation|atnauthor|fldinst|shptxt|listtext|pntext|(header|footer)[lrf]?)$/;
/** Groups that are marked as optional, and hold text. */
const OPTIONAL_TEXT = /^(shpinst|moMath|nesttableprops)$/;

interface Group {
  look: Look;
  font?: number;
  /** How many bytes follow a `\u` character for readers that lack it. */
  fallbackLength: number;
  skipped?: boolean;
  /** `text` has the paragraphs that are complete. */
  target: { name: string; line: Line; text: string };
  inTable?: boolean;
  isHeading?: boolean;
  /** Written when the group ends. */
  closing?: string;
}

/** The body marked at each heading and clause, then the footnotes, page headers and footers. */
export function readRtf(bytes: Uint8Array, name: string): ReadDocument {
  const writer = new Writer(name);
  writeRtf(writer, bytes);
  return withClauses(writer.result());
}

export function writeRtf(writer: Writer, bytes: Uint8Array): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Scripts write UTF-8 straight into RTF, whatever code page they declare.
  const escaped = (run: string): string => `{\\uc0${run.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0)} `)}}`;
  const source = isUtf8(buffer) ? buffer.toString().replace(/[\u0080-\uffff]+/g, escaped) : buffer.toString('latin1');
  const start = source.slice(0, 100).indexOf('{\\rtf');
  if (start < 0) throw damaged(writer.name, 'it does not begin as RTF does');
  const reader = new RtfReader(writer);
  for (const token of rtfTokens(source.slice(start), writer.name)) {
    if (token.type === 'word') reader.word(token.word, token.value);
    else if (token.type === 'bytes') reader.bytes(token.bytes);
    else reader[token.type === '{' ? 'open' : 'close']();
  }
  reader.finish();
}

class RtfReader {
  private group: Group;
  private readonly outer: Group[] = [];
  private readonly fonts = new Map<number | undefined, { name: string; codePage?: string | number }>();
  private readonly colors: (string | undefined)[] = [];
  private readonly table = new RtfTable();
  private readonly notes: string[] = [];
  private readonly margins = { header: [] as string[], footer: [] as string[] };
  private codePage: string | number = 1252;
  private defaultFont?: number;
  private color = '';
  private author = '';
  private toSkip = 0;
  private isOptional = false;
  private symbol?: { text: string; font?: string };

  constructor(private readonly writer: Writer) {
    this.group = {
      look: { background: WHITE },
      fallbackLength: 1,
      target: { name: '', line: writer.line(), text: '' },
    };
  }

  open(): void {
    this.outer.push(this.group);
    this.group = { ...this.group, look: { ...this.group.look }, closing: undefined };
    this.toSkip = 0;
  }

  close(): void {
    const { target, closing, look } = this.group;
    if (closing) target.line.add(closing, look);
    // The last paragraph needs the settings of the outermost group.
    if (this.outer.length > 1) this.group = this.outer.pop() ?? this.group;
    this.toSkip = 0;
    if (target === this.group.target) return;
    const { writer } = this;
    const text = (target.text + target.line.take()).trim();
    const { line } = this.group.target;
    if (target.name === 'footnote') line.add(`[^${this.notes.push(text)}]`, { hidden: this.group.look.hidden });
    else if (target.name === 'annotation') writer.comment(text, this.author);
    else if (target.name === 'atnauthor') this.author = text;
    else if (target.name === 'shptxt') writer.later(() => writer.paragraph(text));
    else if (/^(list|pn)text$/.test(target.name)) line.add(/[\p{L}\d]\W|\d/u.test(text) ? `${text} ` : '');
    else if (/^(header|footer)/.test(target.name))
      this.margins[target.name.startsWith('h') ? 'header' : 'footer'].push(text);
    else if (target.name === 'fldinst') {
      const [, code, font] = /^SYMBOL (\d+)(?:.*?\\f "([^"]*)")?/.exec(text) ?? [];
      this.symbol = code ? { text: String.fromCharCode(Number(code)), font } : undefined;
    }
  }

  bytes(all: string): void {
    const { skipped, target, font = this.defaultFont } = this.group;
    const bytes = all.slice(this.toSkip);
    this.toSkip = Math.max(0, this.toSkip - all.length);
    if (skipped) return;
    const known = this.fonts.get(font);
    if (target.name === 'fonttbl') {
      if (known) known.name += bytes.replace(/;.*/, '');
    } else if (target.name === 'colortbl') {
      for (let ends = bytes.split(';').length - 1; ends > 0; ends--, this.color = '')
        this.colors.push(this.color || undefined);
    } else {
      const codePage = String(known?.codePage ?? this.codePage);
      this.write(iconv.decode(Buffer.from(bytes, 'latin1'), iconv.encodingExists(codePage) ? codePage : 'cp1252'));
    }
  }

  word(word: string, value: number | undefined): void {
    const { group, isOptional } = this;
    this.isOptional = word === '*';
    if (group.skipped || word === '*') return;
    if (APART.test(word)) {
      Object.assign(group, {
        target: { name: word, line: this.writer.line(), text: '' },
        inTable: false,
        look: { change: group.look.change },
      });
    } else if (NOT_TEXT.test(word) || (isOptional && !OPTIONAL_TEXT.test(word))) {
      group.skipped = true;
      if (/^(shp)?pict$/.test(word) && !group.target.name)
        this.writer.notices.unread('pictures', 'not read: give any that matter as files of their own');
    } else if (CHARACTERS.has(word))
      group.target.line.add(CHARACTERS.get(word) ?? '', { ...group.look, font: undefined });
    else if (word === 'u') {
      this.write(String.fromCharCode((value ?? 0xfffd) & 0xffff));
      this.toSkip = group.fallbackLength;
    } else if (word === 'fldrslt' && this.symbol) {
      group.target.line.add(this.symbol.text, { ...group.look, font: this.symbol.font });
      [group.skipped, this.symbol] = [true, undefined];
    } else if (word === 'par' || word === 'sect' || word === 'cell') this.endParagraph(word);
    else if (/^m(num|den|sup)$/.test(word)) {
      this.write(word === 'mnum' ? ' (' : word === 'mden' ? '/(' : '^(');
      group.closing = ')';
    } else this.setting(word, value);
  }

  finish(): void {
    const { writer } = this;
    this.group.inTable = false;
    this.endParagraph('par');
    if (this.notes.length > 0) writer.mark('Footnotes');
    this.notes.forEach((note, at) => writer.paragraph(`[^${at + 1}] ${note}`));
    for (const [margin, texts] of Object.entries(this.margins)) {
      if (texts.some((text) => /\p{L}{5}/u.test(text))) writer.mark(`Page ${margin}`);
      writer.margins(`page ${margin}`, texts);
    }
  }

  private setting(word: string, value: number | undefined): void {
    const { group } = this;
    const { look } = group;
    const isOn = value !== 0;
    if (word === 'plain') Object.assign(group, { look: { background: look.background }, font: undefined });
    else if (word === 'pard') Object.assign(group, { inTable: false, isHeading: false });
    else if (word === 'intbl') group.inTable = true;
    else if (word === 'outlinelevel') group.isHeading = (value ?? 0) < 9;
    else if (word === 'strike' || word === 'striked') look.struck = isOn;
    else if (word === 'v') look.hidden = isOn;
    else if (word === 'deleted' || word === 'mvfmf') look.change = isOn ? 'deleted' : undefined;
    else if (word === 'revised' && look.change !== 'deleted') look.change = isOn ? 'inserted' : undefined;
    else if (word === 'super' || word === 'up') look.position = isOn ? 'raised' : undefined;
    else if (word === 'sub' || word === 'nosupersub') look.position = word === 'sub' && isOn ? 'lowered' : undefined;
    else if (word === 'fs') look.points = (value ?? 24) / 2 || undefined;
    else if (word === 'cf') look.color = this.colors[value ?? 0];
    else if (/^(cb|cbpat|chcbpat|highlight)$/.test(word) && value && this.colors[value] !== WHITE)
      look.background = undefined;
    else if (word === 'uc') group.fallbackLength = value ?? 1;
    else if (word === 'ansicpg') this.codePage = value === 65001 ? 'utf-8' : (value ?? 1252);
    else if (word === 'mac') this.codePage = 'macintosh';
    else if (word === 'deff') this.defaultFont = value;
    else if (/^(red|green|blue)$/.test(word)) this.color += (value ?? 0).toString(16).padStart(2, '0');
    else if (word === 'fcharset')
      Object.assign(this.fonts.get(group.font) ?? {}, { codePage: CODE_PAGES.get(String(value)) });
    else if (word === 'f') {
      group.font = value;
      if (group.target.name === 'fonttbl') this.fonts.set(value, { name: '' });
    } else if (!group.target.name) this.table.control(word, value);
  }

  private write(text: string): void {
    const { look, font = this.defaultFont, inTable, target } = this.group;
    // A cell's shading may be given after its text.
    target.line.add(text, {
      ...look,
      font: this.fonts.get(font)?.name.trim(),
      background: inTable ? undefined : look.background,
    });
  }

  private endParagraph(word: string): void {
    const { target, inTable, isHeading } = this.group;
    const text = target.line.take();
    if (target.name || (inTable && word !== 'cell')) target.text += text + (word === 'cell' ? ' | ' : '\n\n');
    else if (word === 'cell') {
      this.table.cell(target.text + text);
      target.text = '';
    } else {
      const rows = this.table.take(this.writer.name);
      if (rows.length > 0) this.writer.table(rows);
      const all = target.text + text;
      target.text = '';
      this.writer[isHeading && all.length < 100 && !/[.;:,]\s*$/.test(all) ? 'heading' : 'paragraph'](all.trim());
    }
  }
}
