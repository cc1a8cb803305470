import { resolve } from 'node:path';
import type { BriefRequest, DebateRequest, SeatingOptions } from '../client/debates/request';
import { currentUser } from '../client/user';
import { readBriefFile } from '../config/brief-file';
import type { Depth } from '../domain/config/settings';
import { withConstraints, type Protocol } from '../domain/debate/brief';
import { InputError } from '../domain/errors';
import { say } from './output';

export interface CommonFlags {
  config?: string;
  json?: boolean;
}

export interface PrintFlags extends CommonFlags {
  output?: string;
  verbose?: boolean;
}

export interface SeatingFlags extends PrintFlags {
  model?: string[];
  local?: boolean;
  review?: 'wait' | 'flag';
  detach?: boolean;
}

export interface BriefFlags extends SeatingFlags {
  file?: string;
  protocol?: Protocol;
  depth?: Depth;
  option?: string[];
  constraint?: string[];
  source?: string[];
  client?: string;
  id?: string;
  startedBy?: string;
}

export function seatingOf({ model, local, review }: SeatingFlags): SeatingOptions {
  return { models: model, local, review };
}

/** The brief file's fields with the flags over them. Only what was given is set. */
export async function briefOf(
  flags: BriefFlags,
): Promise<{ fields: Partial<BriefRequest>; request: Omit<DebateRequest, 'brief'> }> {
  const cwd = process.cwd();
  const { brief, baseDir, warning } =
    flags.file === undefined
      ? { brief: undefined, baseDir: cwd, warning: undefined }
      : await readBriefFile(flags.file, cwd);
  if (warning) say(warning);
  const added = (flags.source ?? []).map((source) =>
    source.includes('://') || baseDir === cwd ? source : resolve(source),
  );
  const given = {
    ...brief,
    options: flags.option ?? brief?.options,
    constraints: constraintsFrom(brief?.constraints, flags.constraint),
    sources: [...(brief?.sources ?? []), ...added],
    client: flags.client ?? brief?.client,
  };
  const isSet = (value: unknown): boolean => value !== undefined && !(Array.isArray(value) && value.length === 0);
  const { protocol, depth, id, startedBy = currentUser() } = flags;
  return {
    fields: Object.fromEntries(Object.entries(given).filter(([, value]) => isSet(value))),
    request: { ...seatingOf(flags), protocol, depth, id, baseDir, startedBy },
  };
}

function constraintsFrom(
  written: string[] | Record<string, string> = [],
  flags: string[] = [],
): BriefRequest['constraints'] {
  const pairs = flags.map((flag) => {
    const [, name, value] = /^([^=:]+)[=:](.+)$/s.exec(flag) ?? [];
    if (!name || !value) throw new InputError(`--constraint ${flag}: give NAME=VALUE, such as 'budget=$8M'.`);
    return [name.trim(), value.trim()] as const;
  });
  return pairs.length === 0 ? written : withConstraints(written, Object.fromEntries(pairs));
}
