import { InputError } from '../../domain/errors';
import type { LoadedSource, Snapshot, SourceRef } from '../../domain/evidence/source';
import { sameName } from '../../domain/text/names';
import { identifyAmong } from './identity';
import { HOW_TO_MAKE_A_KEY } from '../crypto/keyring';
import { inBatches, type Reader, type Writer } from '../scope';
import { dropUnused, hashOfSnapshot, putSnapshots } from '../snapshots';

/** What a client has told moot in confidence. */
export interface ClientContext {
  client: string;
  facts: { name: string; value: string }[];
  files: SourceRef[];
}

export interface ContextChange {
  /** Each replaces the fact or file of the same name. */
  facts?: ClientContext['facts'];
  files?: LoadedSource[];
  /** Names of facts and files. */
  remove?: string[] | 'all';
}

const FACTS_SOURCE = 'client-facts';
const MAX_FILES = 200;
/** Every seat reads all the facts in every turn. */
const MAX_FACT_CHARACTERS = 20_000;

const labelOf = (tag: string): string => `context ${tag}`;

/** The contexts under any spelling of the name, and of those the ones that are this client's. */
async function contextsOf(reader: Reader, client: string): Promise<Record<'alike' | 'own', ClientContext[]>> {
  const alike = (await readContexts(reader)).filter((context) => sameName(context.client, client));
  const identify = identifyAmong(alike, reader.apart);
  return { alike, own: alike.filter((context) => identify(context.client) === identify(client)) };
}

export async function readContext(reader: Reader, client: string): Promise<ClientContext> {
  const { alike, own } = await contextsOf(reader, client);
  if (own[0]) return own[0];
  if (alike.length < 2 || reader.apart.includes(client)) return { client, facts: [], files: [] };
  throw new InputError(
    `"${client}" could be ${alike.map((context) => `"${context.client}"`).join(' or ')}, which have different contexts. Spell it as one of those or, if they are one client, run \`moot context merge\`.`,
  );
}

export async function readContexts({ db, vault }: Reader): Promise<ClientContext[]> {
  const rows = await db.selectFrom('contexts').selectAll().execute();
  const contexts = rows.map((row) => vault.parse<ClientContext>(row.body, labelOf(row.client)));
  return contexts.sort((a, b) => a.client.localeCompare(b.client));
}

function factsSnapshot({ facts }: ClientContext): Snapshot {
  const content = { text: facts.map(({ name, value }) => `${name}: ${value}`).join('\n'), marks: [] };
  return { hash: hashOfSnapshot(content), ...content };
}

export function sourcesOfContext(context: ClientContext): SourceRef[] {
  const { hash, text } = factsSnapshot(context);
  const facts = text ? [{ name: FACTS_SOURCE, hash, characters: text.length, pages: 0, pinned: true }] : [];
  return [...facts, ...context.files].map((ref) => ({ ...ref, origin: 'context' }));
}

function applyChange(before: ClientContext, { facts = [], files = [], remove = [] }: ContextChange): ClientContext {
  const known = [...before.facts, ...before.files].map(({ name }) => name);
  const removed = remove === 'all' ? known : remove;
  const stranger = removed.find((name) => !known.includes(name));
  if (stranger !== undefined) throw new InputError(`${before.client} has no fact or file named "${stranger}"`);
  const merge = <T extends { name: string }>(old: T[], added: T[]): T[] => [
    ...new Map(
      [...old.filter(({ name }) => !removed.includes(name)), ...added].map((item) => [item.name, item]),
    ).values(),
  ];
  const refs = files.map(({ ref }) => ref);
  const after = { client: before.client, facts: merge(before.facts, facts), files: merge(before.files, refs) };
  if (refs.some(({ name }) => name === FACTS_SOURCE)) throw new InputError(`rename the file "${FACTS_SOURCE}"`);
  if (after.files.length > MAX_FILES) throw new InputError(`a client's context holds ${MAX_FILES} files at most`);
  if (factsSnapshot(after).text.length > MAX_FACT_CHARACTERS) {
    throw new InputError(`a client's facts hold ${MAX_FACT_CHARACTERS} characters at most: add long ones as a file`);
  }
  return after;
}

export async function changeContext(writer: Writer, client: string, change: ContextChange): Promise<ClientContext> {
  if (!writer.vault.keys) {
    throw new InputError(`a client's context is stored encrypted, so set MOOT_ENCRYPTION_KEY: ${HOW_TO_MAKE_A_KEY}`);
  }
  await writer.lock('archive');
  const after = applyChange(await readContext(writer, client), change);
  await writeContext(writer, after, change, (await contextsOf(writer, client)).own);
  return after;
}

/** Makes one context of those under all the spellings of the name, and spells it as given. */
export async function mergeContexts(writer: Writer, client: string): Promise<ClientContext> {
  await writer.lock('archive');
  const { alike } = await contextsOf(writer, client);
  if (alike.length < 2)
    throw new InputError(`no two spellings of "${client}" have a context, so there is nothing to merge`);
  if (writer.apart.some((name) => sameName(name, client)))
    throw new InputError(
      `server.tokens in moot.yaml gives spellings of "${client}" different tokens: spell them alike there first`,
    );
  const union = <Item extends { name: string }>(items: Item[], content: (item: Item) => string): Item[] => {
    const byName = new Map(items.map((item) => [item.name, item]));
    const clash = items.find((item) => content(item) !== content(byName.get(item.name) as Item));
    if (clash)
      throw new InputError(
        `the spellings differ on "${clash.name}": remove it from those where it is wrong, and merge again`,
      );
    return [...byName.values()];
  };
  const facts = union(
    alike.flatMap((context) => context.facts),
    ({ value }) => value,
  );
  const files = union(
    alike.flatMap((context) => context.files),
    ({ hash }) => hash,
  );
  const after = applyChange({ client, facts, files }, {});
  await writeContext(writer, after, {}, alike);
  return after;
}

async function writeContext(
  writer: Writer,
  after: ClientContext,
  { files = [] }: ContextChange,
  replaced: ClientContext[],
): Promise<void> {
  const { db, vault } = writer;
  const added = files.map(({ snapshot }) => snapshot);
  await putSnapshots(writer, after.facts.length > 0 ? [...added, factsSnapshot(after)] : added);

  const idsOf = (context: ClientContext): string[] => [
    ...new Set(sourcesOfContext(context).map(({ hash }) => vault.tag('snapshot', hash))),
  ];
  for (const { client } of replaced) {
    await db.deleteFrom('contexts').where('client', '=', vault.tag('client', client)).execute();
    await db.deleteFrom('context_uses').where('client', '=', vault.tag('client', client)).execute();
  }
  const tag = vault.tag('client', after.client);
  const uses = idsOf(after).map((snapshot_id) => ({ snapshot_id, client: tag }));
  if (uses.length > 0) {
    const body = vault.hide(JSON.stringify(after), labelOf(tag));
    await db.insertInto('contexts').values({ client: tag, body }).execute();
    for (const batch of inBatches(uses)) await db.insertInto('context_uses').values(batch).execute();
  }
  await dropUnused(writer, { ids: replaced.flatMap(idsOf) });
}
