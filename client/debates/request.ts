import { z } from 'zod';
import { type Brief, type Protocol } from '../../domain/debate/brief';
import { briefFileSchema, protocolSchema } from '../../workflows/protocols/schemas';
import { InputError } from '../../domain/errors';
import { parseInput } from '../../domain/text/problems';
import { debateIdSchema } from '../../domain/debate/record';
import { AUTO, depthSchema, modelIdSchema, type Depth } from '../../domain/config/settings';
import {
  MAX_SKIPPED,
  MAX_SOURCES,
  type SkippedFile,
  sourceNameSchema,
  sourceRefSchema,
  type LoadedSource,
  type SourceRef,
} from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import { refuseSecrets } from './secrets';
import type { Project, Say } from '../project';

/** A path, folder, glob or URL; text; a file's bytes; or a source that the archive already holds. */
export type SourceSpec = string | { name: string; text: string } | { name: string; bytes: Uint8Array } | SourceRef;

export type BriefRequest = Omit<z.input<typeof briefFileSchema>, 'sources'> & { sources?: SourceSpec[] };

/** Changes to the config's seating and settings, for one debate. */
export interface SeatingOptions {
  /** `PROVIDER/MODEL`s to spread over the seats. */
  models?: string[];
  /** Set up and seat a model on this machine. */
  local?: boolean;
  review?: 'wait' | 'flag';
}

export interface DebateRequest extends SeatingOptions {
  brief: BriefRequest;
  protocol?: Protocol;
  /** How much a `decision` debate does. Default: the config's, or else `standard`. */
  depth?: Depth;
  /** Starting the same brief under the same ID again attaches to the first debate. */
  id?: string;
  /** What relative source paths start from. By default the working folder. */
  baseDir?: string;
  startedBy?: string;
}

const optionsSchema = z.object({
  protocol: protocolSchema.optional(),
  depth: depthSchema.optional(),
  id: debateIdSchema.optional(),
  models: z.array(z.literal(AUTO).or(modelIdSchema)).max(10).optional(),
  review: z.enum(['wait', 'flag']).optional(),
  startedBy: z.string().max(200).optional(),
});

const sourceSpecSchema = z.union(
  [
    z.string().min(1),
    sourceRefSchema,
    z.strictObject({ name: sourceNameSchema, text: z.string() }),
    z.strictObject({ name: sourceNameSchema, bytes: z.custom<Uint8Array>((bytes) => ArrayBuffer.isView(bytes)) }),
  ],
  'expected a path, a URL, { name, text } or { name, bytes }',
);
const briefRequestSchema = briefFileSchema.extend({ sources: z.array(sourceSpecSchema).max(MAX_SOURCES).default([]) });

export function checkOptions(options: SeatingOptions & Partial<DebateRequest>): void {
  parseInput(optionsSchema, options, 'bad option');
}

/** Checks the request and reads its sources. Nothing is stored or started yet. */
export async function readRequest(
  project: Project,
  say: Say,
  request: DebateRequest,
): Promise<{ brief: Brief; protocol?: Protocol; loaded: LoadedSource[]; skipped: SkippedFile[] }> {
  checkOptions(request);
  const { protocol, sources: specs, ...brief } = parseInput(briefRequestSchema, request.brief, 'bad brief');
  const { refs, loaded, skipped } = await readSources(project, say, specs, request.baseDir);
  return {
    brief: { ...brief, sources: refs },
    protocol: request.protocol ?? protocol ?? project.config.protocol,
    loaded,
    skipped: truncateSkipped(skipped),
  };
}

/** Within the limits of a workflow's input, and with a count of any that are not named. */
export function truncateSkipped(skipped: SkippedFile[]): SkippedFile[] {
  const named = skipped.length > MAX_SKIPPED ? skipped.slice(0, MAX_SKIPPED - 1) : skipped;
  const rest =
    named === skipped
      ? []
      : [{ name: `${skipped.length - named.length} more files`, reason: 'They were skipped too.' }];
  return [...named, ...rest].map(({ name, reason }) => ({ name: oneLine(name, 250), reason: oneLine(reason, 450) }));
}

/** Needs no archive and no Temporal. */
export async function readSources(
  project: Project,
  say: Say,
  specs: SourceSpec[],
  baseDir = project.cwd,
): Promise<{ refs: SourceRef[]; loaded: LoadedSource[]; skipped: SkippedFile[] }> {
  if (specs.length === 0) return { refs: [], loaded: [], skipped: [] };
  const skipped: SkippedFile[] = [];
  const listeners = { onWarning: say, onSkipped: (file: SkippedFile) => void skipped.push(file) };
  const { loadSources, readUploads } = await import('../../sources/loading/load');
  const { sourceFromText } = await import('../../sources/snapshot');
  const objects = specs.filter((spec) => typeof spec !== 'string');
  const texts = objects.filter((spec) => 'text' in spec);
  const blank = texts.find(({ text }) => !text.trim());
  if (blank) throw new InputError(`The source ${blank.name} is empty.`);

  const { allowed } = project.config.settings.grounding;
  const loaded = [
    ...(await loadSources(
      specs.filter((spec) => typeof spec === 'string'),
      { baseDir, allowed, ...listeners },
    )),
    ...(await readUploads(
      objects.filter((spec) => 'bytes' in spec),
      listeners,
    )),
    ...texts.map(({ name, text }) => sourceFromText(name, text)),
  ];
  refuseSecrets(project.config, project.env, loaded);
  // A source given afresh takes the place of an archived one of the same name, as in a fork with a newer report.
  const kept = objects
    .filter((spec) => 'hash' in spec)
    .filter(({ name }) => !loaded.some(({ ref }) => ref.name === name));
  return { refs: [...kept, ...loaded.map(({ ref }) => ref)], loaded, skipped };
}
