import type { Archive } from '../../archive/archive';
import { DEFAULT_PROTOCOL } from '../../domain/debate/brief';
import type { Config } from '../../domain/config/config';
import { InputError } from '../../domain/errors';
import type { DebateEvent, Started } from '../../domain/debate/events';
import { applyEvent, openRecord } from '../../domain/debate/fold';
import type { ParsedInput } from '../../workflows/protocols/schemas';
import { nearest } from '../../domain/text/nearest';
import type { DebateRecord } from '../../domain/debate/record';
import { hasModels } from '../../domain/models/seats';
import { precedentFrom } from '../../domain/review/precedent';
import { findProtocol, loadProtocols, loadWordings, outlineOf, type Found } from '../../loader/protocols';
import { rulesOf } from '../../workflows/protocols';
import type { Outline } from '../../domain/debate/outline';
import { atDepth, resolveSettings, toolsFor } from '../../workflows/protocols/seats';
import type { Settings } from '../../domain/config/settings';
import { fingerprintOf } from '../../workflows/protocols/catalog';
import { markAdded, numbered, parentOf } from './lineage';
import { recall } from '../calls/recall';
import { withSignOff } from '../sign-off';
import { storeSources } from './store-sources';
import { storeText } from '../calls/stored';
import { bytesOf, MAX_RECORD_BYTES, withoutLists } from './long-lists';
import { PROCEDURE } from '../../domain/debate/procedure';

export interface PrepareRequest {
  id: string;
  runId: string;
  at: string;
  input: ParsedInput;
}

interface Opened {
  record: DebateRecord;
  opening: Extract<DebateEvent, { type: 'started' | 'resumed' }>;
  /** An earlier run of this activity put the opening in the archive, and died before it could say so. */
  again: boolean;
  found?: Found;
  warning?: string;
}

interface Worker {
  archive: Archive;
  config: Config;
  home: string;
}

/** For a debate that an earlier run of this activity opened. Undefined if the file has changed since. */
export async function builtAgain(worker: Worker, { outline }: DebateRecord): Promise<Found['built']> {
  const found = outline ? (await loadProtocols(worker)).found : [];
  return found.find(({ built }) => built?.hash === outline?.hash)?.built;
}

/** With the file's text in the archive, so that the trail shows the rules as they were. */
async function recordOutline(
  archive: Archive,
  found: Found,
  brief: DebateRecord['brief'],
  settings: Settings,
): Promise<Outline | undefined> {
  const outline = outlineOf(found, brief, settings);
  return outline && found.built && { ...outline, source: await storeText(archive, found.built.source) };
}

export async function open(worker: Worker, { id, runId, at, input }: PrepareRequest): Promise<Opened> {
  const { archive, config } = worker;
  const head = await archive.head(id);
  if (head && head.run_id !== runId)
    throw new InputError(`The archive already has a debate called ${id}. Choose another ID.`);
  // The config, the client's context and the memory may have changed since, and the archive keeps the first.
  const [stored] = head ? await archive.events(id) : [];
  if (stored?.type === 'started') return { record: openRecord(stored, stored.at), opening: stored, again: true };

  const protocol = input.protocol ?? (input.settings ? undefined : config.protocol) ?? DEFAULT_PROTOCOL;
  const parent = input.parent ? await archive.record(input.parent) : undefined;
  const demand = { id, input, worker: config.settings, earlier: parent?.settings };
  const { found, settings: own } = await resolveRules(worker, input, protocol);
  const settings = await withSignOff(archive, own, demand);

  const context = input.brief.client ? await archive.contextSources(input.brief.client) : [];
  const memory = await recall(archive, input.brief, input.parent);
  const given = await storeSources(archive, [...input.brief.sources, ...context, ...memory.sources]);
  const sources = numbered(markAdded(given, parent), parent?.brief.sources ?? []);
  const kin = await parentOf(archive, input);

  const outline = await recordOutline(archive, found, { ...input.brief, sources }, settings);
  const confidential = context.length > 0 || memory.confidential || Boolean(parent?.confidential);
  const servers = (config.tools ?? []).filter(({ trusted }) => !input.trial && (trusted || !confidential));

  const started: Started = {
    type: 'started',
    id,
    run_id: runId,
    protocol,
    outline,
    brief: { ...input.brief, sources },
    started_by: input.started_by ?? null,
    trial: input.trial ?? null,
    procedure: PROCEDURE,
    skipped: input.skipped ?? [],
    // A fork of an open question weighs the options that its parent did, so that the two can be compared.
    ...(input.brief.options.length === 0 &&
      parent?.brief.options.length === 0 &&
      parent.brief.question === input.brief.question && { options: parent.options }),
    parent: input.parent ?? null,
    ...(kin && { precedent: precedentFrom(kin) }),
    confidential,
    tools: toolsFor(rulesOf({ protocol, outline }), settings, servers),
    settings,
    fingerprint: fingerprintOf(settings),
  };
  return { record: openRecord(started, at), opening: { ...started, seq: 0, at }, again: false, found };
}

export async function reopen(worker: Worker, { id, runId, at, input }: PrepareRequest): Promise<Opened> {
  const { archive } = worker;
  const [head, earlier] = [await archive.head(id), await archive.record(id)];
  const [stored] = head?.run_id === runId ? await archive.events(id, { from: head.next_seq - 1 }) : [];
  if (earlier && stored?.type === 'resumed') return { record: earlier, opening: stored, again: true };
  if (!head || !earlier || !(head.status === 'failed' || head.status === 'cancelled')) {
    throw new InputError(`The worker's archive has no failed or cancelled debate called ${id} to carry on.`);
  }
  if (bytesOf(withoutLists(earlier)) > MAX_RECORD_BYTES) {
    throw new InputError(
      `${id} is too large to carry on: its record is over 1.5 MB without its turns and calls. \`moot show ${id} --transcript\` has its turns.`,
    );
  }
  // The turns that it has were made for its depth.
  const { found, settings: own } = await resolveRules(
    worker,
    { ...input, depth: earlier.settings.depth ?? 'standard' },
    earlier.protocol,
  );
  const demand = { id, input: { ...input, trial: earlier.trial ?? undefined }, worker: worker.config.settings };
  const settings = await withSignOff(archive, own, { ...demand, earlier: earlier.settings });
  const outline = await recordOutline(archive, found, earlier.brief, settings);
  const opening: Opened['opening'] = {
    type: 'resumed',
    run_id: runId,
    outline,
    settings,
    fingerprint: fingerprintOf(settings),
    seq: head.next_seq,
    at,
  };
  const warning =
    outline && outline.hash !== earlier.outline?.hash
      ? `${outline.file} was changed before this retry. A turn was kept only where its question is the same.`
      : undefined;
  return { record: applyEvent(earlier, opening), opening, again: false, found, warning };
}

async function resolveRules(
  worker: Worker,
  input: ParsedInput,
  name: string,
): Promise<{ found: Found; settings: Settings }> {
  const { config } = worker;
  const found = await findProtocol(worker, name);
  if (input.protocol_hash !== undefined && input.protocol_hash !== found.built?.hash)
    throw new InputError(`The worker's protocol ${name} is not the version that was asked for: its file has changed.`);
  const own = input.settings ?? config.settings;
  const { seats, models } = hasModels(own)
    ? own
    : { models: config.settings.models, seats: { ...own.seats, ...config.settings.seats } };
  // A caller that does not know a protocol's settings gets the worker's.
  const sections = own.protocol_settings ?? config.settings.protocol_settings;
  const settings = {
    ...own,
    ...(sections && found.built && { protocol_settings: sections }),
    seats,
    models,
    review: { ...own.review, mode: input.review ?? own.review.mode },
  };
  if (!hasModels(settings)) {
    throw new InputError(
      'Neither the caller nor the worker has a model to seat. Name one under seats in moot.yaml, or with -m.',
    );
  }
  await checkPromptNames(worker, settings);
  return { found, settings: resolveSettings(found.definition, atDepth(found.definition, settings, input.depth)) };
}

async function checkPromptNames(worker: Worker, { prompts }: Settings): Promise<void> {
  if (Object.keys(prompts).length === 0) return;
  const names = (await loadWordings(worker)).map(({ name }) => name);
  const stranger = Object.keys(prompts).find((name) => !names.includes(name));
  if (stranger === undefined) return;
  const guess = nearest(stranger, names);
  throw new InputError(
    `prompts_dir: no prompt is called "${stranger}". ${guess ? `Did you mean "${guess}"?` : '`moot prompts` lists them.'}`,
  );
}
