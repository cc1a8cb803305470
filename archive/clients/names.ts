// One client, whatever the case or spacing of its name. The index keeps each spelling as it was written.
import { identifyAmong, type Identify } from './identity';
import { readContexts } from './context';
import { summaryLabel } from '../debate-row';
import { inBatches, type Reader } from '../scope';
import type { Vault } from '../crypto/vault';

export interface KnownClient {
  /** As its context spells it, or else its first debate. */
  name: string;
  spellings: string[];
}

/** A tag stands for one spelling for ever, so each is decrypted once. */
const spellingsByTag = new WeakMap<Vault, Map<string, string>>();

export async function identifier(reader: Reader): Promise<Identify> {
  return identifyAmong(await readContexts(reader), reader.apart);
}

/** Every spelling that a debate has, in the order of first use. */
async function spellingsInUse({ db, vault }: Reader): Promise<string[]> {
  const known = spellingsByTag.get(vault) ?? new Map<string, string>();
  spellingsByTag.set(vault, known);
  const tags = await db
    .selectFrom('debates')
    .select(({ fn }) => ['client', fn.min('id').as('id')])
    .where('client', 'is not', null)
    .$narrowType<{ client: string; id: string }>()
    .groupBy('client')
    .orderBy(({ fn }) => fn.min('started_at'))
    .execute();
  for (const ids of inBatches(tags.filter(({ client }) => !known.has(client)).map(({ id }) => id))) {
    const rows = await db.selectFrom('debates').select(['id', 'client', 'summary']).where('id', 'in', ids).execute();
    for (const { id, client: tag, summary } of rows) {
      const name = tag && vault.parse<{ client: string | null }>(summary, summaryLabel(id)).client;
      // A row whose tag was changed must not lend one client's name to another's debates.
      if (name && vault.tags('client', name).includes(tag)) known.set(tag, name);
    }
  }
  return tags.flatMap(({ client }) => known.get(client) ?? []);
}

/** Those that have a debate or a context, by name. */
export async function listClients(reader: Reader): Promise<KnownClient[]> {
  const contexts = await readContexts(reader);
  const identify = identifyAmong(contexts, reader.apart);
  const clients = new Map<string, KnownClient>();
  for (const name of new Set([...contexts.map(({ client }) => client), ...(await spellingsInUse(reader))])) {
    const client = clients.get(identify(name)) ?? { name, spellings: [] };
    client.spellings.push(name);
    clients.set(identify(name), client);
  }
  return [...clients.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** These names, and every other spelling that their debates have. */
export async function spellingsOf(reader: Reader, names: string[]): Promise<string[]> {
  const identify = await identifier(reader);
  const wanted = new Set(names.map(identify));
  return [...new Set([...names, ...(await spellingsInUse(reader)).filter((name) => wanted.has(identify(name)))])];
}
