import { z } from 'zod';
import type { ClientContext, ContextChange } from '../../archive/clients/context';
import { HOW_TO_MAKE_A_KEY } from '../../archive/crypto/keyring';
import { clientNameSchema } from '../../domain/debate/brief';
import { InputError } from '../../domain/errors';
import { parseInput } from '../../domain/text/problems';
import type { Archive } from '../../archive/archive';
import type { Project, Say } from '../project';

/** A context as it is shown. A fact's value is there only when it was asked for. */
export interface ContextListing {
  client: string;
  facts: { name: string; value?: string }[];
  files: { name: string; pages: number }[];
}

const factSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(/^\P{Cc}{1,100}$/u, 'expected 1 to 100 characters on one line'),
  value: z.string().trim().min(1, 'this is empty'),
});

function listingOf({ client, facts, files }: ClientContext, reveal = false): ContextListing {
  return {
    client,
    facts: reveal ? facts : facts.map(({ name }) => ({ name })),
    files: files.map(({ name, pages }) => ({ name, pages })),
  };
}

/** The archive refuses as well; this refuses before any file is read. */
function clientOf(archive: Archive, client: string): string {
  if (!archive.encrypted) {
    throw new InputError(`A client's context is stored encrypted, so set MOOT_ENCRYPTION_KEY: ${HOW_TO_MAKE_A_KEY}.`);
  }
  return parseInput(clientNameSchema, client, 'client');
}

async function change(archive: Archive, client: string, wanted: ContextChange): Promise<ContextListing> {
  return listingOf(await archive.custody.changeContext(client, wanted));
}

export async function setFact(archive: Archive, client: string, name: string, value: string): Promise<ContextListing> {
  return change(archive, clientOf(archive, client), { facts: [parseInput(factSchema, { name, value }, 'the fact')] });
}

/** Files, folders, globs and allowed URLs, as in a brief. */
export async function addFiles(
  archive: Archive,
  { config, cwd }: Project,
  say: Say,
  client: string,
  paths: string[],
): Promise<ContextListing> {
  const name = clientOf(archive, client);
  const { loadSources } = await import('../../sources/loading/load');
  const { allowed } = config.settings.grounding;
  return change(archive, name, {
    files: await loadSources(paths, { baseDir: cwd, allowed, onWarning: say }),
  });
}

/** A debate that already holds one of them keeps its copy until it is purged. */
export async function removeContext(
  archive: Archive,
  client: string,
  remove: string[] | 'all',
): Promise<ContextListing> {
  const [listing] = await listContext(archive, { client: clientOf(archive, client) });
  if (!listing) throw new InputError(`${client} has no context. \`moot context list\` shows who has.`);
  return change(archive, listing.client, { remove });
}

/** A person's word that all the spellings of this name are one client. */
export async function mergeContext(archive: Archive, client: string): Promise<ContextListing> {
  return listingOf(await archive.custody.mergeContexts(clientOf(archive, client)));
}

export async function listContext(
  archive: Archive,
  { client, reveal }: { client?: string; reveal?: boolean } = {},
): Promise<ContextListing[]> {
  const { custody } = archive;
  const contexts =
    client === undefined
      ? await custody.contexts()
      : [await custody.context(parseInput(clientNameSchema, client, 'client'))];
  return contexts
    .filter(({ facts, files }) => facts.length + files.length > 0)
    .map((context) => listingOf(context, reveal));
}
