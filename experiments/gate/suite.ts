import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readRequest, type BriefRequest } from '../../client/debates/request';
import type { Archive } from '../../archive/archive';
import type { Project, Say } from '../../client/project';
import { readTextFile, statOf } from '../../config/text-file';
import { parseDocument } from '../../config/yaml/parse';
import { packagePath } from '../../disk/package';
import { DEFAULT_PROTOCOL, stancesOf, type Brief, type Protocol } from '../../domain/debate/brief';
import { choicesOf } from '../../domain/debate/conclusion';
import { briefFileSchema } from '../../workflows/protocols/schemas';
import { InputError } from '../../domain/errors';
import { stableHash } from '../../domain/text/hash';
import { nearMissesSchema, type NearMiss } from '../../workflows/protocols/decision/near-miss';
import { inlineSourceSchema, MAX_SOURCES } from '../../domain/evidence/source';

/** A brief whose sources are in the archive. */
export interface Scenario {
  /** `starter/FILE`, `own/FILE` or `archive/ID`. */
  name: string;
  brief: Brief;
  protocol: Protocol;
  parent?: string;
}

export interface Golden extends Scenario {
  rightOption?: string;
  /** A golden is compared only with a baseline of the very same brief and sources. */
  hash: string;
}

export interface NearMissSet extends Scenario {
  cases: NearMiss[];
}

export interface Folders {
  dir: string;
  starter: boolean;
}

const MAX_FILES = 200;
const KINDS: NearMiss['kind'][] = ['citation', 'argument', 'consensus'];

const scenarioSchema = briefFileSchema.omit({ recall: true }).extend({
  sources: z
    .array(z.union([z.string().min(1), inlineSourceSchema], 'expected a path, or { name, text }'))
    .max(MAX_SOURCES)
    .default([]),
});
const goldenSchema = scenarioSchema.extend({ right_option: z.coerce.string().optional() });
const nearMissFileSchema = scenarioSchema.omit({ protocol: true }).extend({ cases: nearMissesSchema });

function filesOf({ dir, starter }: Folders, folder: string): { name: string; path: string }[] {
  const shipped = packagePath('examples/gate');
  return Object.entries({ ...(starter && { starter: shipped }), own: dir }).flatMap(([origin, root]) => {
    const path = join(root, folder);
    const files = statOf(path)?.isDirectory() ? readdirSync(path).filter((file) => /\.(ya?ml|json)$/i.test(file)) : [];
    if (files.length > MAX_FILES) throw new InputError(`${path} has over ${MAX_FILES} files: keep the telling ones.`);
    return files.sort().map((file) => ({ name: `${origin}/${file}`, path: join(path, file) }));
  });
}

async function store(
  archive: Archive,
  project: Project,
  say: Say,
  path: string,
  written: BriefRequest,
): Promise<Brief> {
  const { brief, loaded } = await readRequest(project, say, { brief: written, baseDir: dirname(path) }).catch(
    (error) => {
      throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
    },
  );
  await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  return brief;
}

function requireStance(path: string, field: string, stance: string | undefined, brief: Brief): void {
  if (stance === undefined || stancesOf(brief).includes(stance)) return;
  throw new InputError(`${path}: ${field} "${stance}" must be one of: ${stancesOf(brief).join('; ')}.`);
}

function goldenOf(scenario: Scenario, rightOption: string | undefined): Golden {
  const { brief, protocol } = scenario;
  const sources = brief.sources.map(({ name, hash }) => [name, hash]);
  return { ...scenario, rightOption, hash: stableHash([{ ...brief, sources }, protocol, rightOption]) };
}

async function archivedGoldens(archive: Archive): Promise<Golden[]> {
  const goldens: Golden[] = [];
  for (const { id } of await archive.list({ golden: true, limit: MAX_FILES })) {
    const record = await archive.record(id);
    if (!record) continue;
    // Recalling again would show the panel this very debate's outcome. The worker adds the client's context afresh.
    const { recall, sources, ...rest } = record.brief;
    // The framer would word its options afresh, and none would then match the right one.
    const options = record.options.length > 0 ? choicesOf(record) : [];
    const brief = { ...rest, options, sources: sources.filter(({ origin }) => origin !== 'context') };
    const { outcome, memo, protocol } = record;
    const right = outcome?.right_option ?? (outcome?.result === 'good' ? memo?.recommendation : undefined);
    goldens.push(goldenOf({ name: `archive/${id}`, brief, protocol, parent: id }, right));
  }
  return goldens;
}

export async function loadGoldens(archive: Archive, project: Project, say: Say, folders: Folders): Promise<Golden[]> {
  const goldens: Golden[] = [];
  for (const { name, path } of filesOf(folders, 'goldens')) {
    const {
      right_option,
      protocol = DEFAULT_PROTOCOL,
      ...rest
    } = parseDocument(readTextFile(path, path), goldenSchema, path);
    const brief = await store(archive, project, say, path, rest);
    requireStance(path, 'right_option', right_option, brief);
    goldens.push(goldenOf({ name, brief, protocol }, right_option));
  }
  goldens.push(...(await archivedGoldens(archive)));
  if (goldens.some(({ protocol }) => protocol === 'decision')) return goldens;
  throw new InputError(
    `The gate needs a golden of the decision protocol, which alone has scores. Put a brief in ${join(folders.dir, 'goldens')}, or leave out --no-starter.`,
  );
}

export async function loadNearMisses(
  archive: Archive,
  project: Project,
  say: Say,
  folders: Folders,
): Promise<NearMissSet[]> {
  const sets: NearMissSet[] = [];
  for (const { name, path } of filesOf(folders, 'near-misses')) {
    const { cases, ...rest } = parseDocument(readTextFile(path, path), nearMissFileSchema, path);
    const brief = await store(archive, project, say, path, rest);
    if (brief.sources.length === 0 && cases.some(({ kind }) => kind === 'citation')) {
      throw new InputError(`${path}: a citation can only be checked against sources. Add some.`);
    }
    const views = cases.flatMap((one) =>
      one.kind === 'consensus' ? one.positions : one.kind === 'argument' ? one : [],
    );
    for (const { stance } of views) requireStance(path, 'the stance', stance, brief);
    sets.push({ name, brief, protocol: 'decision', cases });
  }

  // Without a flawed case a check could accept everything, and without a sound one it could reject everything.
  const all = sets.flatMap(({ cases }) => cases);
  const lacking = KINDS.flatMap((kind) =>
    [false, true]
      .filter((sound) => !all.some((one) => one.kind === kind && one.sound === sound))
      .map((sound) => `a ${sound ? 'sound' : 'flawed'} ${kind}`),
  );
  if (lacking.length === 0) return sets;
  throw new InputError(
    `The near-misses lack ${lacking.join(', ')}. Add them in ${join(folders.dir, 'near-misses')}, or leave out --no-starter.`,
  );
}
