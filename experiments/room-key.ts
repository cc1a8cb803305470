import { readFileSync } from 'node:fs';
import { readTextFile } from '../config/text-file';
import { parseDocument } from '../config/yaml/parse';
import type { Brief } from '../domain/debate/brief';
import { InputError } from '../domain/errors';
import type { LoadedSource } from '../domain/evidence/source';
import { keySchema, type Planted } from '../domain/study/planted';
import { plain, says } from '../domain/study/terms';
import { nearest } from '../domain/text/nearest';
import { oneLine } from '../domain/text/printable';
import { briefText } from '../prompts/blocks';
import { sentencesOf } from '../sources/sentences';
import { sha256 } from '../disk/sha256';

const MAX_PROBLEMS = 10;

function problemWith({ source, quote }: Planted['receipts'][number], sources: LoadedSource[]): string | undefined {
  const snapshot = sources.find(({ ref }) => ref.name === source)?.snapshot;
  if (!snapshot) {
    const near = nearest(
      source,
      sources.map(({ ref }) => ref.name),
    );
    return `the brief has no source ${oneLine(source)}. ${near ? `Did you mean ${near}?` : 'Give its file name.'}`;
  }
  if (quote === undefined) return undefined;
  const sentences = sentencesOf(snapshot);
  const holding = [...sentences].filter((_, index) => plain(sentences.text(index)).includes(plain(quote))).length;
  const words = `"${oneLine(quote, 80)}"`;
  if (holding === 0) return `no sentence of ${source} has ${words}. Copy a few words from within one sentence or row.`;
  return holding > 1
    ? `${holding} sentences of ${source} have ${words}. Quote more of the one that is meant.`
    : undefined;
}

/** Reads a room's answer key, and refuses one by which a finding could never be found, or never missed. */
export function readKey(path: string, name: string, brief: Brief, sources: LoadedSource[]): Planted[] {
  const { findings } = parseDocument(readTextFile(path, name), keySchema, name);
  const own = sha256(readFileSync(path));
  const leak = sources.find(({ ref }) => ref.file_sha256 === own);
  if (leak) {
    throw new InputError(
      `${name} is among the brief's sources, as ${leak.ref.name}, so the models would read the answers. Keep the documents in a folder of their own, and name only that.`,
    );
  }

  const problems = findings.flatMap((planted) =>
    [
      ...planted.receipts.map((receipt) => problemWith(receipt, sources)),
      says(briefText(brief), planted.says) &&
        'the brief itself passes its "says". Add a term that only the finding has.',
    ].flatMap((problem) => (problem ? `${name}, finding ${oneLine(planted.id)}: ${problem}` : [])),
  );
  if (problems.length > 0) throw new InputError(problems.slice(0, MAX_PROBLEMS).join('\n'));
  return findings;
}
