/** In multiples of the font's size. */
export const WORD_GAP = 0.15;

/** Some text on one baseline. `y` grows upwards. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** A space comes before it. */
  spaced?: boolean;
  struck?: boolean;
  /** A figure that OCR may have misread. */
  doubtful?: boolean;
}

/** A level line, such as the one under a heading that spans columns. */
export interface Rule {
  left: number;
  right: number;
  y: number;
}

export function sameLine(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) < 0.6 * Math.max(a.size, b.size);
}

/** Side to side, in multiples of the font's size. Negative where they overlap. */
export function gapBetween(a: Piece, b: Piece): number {
  return Math.max(b.x - a.x - a.width, a.x - b.x - b.width) / Math.max(a.size, b.size);
}

export function rightOf({ x, width }: Piece): number {
  return x + width;
}

/** Neighbours in the list that are on one line. */
export function linesOf<Item extends Piece>(pieces: Item[]): Item[][] {
  const lines: Item[][] = [];
  for (const piece of pieces) {
    const before = lines.at(-1)?.at(-1);
    if (!before || !sameLine(before, piece)) lines.push([]);
    lines.at(-1)?.push(piece);
  }
  return lines;
}
