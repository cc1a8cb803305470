import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors';

const INSTALLED = ['eng', 'osd'];
/** Where Tesseract.js itself gets its data. */
const DATA_URL = 'https://cdn.jsdelivr.net/npm/@tesseract.js-data/{language}/4.0.0_best_int/{language}.traineddata.gz';
const FETCH_SECONDS = 60;
const MAX_DATA_BYTES = 100e6;
/** Less text does not tell its language. */
const MIN_LETTERS = 100;

/** Those that the detector and Tesseract both know, by the same code. */
const LATIN = 'eng deu fra spa ita por nld pol ces swe hun ron tur vie ind hrv'.split(' ');
const BY_SCRIPT: Record<string, string> = {
  ...{ Han: 'chi_sim+chi_tra', Japanese: 'jpn', Hiragana: 'jpn', Katakana: 'jpn', Korean: 'kor', Hangul: 'kor' },
  ...{ Cyrillic: 'rus+ukr', Greek: 'ell', Arabic: 'ara', Hebrew: 'heb', Thai: 'tha', Devanagari: 'hin' },
};

export function chosenLanguages(env: NodeJS.ProcessEnv): string[] | undefined {
  const codes = env.MOOT_OCR_LANGUAGES?.toLowerCase().match(/[^\s,+]+/g) ?? undefined;
  const bad = codes?.find((code) => !/^[a-z]{3}(_[a-z]{3,4}){0,2}$/.test(code));
  if (bad) throw new InputError(`MOOT_OCR_LANGUAGES has "${bad}": give Tesseract's codes, such as deu,eng or chi_sim.`);
  return codes;
}

export function languagesOfScript(script: string): string[] | undefined {
  return BY_SCRIPT[script]?.split('+');
}

/** The language of text in Latin letters, if it is clearly not English. */
export async function languageOfText(text: string): Promise<string | undefined> {
  if ((text.match(/\p{L}/gu)?.length ?? 0) < MIN_LETTERS) return undefined;
  const scores = (await import('franc-min')).francAll(text, { only: LATIN });
  const english = scores.find(([code]) => code === 'eng')?.[1] ?? 1;
  return english < 0.8 ? scores[0]?.[0] : undefined;
}

/** A folder that has each language's model. One that is neither installed nor kept from an earlier run is fetched. */
export async function folderWith(languages: string[], env: NodeJS.ProcessEnv): Promise<string> {
  const [only = '', ...others] = languages;
  if (others.length === 0 && INSTALLED.includes(only)) return installedFolder(only);
  const folder = join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'moot', 'ocr');
  for (const language of languages) {
    const file = `${language}.traineddata.gz`;
    const [path, draft] = [join(folder, file), join(folder, randomUUID())];
    if (existsSync(path)) continue;
    try {
      const data = await (INSTALLED.includes(language)
        ? readFile(join(installedFolder(language), file))
        : download(language, env));
      await mkdir(folder, { recursive: true });
      await writeFile(draft, data);
      await rename(draft, path);
    } catch (error) {
      throw new InputError(
        `OCR data for ${language} could not be fetched (${messageOf(error)}): try again online, or save it as ${path}`,
      );
    }
  }
  return folder;
}

async function download(language: string, env: NodeJS.ProcessEnv): Promise<Uint8Array> {
  const url = (env.MOOT_OCR_DATA_URL || DATA_URL).replaceAll('{language}', language);
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_SECONDS * 1000) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const data = new Uint8Array(await response.arrayBuffer());
  // Throws on a proxy's page or half a download, which must not be kept.
  gunzipSync(data, { maxOutputLength: MAX_DATA_BYTES });
  return data;
}

function installedFolder(language: string): string {
  return join(dirname(require.resolve(`@tesseract.js-data/${language}/package.json`)), '4.0.0_best_int');
}
