import { InputError } from '../domain/errors';
import type { LoadedSource, Snapshot, SourceRef } from '../domain/evidence/source';
import { HOW_TO_MAKE_A_KEY } from './keyring';
import { inBatches, type Reader, type Writer } from './scope';
import { dropUnused, hashOfSnapshot, putSnapshots } from './snapshots';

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

export async function readContext({ db, vault }: Reader, client: string): Promise<ClientContext> {
  const tag = vault.tag('client', client);
  const row = await db.selectFrom('contexts').select('body').where('client', '=', tag).executeTakeFirst();
  return row ? vault.parse(row.body, labelOf(tag)) : { client, facts: [], files: [] };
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
  const { db, vault } = writer;
  if (!vault.keys) {
    throw new InputError(`a client's context is stored encrypted, so set MOOT_ENCRYPTION_KEY: ${HOW_TO_MAKE_A_KEY}`);
  }
  await writer.lock('archive');
  const before = await readContext(writer, client);
  const after = applyChange(before, change);
  const added = (change.files ?? []).map(({ snapshot }) => snapshot);
  await putSnapshots(writer, after.facts.length > 0 ? [...added, factsSnapshot(after)] : added);

  const tag = vault.tag('client', client);
  const idsOf = (context: ClientContext): string[] => [
    ...new Set(sourcesOfContext(context).map(({ hash }) => vault.tag('snapshot', hash))),
  ];
  await db.deleteFrom('contexts').where('client', '=', tag).execute();
  await db.deleteFrom('context_uses').where('client', '=', tag).execute();
  const uses = idsOf(after).map((snapshot_id) => ({ snapshot_id, client: tag }));
  if (uses.length > 0) {
    const body = vault.hide(JSON.stringify(after), labelOf(tag));
    await db.insertInto('contexts').values({ client: tag, body }).execute();
    for (const batch of inBatches(uses)) await db.insertInto('context_uses').values(batch).execute();
  }
  await dropUnused(writer, { ids: idsOf(before) });
  return after;
}
