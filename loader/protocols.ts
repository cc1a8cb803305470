import { Console } from 'node:console';
import { unknownName } from '../config/yaml/problems';
import type { Config } from '../domain/config/config';
import type { Settings } from '../domain/config/settings';
import type { Brief } from '../domain/debate/brief';
import type { Outline } from '../domain/debate/outline';
import { InputError, messageOf } from '../domain/errors';
import type { Wording } from '../prompts/task';
import { WORDINGS } from '../workflows/protocols/catalog';
import { builtIn, PROTOCOLS } from '../workflows/protocols';
import type { ProtocolDefinition } from '../workflows/protocols/definition';
import { evaluate } from '../workflows/protocols/own/evaluate';
import { requiredSeatsOf, sectionOf } from '../workflows/protocols/seats';
import { compile } from './cache';
import type { Built } from './compiled';

export interface Found {
  definition: ProtocolDefinition;
  /** Absent for a built-in protocol. */
  built?: Built;
}

/** Whose protocols, and the state folder that caches their bundles. */
interface Owner {
  config: Config;
  home: string;
}

/** Every protocol that there is, and what is wrong with the config's other files. A broken one stops only itself. */
export async function loadProtocols({ config, home }: Owner): Promise<{ found: Found[]; problems: string[] }> {
  const found: Found[] = PROTOCOLS.map((definition) => ({ definition }));
  const problems: string[] = [];
  for (const built of await compile(config.protocols ?? [], home)) {
    try {
      if ('problem' in built) throw new InputError(built.problem);
      // A command's stdout is for its result.
      const { definition } = evaluate(built.bundle, new Console(process.stderr));
      const twin = found.find((other) => other.definition.name === definition.name)?.built;
      if (twin)
        throw new InputError(
          `${built.bundle.file}: ${twin.bundle.file} is called "${definition.name}" too. Rename one.`,
        );
      found.push({ definition, built });
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { found, problems };
}

/** Everything that `prompts_dir` can replace. */
export async function loadWordings(owner: Owner): Promise<Wording[]> {
  const { found } = await loadProtocols(owner);
  return [...new Set([...WORDINGS, ...found.flatMap(({ definition }) => definition.wordings ?? [])])];
}

export class UnknownProtocolError extends InputError {}

/** No file is read for a built-in protocol, unless the config has names that only a file can account for. */
export async function findProtocol(owner: Owner, name: string): Promise<Found> {
  const definition = builtIn(name);
  if (definition && !owner.config.ownSeats?.length) return { definition };
  const { found, problems } = await loadProtocols(owner);
  if (problems.length === 0) checkNames(owner.config, found);
  const wanted = found.find((one) => one.definition.name === name);
  if (wanted) return wanted;
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  const names = found.map((one) => one.definition.name);
  throw new UnknownProtocolError(
    `${unknownName('protocol', name, names)} Your own go under protocols in the worker's config.`,
  );
}

/** A misspelt seat or section would silently get the default. */
function checkNames({ protocols = [], ownSeats = [], settings }: Config, found: Found[]): void {
  if (protocols.length === 0) return;
  const own = found.flatMap(({ definition, built }) => (built ? definition : []));
  const owners = own.filter((definition) => definition.settings).map(({ name }) => name);
  const section = Object.keys(settings.protocol_settings ?? {}).find((name) => !owners.includes(name));
  if (section) throw new InputError(`protocol_settings: ${unknownName('protocol with settings', section, owners)}`);
  // Other settings, such as an experiment's, may give such a protocol more seats.
  if (own.some(({ seats }) => typeof seats === 'function')) return;
  const seats = found.flatMap(({ definition }) => [
    ...requiredSeatsOf(definition),
    ...(definition.optionalSeats ?? []),
  ]);
  const seat = ownSeats.find((name) => !seats.includes(name));
  if (seat) throw new InputError(`seats.${seat}: ${unknownName('seat', seat, [...new Set(seats)])}`);
}

/** Undefined for a built-in protocol. */
export function outlineOf({ definition, built }: Found, brief: Brief, settings: Settings): Outline | undefined {
  if (!built) return undefined;
  const { optionalSeats = [], apart, work, cites = false, frame, estimate } = definition;
  const seats = requiredSeatsOf(definition, settings);
  const own = sectionOf(definition, settings);
  const group = apart?.seats.filter((seat) => [...seats, ...optionalSeats].includes(seat)) ?? [];
  return {
    file: built.bundle.file,
    hash: built.hash,
    seats,
    optional_seats: [...optionalSeats],
    ...(apart && group.length > 1 && { apart: { seats: group, by: apart.by } }),
    ...(work && { work }),
    cites,
    frames: Boolean(frame),
    ...(estimate && { steps: estimate(brief, settings, own) }),
  };
}
