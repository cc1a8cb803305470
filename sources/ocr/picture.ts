/** A byte a pixel, row by row from the top. */
export interface Picture {
  width: number;
  height: number;
  grey: Uint8Array;
}

/** As a PGM file, turned clockwise. */
export function asFile({ width, height, grey }: Picture, degrees = 0): Buffer {
  if (degrees === 0) return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), grey]);
  const turned = new Uint8Array(grey.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) turned[x * height + height - 1 - y] = grey[y * width + x] ?? 0;
  }
  return asFile({ width: height, height: width, grey: turned }, degrees - 90);
}
