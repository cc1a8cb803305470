import type {
  IBaseParagraphStyleOptions,
  IBordersOptions,
  ILevelsOptions,
  IParagraphStyleOptions,
  IStylesOptions,
} from 'docx';

export const COLORS = { accent: '1F4670', muted: '58616D', line: 'C9CCD1', shade: 'F1F0EB', callout: 'FDF3DC' };
/** In twentieths of a point, as all of Word's lengths. */
export const PAPERS = { a4: { width: 11906, height: 16838 }, letter: { width: 12240, height: 15840 } };
export const MARGIN = 1247;
export const INDENT = 340;
/** Word's lists have nine levels. */
export const MAX_LEVEL = 8;

/** `size` is in half points. */
const heading = (level: number, size: number, before: number): IBaseParagraphStyleOptions => ({
  run: { size, bold: true, color: COLORS.accent },
  paragraph: { outlineLevel: level - 1, keepNext: true, keepLines: true, spacing: { before, after: size * 4 } },
});
const style = (id: string, name: string): IParagraphStyleOptions => ({
  id,
  name,
  basedOn: 'Normal',
  quickFormat: true,
});
const bar = (color: string): IBordersOptions => ({ left: { style: 'single', size: 18, space: 8, color } });
const small = { run: { size: 15, color: COLORS.muted }, paragraph: { spacing: { after: 0 } } };

export const stylesFor = (language: string): IStylesOptions => ({
  default: {
    document: {
      run: { font: 'Calibri', size: 21, language: { value: language } },
      paragraph: { spacing: { after: 110 } },
    },
    heading1: heading(1, 34, 0),
    heading2: heading(2, 26, 240),
    heading3: heading(3, 23, 180),
    heading4: heading(4, 21, 140),
    heading5: heading(5, 21, 120),
    heading6: heading(6, 21, 120),
    listParagraph: { paragraph: { spacing: { after: 60 } } },
    footnoteText: { run: { size: 17 }, paragraph: { spacing: { after: 20 } } },
  },
  paragraphStyles: [
    { id: 'Normal', name: 'Normal', quickFormat: true },
    { ...style('Quote', 'Quote'), paragraph: { border: bar(COLORS.line) } },
    {
      ...style('Callout', 'Callout'),
      paragraph: { border: bar('B7791F'), shading: { type: 'clear', fill: COLORS.callout } },
    },
    { ...style('Code', 'Code'), run: { font: 'Consolas', size: 18 } },
    { ...style('TableText', 'Table Text'), run: { size: 19 }, paragraph: { spacing: { after: 0 } } },
    { ...style('TableHead', 'Table Head'), basedOn: 'TableText', run: { bold: true }, paragraph: { keepNext: true } },
    { ...style('Header', 'header'), ...small },
    { ...style('Footer', 'footer'), ...small },
  ],
});

/** The levels of a list with bullets, or with numbers from `start`. */
export function listLevels(start?: number): ILevelsOptions[] {
  return Array.from({ length: MAX_LEVEL + 1 }, (_, level) => ({
    level,
    start,
    format: start === undefined ? 'bullet' : 'decimal',
    text: start === undefined ? '•–'.charAt(level % 2) : `%${level + 1}.`,
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT } } },
  }));
}
