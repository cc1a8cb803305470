import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { z } from 'zod';
import { readTextFile, statOf } from '../config/text-file';
import { parseDocument } from '../config/yaml/parse';
import { packagePath } from '../disk/package';
import { protocolSchema } from '../workflows/protocols/schemas';
import { InputError } from '../domain/errors';
import { parseInput } from '../domain/text/problems';
import { modelIdSchema, type Settings } from '../domain/config/settings';
import { settingsSchema } from '../workflows/protocols/schemas';
import { MAX_SCENARIOS, scenarioFileSchema, scenarioSchema } from './scenarios';

const PRESETS = packagePath('examples/experiments');
const MAX_ARMS = 50;
const MAX_ROOMS = 100;
const ROOMS_PRESET = 'data-rooms';

/** Short enough for two of them and a hash to make a debate's ID. */
export const nameSchema = z.string().regex(/^[a-z\d][\w-]{0,47}$/i, 'expected up to 48 letters, digits, "_" or "-"');

const { seats, defaults } = settingsSchema.shape;
/** The config's keys that an arm may replace whole. Seats and defaults are merged instead. */
const sections = settingsSchema.omit({ seats: true, defaults: true, models: true, prompts: true });
export const SECTIONS = sections.keyof().options;
const optionalSections = Object.fromEntries(
  SECTIONS.map((name) => [name, sections.shape[name].unwrap().optional()]),
) as unknown as {
  [Name in (typeof SECTIONS)[number]]: z.ZodOptional<z.ZodType<Settings[Name]>>;
};
const options = defaults.unwrap().optional();
const models = z.preprocess(
  (given) => (typeof given === 'string' ? [given] : given),
  z.array(modelIdSchema).min(1).max(10),
);

const armSchema = z.strictObject({
  protocol: protocolSchema.optional(),
  baseline: z.enum(['single', 'vote', 'first_round', 'solo']).optional(),
  of: nameSchema.optional(),
  control: z.boolean().optional(),
  model: models.optional(),
  max_rounds: z.int().min(1).max(10).optional(),
  seats: seats.unwrap().optional(),
  defaults: options,
  ...optionalSections,
});
export type ArmEntry = z.infer<typeof armSchema>;

const evaluatorSchema = z.preprocess(
  (given) => (typeof given === 'string' || Array.isArray(given) ? { model: given } : given),
  z.strictObject({ model: models, reads: z.enum(['result', 'transcript']).optional(), defaults: options }),
);
export type EvaluatorEntry = z.infer<typeof evaluatorSchema>;

/** Every key may come from a preset, so none is required or has a default here. */
const fileSchema = z
  .strictObject({
    preset: z.string().max(100),
    name: nameSchema,
    scenarios: z.array(scenarioSchema).min(1).max(MAX_SCENARIOS),
    scenarios_from: scenarioFileSchema,
    rooms: z.array(z.string().min(1)).min(1).max(MAX_ROOMS),
    sample: z.int().min(1),
    seed: z.int(),
    repeats: z.int().min(1).max(100),
    concurrency: z.int().min(1).max(64),
    defaults: defaults.unwrap(),
    arms: z
      .record(nameSchema, armSchema)
      .refine((arms) => Object.keys(arms).length <= MAX_ARMS, `an experiment has at most ${MAX_ARMS} arms`),
    evaluator: evaluatorSchema,
  })
  .partial();

export type Definition = z.infer<typeof fileSchema> & {
  name: string;
  /** As the user named it, for messages. */
  file: string;
  /** What the scenarios' paths start from. */
  baseDir: string;
};

function presetPath(name: string): string | undefined {
  return readdirSync(PRESETS).includes(`${name}.yaml`) ? join(PRESETS, `${name}.yaml`) : undefined;
}

export function nameFromFile(file: string): string {
  const name = basename(file, extname(file)).replace(/[^\w-]+/g, '-');
  return parseInput(
    nameSchema,
    name.replace(/^[_-]+/, '').slice(0, 48),
    `${file} makes no name. Give the experiment one`,
  );
}

/** Reads an experiment's file, a room's folder, or the preset of that name. A key in a file replaces its preset's. */
export function readDefinition(file: string, cwd: string): Definition {
  const path = (!existsSync(resolve(cwd, file)) && presetPath(file)) || resolve(cwd, file);
  const own: z.infer<typeof fileSchema> = statOf(path)?.isDirectory()
    ? { preset: ROOMS_PRESET, name: nameFromFile(path), rooms: [basename(path)] }
    : parseDocument(readTextFile(path, file), fileSchema, file);
  const [first, second] = (['scenarios', 'scenarios_from', 'rooms'] as const).filter((key) => own[key]);
  if (second) throw new InputError(`${file}: give ${first} or ${second}, not both.`);
  const definition = { ...own, name: own.name ?? nameFromFile(file), file, baseDir: dirname(path) };
  if (own.preset === undefined) return definition;

  const preset = presetPath(own.preset);
  if (!preset) {
    const known = readdirSync(PRESETS).filter((name) => name.endsWith('.yaml'));
    throw new InputError(
      `${file}: there is no preset "${own.preset}". Choose from: ${known.map(nameFromFile).join(', ')}.`,
    );
  }
  const { scenarios, scenarios_from: from, rooms, ...base } = readDefinition(preset, cwd);
  const theirs = {
    scenarios,
    scenarios_from: from && { ...from, file: join(PRESETS, from.file) },
    rooms: rooms?.map((room) => join(PRESETS, room)),
  };
  const evaluator = own.evaluator ? { ...base.evaluator, ...own.evaluator } : base.evaluator;
  return { ...base, ...(first ? {} : theirs), ...definition, evaluator };
}
