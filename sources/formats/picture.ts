import sharp from 'sharp';
import { InputError, messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { MAX_PAGES, tooLong } from '../limits';
import type { Picture } from '../ocr/picture';
import type { ReadDocument } from '../read';
import { PagedWriter } from './paged';

const MAX_PIXELS = 120e6;
/** OCR reads best at about the size of a page scanned at 300 dpi, so a screenshot is enlarged and a photo reduced. */
const [SMALL, LARGE] = [4e6, 16e6];
const MAX_ENLARGEMENT = 3;

/** A scan, photo or screenshot, by OCR. A TIFF may have many pages. */
export async function readPicture(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const refuse = (error: unknown): never => {
    if (/pixel limit/.test(messageOf(error))) {
      throw new InputError(`${name} is over the limit of ${MAX_PIXELS / 1e6} million pixels: save it smaller.`);
    }
    const cause = oneLine(messageOf(error), 120);
    throw new InputError(`${name} is damaged, or not a picture (${cause}): save it again as PNG or JPEG.`);
  };
  const { format, pages = 1 } = await sharp(bytes, { limitInputPixels: MAX_PIXELS }).metadata().catch(refuse);
  if (pages > MAX_PAGES) throw tooLong(name);
  const writer = new PagedWriter(name);
  for (let page = 0; page < (format === 'tiff' ? pages : 1); page++) {
    writer.nextPage();
    await writer.recognize(await pictureOf(bytes, page).catch(refuse), 'scan');
  }
  return writer.result();
}

async function pictureOf(bytes: Uint8Array, page: number): Promise<Picture> {
  const image = sharp(bytes, { page, autoOrient: true, failOn: 'error', limitInputPixels: MAX_PIXELS });
  const { width, height } = (await image.metadata()).autoOrient;
  const wanted = Math.min(LARGE, Math.max(SMALL, width * height));
  const scale = Math.min(MAX_ENLARGEMENT, Math.sqrt(wanted / (width * height)));
  const { data, info } = await image
    .flatten({ background: 'white' })
    .resize(Math.ceil(width * scale))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, grey: data };
}
