import type { Colour, Paint, TextObject } from './drawing';
import { holdsCentre } from './pdfium';
import { type Page, Rendering } from './render';
import type { Word } from './words';

/** In points. */
const MIN_SIZE = 2;
/** Of 255, in the channel that differs most. */
const MIN_CONTRAST = 24;
const PAPER: Colour = [255, 255, 255, 255];
const ROUGH = { dpi: 100, maxPixels: 2e6 };
const MAX_RENDERINGS = 6;
/** With more, as on a map, one rendering is quicker than holding each word against each of them. */
const MAX_PAINTS = 2000;
/** What PDFium can draw in a font that the file does not carry. */
const LATIN = /^[ -\u017f\u2010-\u20ac]*$/;

/**
 * The words that a person cannot see, for whatever reason: tiny, off the page, invisible, the colour of their ground,
 * covered, clipped, or in a layer that is off. Where there is doubt, the page is drawn with and without them.
 */
export function unseenWords(page: Page, words: Word[]): { unseen: Set<Word>; withoutText: () => Rendering } {
  const unseen = new Set<Word>();
  // Words that may lie on one another are drawn apart, or one's ink would be taken for the other's.
  const doubtful = new Map<string, Word[]>();
  for (const word of words) {
    const text = page.drawing.texts.get(word.handle);
    if (word.size < MIN_SIZE || !holdsCentre(page.box, word.box) || text?.colours.length === 0) unseen.add(word);
    else {
      let doubt = text && doubtOver(word, text, page.drawing.paints);
      if (doubt && !doubtful.has(doubt) && doubtful.size >= MAX_RENDERINGS) doubt = 'other';
      if (doubt && !doubtful.get(doubt)?.push(word)) doubtful.set(doubt, [word]);
    }
  }

  let bare: Rendering | undefined;
  const withoutText = (): Rendering => (bare ??= new Rendering(page, new Set(), ROUGH));
  for (const group of doubtful.values()) {
    const [ground, drawn] = [withoutText(), new Rendering(page, new Set(group.map(({ handle }) => handle)), ROUGH)];
    for (const word of group) {
      const colours = page.drawing.texts.get(word.handle)?.colours ?? [];
      const canBeDrawn = LATIN.test(word.text) || isEmbedded(page, word);
      const shows = (offset: number): boolean => {
        const behind = ground.colour(offset);
        if (canBeDrawn && contrast(drawn.colour(offset), behind) < MIN_CONTRAST / 2) return false;
        return colours.some((colour) => contrast(colour, behind) >= MIN_CONTRAST);
      };
      if (!ground.some(word.box, shows)) unseen.add(word);
    }
  }
  return { unseen, withoutText };
}

function doubtOver({ box }: Word, { order, colours, clip, layer }: TextObject, paints: Paint[]): string | undefined {
  if (paints.length > MAX_PAINTS) return 'other';
  const topmost = paints.findLast((paint) => holdsCentre(paint.box, box));
  if (topmost && topmost.order > order) return 'covered';
  if (clip && !holdsCentre(clip, box)) return 'clipped';
  const ground = topmost ? topmost.colour : PAPER;
  const standsOut = (colour: Colour): boolean => !!ground && (contrast(colour, ground) * colour[3]) / 255 > 100;
  if (!colours.some(standsOut)) return colours.every((colour) => colour[3] < 255) ? 'translucent' : 'other';
  return layer;
}

function isEmbedded({ pdf: { call } }: Page, { handle }: Word): boolean {
  return call.FPDFFont_GetIsEmbedded(call.FPDFTextObj_GetFont(handle)) === 1;
}

function contrast(a: Colour, b: Colour): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}
