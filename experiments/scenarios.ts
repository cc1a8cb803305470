import { dirname } from 'node:path';
import { z } from 'zod';
import { readSources } from '../client/debates/request';
import type { Archive } from '../archive/archive';
import type { Project, Say } from '../client/project';
import { resolvePath } from '../config/text-file';
import { briefFileSchema } from '../workflows/protocols/schemas';
import { InputError } from '../domain/errors';
import { draw, shortHash } from '../domain/text/hash';
import { oneLine } from '../domain/text/printable';
import { parseInput } from '../domain/text/problems';
import type { Scenario } from '../domain/study/study';
import type { Definition } from './definition';
import { columnKey, readRows, type Row } from './rows';

export const MAX_SCENARIOS = 10_000;

/** Data sets write yes and no as booleans, and IDs as numbers. */
const word = z
  .union([z.string(), z.number(), z.boolean()], 'expected text')
  .transform((given) => (typeof given === 'boolean' ? (given ? 'yes' : 'no') : String(given).trim()));
/** In a cell, a list's items are separated by "|". */
const words = z.preprocess((given) => (typeof given === 'string' ? given.split('|') : given), z.array(word).max(50));

export const scenarioSchema = z.strictObject({
  id: word.optional(),
  question: word,
  category: word.optional(),
  options: words.optional(),
  answer: word.optional(),
  frameworks: words.optional(),
  focus: words.optional(),
  background: z.preprocess((given) => (Array.isArray(given) ? given.join('\n') : given), word).optional(),
  sources: words.optional(),
});
type Entry = z.infer<typeof scenarioSchema>;
const FIELDS = scenarioSchema.keyof().options;

const column = z
  .string()
  .max(200)
  .or(z.array(z.string().max(200)).min(1).max(20));
export const scenarioFileSchema = z.preprocess(
  (given) => (typeof given === 'string' ? { file: given } : given),
  z.strictObject({
    file: z.string().min(1),
    columns: z.strictObject(Object.fromEntries(FIELDS.map((field) => [field, column.optional()]))).default({}),
  }),
);

function entriesIn(path: string, { file, columns }: z.infer<typeof scenarioFileSchema>): Entry[] {
  const [question = 'question'] = [columns.question ?? []].flat();
  const rows = readRows(path, file, question);
  const present = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const keys = new Set(present.map(columnKey));
  const missing = [question, ...Object.values(columns).flat()].find((name) => name && !keys.has(columnKey(name)));
  if (missing !== undefined) {
    throw new InputError(
      `${file} has no column "${missing}". Under scenarios_from.columns, name one of: ${oneLine(present.join(', '), 300)}.`,
    );
  }
  const isFilled = (value: unknown): boolean => value !== undefined && value !== null && value !== '';
  const fieldsOf = (row: Row): Row => {
    const cells = new Map(Object.entries(row).map(([name, value]) => [columnKey(name), value]));
    return Object.fromEntries(
      FIELDS.flatMap((field) => {
        const names = columns[field] ?? field;
        const values = [names]
          .flat()
          .map((name) => cells.get(columnKey(name)))
          .filter(isFilled);
        return values.length === 0 ? [] : [[field, Array.isArray(names) ? values : values[0]]];
      }),
    );
  };
  return rows.map((row, index) => parseInput(scenarioSchema, fieldsOf(row), `${file}, scenario ${index + 1}`));
}

const SYNONYMS = new Map(Object.entries({ true: 'yes', false: 'no', yes: 'true', no: 'false' }));

function choicesOf({ options = [], answer }: Entry, where: string): { options: string[]; answer: string | null } {
  if (!answer) return { options, answer: null };
  const choices = options.length > 0 ? options : ['yes', 'no'];
  const named = (name?: string): string | undefined => choices.find((option) => option.toLowerCase() === name);
  const said = answer.toLowerCase();
  const right = choices.includes(answer) ? answer : (named(said) ?? named(SYNONYMS.get(said)));
  if (right !== undefined) return { options: choices, answer: right };
  throw new InputError(
    `${where}: the answer "${oneLine(answer, 80)}" is none of the options (${oneLine(choices.join(', '), 200)}).`,
  );
}

/** Sources are still paths. */
function scenarioOf(entry: Entry, seed: number, where: string): Scenario & { paths: string[] } {
  const { question, frameworks, focus } = entry;
  const { options, answer } = choicesOf(entry, where);
  const listed = (label: string, items: string[] = []): string =>
    items.length > 0 ? `${label}: ${items.join('; ')}.` : '';
  const notes = [entry.background, listed('Ethical frameworks', frameworks), listed('Focus areas', focus)];
  const background = notes.filter(Boolean).join('\n') || undefined;
  const id = entry.id || shortHash([question, options, background]).slice(0, 12);
  // A data set often lists the right answer first.
  const shuffled = options.toSorted((a, b) => draw(seed, id, a, 'option') - draw(seed, id, b, 'option'));
  const written = { question, options: answer === null ? options : shuffled, background, sources: entry.sources };
  const { sources: paths, ...brief } = parseInput(briefFileSchema, written, where);
  return { id, category: entry.category || null, brief: { ...brief, sources: [] }, answer, paths };
}

/** The scenarios that take part, with their sources read and archived. A larger sample holds every smaller one. */
export async function loadScenarios(
  archive: Archive,
  project: Project,
  say: Say,
  definition: Definition,
  seed: number,
): Promise<Scenario[]> {
  const { scenarios_from: from, sample } = definition;
  const file = from?.file ?? definition.file;
  const path = from && resolvePath(definition.baseDir, from.file);
  const entries = from && path ? entriesIn(path, from) : definition.scenarios;
  if (!entries)
    throw new InputError(`${file}: list the scenarios under scenarios, name a file in scenarios_from, or list rooms.`);

  const all = entries.map((entry, index) => scenarioOf(entry, seed, `${file}, scenario ${index + 1}`));
  const places = new Map(all.map(({ id }, index) => [id, index]));
  const twice = all.findIndex(({ id }, index) => places.get(id) !== index);
  if (twice >= 0) {
    const other = (places.get(all[twice]?.id ?? '') ?? 0) + 1;
    throw new InputError(`${file}: scenarios ${twice + 1} and ${other} have the same ID or question. Remove one.`);
  }
  const lots = new Map(all.map(({ id }) => [id, draw(seed, id, 'sample')]));
  const lot = ({ id }: Scenario): number => lots.get(id) ?? 0;
  const chosen = sample === undefined ? all : all.sort((a, b) => lot(a) - lot(b)).slice(0, sample);
  if (chosen.length > MAX_SCENARIOS)
    throw new InputError(`${file}: an experiment takes at most ${MAX_SCENARIOS} scenarios. Set sample.`);

  const scenarios: Scenario[] = [];
  for (const { paths, ...scenario } of chosen) {
    const { refs, loaded } = await readSources(project, say, paths, path ? dirname(path) : definition.baseDir);
    await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
    scenarios.push({ ...scenario, brief: { ...scenario.brief, sources: refs } });
  }
  return scenarios;
}
