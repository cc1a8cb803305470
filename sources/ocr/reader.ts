import type { Line, Page } from 'tesseract.js';
import { InputError } from '../../domain/errors';
import type { Piece } from '../layout/piece';
import { detect, recognize } from './engine';
import { chosenLanguages, languageOfText, languagesOfScript } from './languages';
import { asFile, type Picture } from './picture';
import { sha256 } from '../../disk/sha256';

/** Tesseract's confidences, of 100. Below the first, a page may be sideways or in another script. */
const GOOD_PAGE = 70;
const MIN_PAGE = 50;
const MIN_LINE = 45;
const SURE_FIGURE = 85;
const UNSPACED = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;

export interface Recognized {
  pieces: Piece[];
  /** Whether it has lines of writing that could not be read. */
  partial: boolean;
}

/** Reads one document's pictures, and finds out their language as it goes. */
export class OcrReader {
  /** Why some picture was read badly or not at all. */
  readonly problems = new Set<string>();
  private readonly chosen?: string[];
  private languages: string[];
  private readonly unavailable = new Set<string>();
  /** A letterhead is read once. */
  private readonly known = new Map<string, Recognized>();

  constructor(private readonly env: NodeJS.ProcessEnv = process.env) {
    this.chosen = chosenLanguages(env);
    this.languages = this.chosen ?? ['eng'];
  }

  async read(picture: Picture): Promise<Recognized> {
    const hash = sha256(picture.grey);
    const recognized = this.known.get(hash) ?? recognizedIn(await this.bestReading(picture));
    this.known.set(hash, recognized);
    return recognized;
  }

  private async bestReading(picture: Picture): Promise<Page | undefined> {
    let file = asFile(picture);
    let best = await this.attempt(file, this.languages);
    const consider = async (languages: string[], margin = 0): Promise<void> => {
      const other = await this.attempt(file, languages);
      if (other && other.confidence + margin > (best?.confidence ?? 0)) [best, this.languages] = [other, languages];
    };

    if (best && best.confidence < GOOD_PAGE && best.text.trim()) {
      const { script = '', degrees = 0 } = (await detect(file).catch((error) => this.note(error))) ?? {};
      const upright = asFile(picture, degrees);
      const turned = degrees ? await this.attempt(upright, this.languages) : undefined;
      if (turned && turned.confidence > best.confidence) [best, file] = [turned, upright];
      const others = script === 'Latin' ? ['eng'] : languagesOfScript(script);
      if (!this.chosen && others && `${others}` !== `${this.languages}` && best.confidence < GOOD_PAGE) {
        file = upright;
        await consider(others);
      }
    }
    if (!this.chosen && best && best.confidence >= MIN_PAGE && `${this.languages}` === 'eng') {
      const language = await languageOfText(best.text);
      // The right language reads accents that English leaves out with no loss of confidence.
      if (language) await consider([language], 3);
    }
    return best;
  }

  private async attempt(file: Buffer, languages: string[]): Promise<Page | undefined> {
    if (this.unavailable.has(`${languages}`)) return undefined;
    return recognize(file, languages, this.env).catch((error: unknown) => {
      if (`${languages}` !== 'eng') this.unavailable.add(`${languages}`);
      return this.note(error);
    });
  }

  private note(error: unknown): undefined {
    if (!(error instanceof InputError)) throw error;
    this.problems.add(error.message);
    return undefined;
  }
}

function recognizedIn(page: Page | undefined): Recognized {
  if (!page) return { pieces: [], partial: true };
  const lines = (page.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines));
  const isWriting = ({ text }: Line): boolean => (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= 8;
  // In a picture that reads badly as a whole, a line must be good to be more than chance.
  const least = page.confidence < MIN_PAGE ? SURE_FIGURE : MIN_LINE;
  const read = lines.filter(({ confidence }) => confidence >= least);
  const isNoise = !read.some(
    (line) => line.confidence >= GOOD_PAGE && /[\p{L}\p{N}]{3}|\p{Lo} ?\p{Lo}/u.test(line.text),
  );
  return {
    pieces: isNoise ? [] : read.flatMap(piecesOf),
    partial: lines.some((line) => line.confidence < least && isWriting(line)),
  };
}

function piecesOf({ words, baseline, rowAttributes }: Line): Piece[] {
  const size = (rowAttributes as unknown as { rowHeight: number }).rowHeight;
  const y = -(baseline.y0 + baseline.y1) / 2;
  // A table's borders are read as bars.
  return words
    .filter(({ text }) => !/^[|_]*$/.test(text))
    .map(({ text, bbox: { x0, x1 }, confidence }, at, all) => {
      const before = all[at - 1];
      const runsOn = before && UNSPACED.test(before.text.slice(-1) + text.slice(0, 1)) && x0 - before.bbox.x1 < size;
      const x = runsOn ? Math.min(x0, before.bbox.x1) : x0;
      return {
        text,
        x,
        y,
        width: x1 - x,
        size,
        spaced: !runsOn,
        doubtful: /\d/.test(text) && confidence < SURE_FIGURE,
      };
    });
}
