import type { Config } from '../../domain/config/config';
import { InputError } from '../../domain/errors';
import { earlierRunsOf, type EarlierRuns } from '../../domain/debate/earlier-runs';
import { type DebateRecord } from '../../domain/debate/record';
import { rulesOf } from '../../workflows/protocols';
import type { Bundle } from '../../workflows/protocols/own/evaluate';
import { isTerse } from '../../workflows/planning/sizing';
import type { Webhook } from '../../domain/debate/webhook';
import type { Services } from '../dependencies';
import { doubtsAbout } from './doubts';
import { preflight, type Preflight } from './preflight';
import { bytesOf, LONG_LISTS, MAX_RECORD_BYTES, withoutLists, type LongList } from './long-lists';
import { builtAgain, open, reopen, type PrepareRequest } from './opening';

const MAX_NOTICES = 10;

export interface Prepared extends Omit<Preflight, 'models'> {
  record: DebateRecord;
  /** The `seq` of the workflow's first event. */
  next: number;
  /** Only for a retry. */
  earlier?: EarlierRuns;
  /** The lengths of the lists that are too large to come with `record`. `earlierItems` gives them. */
  leftOut?: [list: LongList, length: number][];
  /** Replies are to be short. Absent under procedure 1. */
  terse?: boolean;
  /** By model: why it makes a poor grounder. Absent under procedure 1. */
  doubts?: Record<string, string>;
  /** The code of a protocol from a file. */
  bundle?: Bundle;
  /** Set for an ask, whose events join the debate's trail under this ID. */
  ask?: string;
  profile: string;
  /** The providers that may see confidential context. */
  trusted: string[];
  searchable: boolean;
  encrypted: boolean;
  /** By name: their URLs and secrets stay out of history. */
  webhooks: Pick<Webhook, 'name' | 'events'>[];
}

/** Fixes the debate's settings and sources, checks its seats, and opens it in the archive. */
export async function prepare(services: Services, request: PrepareRequest): Promise<Prepared> {
  const { archive, profiles, checks, searchable } = services;
  const { id: profile, config } = await profiles.get(request.input.profile).catch((error: Error) => {
    throw new InputError(error.message);
  });
  const worker = { archive, config, home: services.home };
  const { record, opening, again, found, warning } = await (request.input.resume ? reopen : open)(worker, request);

  const { settings, confidential, brief, tools } = record;
  const protocol = rulesOf(record);
  const { providers } = config;
  const { models, ...checked } = await preflight(checks, {
    protocol,
    settings,
    confidential,
    providers,
    brief,
    tools,
    resumed: Boolean(request.input.resume),
  }).catch((error: unknown): Preflight => {
    // A refusal would now leave the debate open in the archive for ever. It meets the fault itself, and ends on record.
    if (again && error instanceof InputError) return { unavailable: {}, warnings: [], models: {} };
    throw error;
  });
  await archive.append(request.id, [again ? opening : { ...opening, models }]);

  const bundle = (found?.built ?? (await builtAgain(worker, record)))?.bundle;
  const isLarge = bytesOf([record, bundle]) > MAX_RECORD_BYTES;
  const trusted = Object.keys(providers).filter((name) => providers[name]?.trusted);
  const webhooks = record.trial ? [] : config.webhooks.map(({ name, events }) => ({ name, events }));
  return {
    ...checked,
    warnings: [
      ...checked.warnings,
      ...noticesOf(brief.sources),
      ...withheldTools(record, config),
      ...(warning ? [warning] : []),
    ],
    bundle,
    webhooks,
    record: { ...(isLarge ? withoutLists(record) : record), ...(!again && { models }) },
    leftOut: isLarge ? LONG_LISTS.map((list) => [list, record[list].length]) : undefined,
    next: opening.seq + 1,
    earlier: request.input.resume ? earlierRunsOf(await archive.events(request.id)) : undefined,
    terse: isTerse({ ...record, protocol, models }),
    doubts: doubtsAbout(Object.keys(models), settings, services.home),
    profile,
    trusted,
    searchable,
    encrypted: archive.encrypted,
  };
}

/** One warning for each of the first sources that hold comments, hidden text or the like. */
function noticesOf(sources: DebateRecord['brief']['sources']): string[] {
  const all = sources.flatMap(({ name, notice }) => (notice ? [`${name}: ${notice}.`] : []));
  const rest = all.length - MAX_NOTICES;
  return rest > 0 ? [...all.slice(0, MAX_NOTICES), `${rest} more sources have such a notice: see brief.sources.`] : all;
}

function withheldTools({ confidential, settings, trial }: DebateRecord, { tools = [] }: Config): string[] {
  if (trial || tools.length === 0) return [];
  if (settings.reading.lookups === 0) return ['No tool was offered, since reading.lookups is 0.'];
  return tools
    .filter(({ trusted }) => confidential && !trusted)
    .map(
      ({ name }) =>
        `The tools of ${name} were not offered: the debate holds confidential context, and ${name} is not trusted.`,
    );
}
