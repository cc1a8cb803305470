/** Some text on one baseline. `y` grows upwards. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

export function sameLine(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) < 0.6 * Math.max(a.size, b.size);
}

/** Side to side, in multiples of the font's size. Negative where they overlap. */
export function gapBetween(a: Piece, b: Piece): number {
  return Math.max(b.x - a.x - a.width, a.x - b.x - b.width) / Math.max(a.size, b.size);
}
