import {
  addFiles,
  listContext,
  mergeContext,
  removeContext,
  setFact,
  type ContextListing,
} from '../../client/audit/context';
import { MAX_FILE_BYTES } from '../../config/text-file';
import { InputError } from '../../domain/errors';
import { sameName } from '../../domain/text/names';
import { oneLine } from '../../domain/text/printable';
import { columns, printResult, say } from '../output';
import { withStores } from '../stores';

interface Options {
  config?: string;
  json?: boolean;
  reveal?: boolean;
  all?: boolean;
}

function render(listings: ContextListing[]): string {
  const rows = listings.flatMap(({ client, facts, files }) => [
    ...facts.map(({ name, value }) => [client, 'fact', name, value ?? '']),
    ...files.map(({ name }) => [client, 'file', name]),
  ]);
  if (rows.length === 0) return 'No context is stored.';
  return columns([['CLIENT', 'KIND', 'NAME', ''], ...rows.map((row) => row.map((cell) => oneLine(cell)))]);
}

async function readValue(): Promise<string> {
  if (process.stdin.isTTY) say('Type the value, then press Enter and Ctrl-D.');
  let value = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    value += text as string;
    if (value.length > MAX_FILE_BYTES) throw new InputError('That is too long for a fact: use `moot context add`.');
  }
  return value;
}

export async function set(client: string, name: string, value: string | undefined, options: Options): Promise<void> {
  const text = value === undefined || value === '-' ? await readValue() : value;
  const listing = await withStores(options, (stores) => setFact(stores.archive, client, name, text));
  printResult(options, listing, () => render([listing]));
}

export async function add(client: string, paths: string[], options: Options): Promise<void> {
  const listing = await withStores(options, (stores, project) => addFiles(stores.archive, project, say, client, paths));
  printResult(options, listing, () => render([listing]));
}

export async function list(client: string | undefined, options: Options): Promise<void> {
  const listings = await withStores(options, (stores) =>
    listContext(stores.archive, { client, reveal: options.reveal }),
  );
  printResult(options, listings, () => render(listings));
  const twin = listings.find((one, index) =>
    listings.slice(0, index).some((other) => sameName(one.client, other.client)),
  );
  if (twin)
    say(
      `Several spellings of "${oneLine(twin.client)}" have a context. If they are one client, \`moot context merge\` joins them.`,
    );
}

export async function remove(client: string, names: string[], options: Options): Promise<void> {
  if (names.length > 0 === Boolean(options.all)) throw new InputError('Give either the names to remove or --all.');
  const listing = await withStores(options, (stores) =>
    removeContext(stores.archive, client, options.all ? 'all' : names),
  );
  printResult(options, listing, () => render([listing]));
}

export async function merge(client: string, options: Options): Promise<void> {
  const listing = await withStores(options, (stores) => mergeContext(stores.archive, client));
  printResult(options, listing, () => render([listing]));
}
