import { type Look, WHITE } from '../line';
import { child, findAll, valueAt, type XmlNode } from '../markup';
import { BUILT_IN_FORMATS, isAmount } from './cell-format';
import { isOn } from './docx-styles';

export interface CellStyle {
  pattern?: string;
  isAmount: boolean;
  look: Look;
}

/** The look of a cell's font, or of one run in a cell. */
export function fontLook(font: XmlNode | undefined): Look {
  const position = valueAt(font, 'vertAlign');
  return {
    struck: isOn(child(font, 'strike')),
    position: position === 'superscript' ? 'raised' : position === 'subscript' ? 'lowered' : undefined,
    points: Number(valueAt(font, 'sz')) || undefined,
    font: valueAt(font, 'name') ?? valueAt(font, 'rFont'),
    color: colorOf(child(font, 'color')),
  };
}

/** Of a theme's colours, only the first is known without it: the page's white. */
function colorOf(color: XmlNode | undefined): string | undefined {
  const { rgb, theme, indexed, tint } = color?.attributes ?? {};
  if (Number(tint)) return undefined;
  return theme === '0' || indexed === '1' || indexed === '9' ? WHITE : rgb?.slice(-6);
}

/** By a cell's style number. */
export function cellStyles(root: XmlNode | undefined): CellStyle[] {
  const patterns = new Map<string | undefined, string>(BUILT_IN_FORMATS);
  for (const { attributes } of findAll(child(root, 'numFmts'), 'numFmt')) {
    const { numFmtId, formatCode = '' } = attributes;
    if (formatCode.length <= 255) patterns.set(numFmtId, formatCode);
  }
  const [fonts, fills] = [findAll(child(root, 'fonts'), 'font'), findAll(child(root, 'fills'), 'fill')];
  return findAll(child(root, 'cellXfs'), 'xf').map(({ attributes: { numFmtId, fontId = 0, fillId = 0 } }) => {
    const pattern = patterns.get(numFmtId);
    const fill = fills[Number(fillId)];
    const type = child(fill, 'gradientFill')
      ? 'gradient'
      : (child(fill, 'patternFill')?.attributes.patternType ?? 'none');
    const background =
      type === 'none' ? WHITE : type === 'solid' ? colorOf(child(fill, 'patternFill', 'fgColor')) : undefined;
    const look = { ...fontLook(fonts[Number(fontId)]), background, hidden: /^;;;?$/.test(pattern ?? '') };
    return { pattern: look.hidden ? undefined : pattern, isAmount: isAmount(pattern), look };
  });
}
