import { InputError, NotFoundError } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import type { Stores } from '../stores';

/** The debate that a whole ID, a unique prefix of one, or `last` stands for. */
export async function resolveId({ archive, temporal }: Stores, given: string): Promise<string> {
  const found =
    given === 'last' ? (await archive.list({ limit: 1 })).map(({ id }) => id) : await archive.findIds(given, 6);
  const [first] = found;
  if (given && first && (found.length === 1 || first === given)) return first;
  if (first) throw new InputError(`"${given}" begins more than one ID: ${found.join(', ')}. Give more of it.`);
  if (given === 'last') throw new NotFoundError('There is no debate yet. Start one with `moot run`.');
  // The archive lacks a debate whose seats are still being checked, and workers elsewhere may keep another archive.
  const described = given && (await temporal.locator.isUp()) && (await temporal.describe(given));
  if (described && (described.status.name === 'RUNNING' || temporal.locator.isExternal())) return given;
  throw new NotFoundError(`No debate's ID begins with "${oneLine(given, 130)}". \`moot list\` shows them.`);
}
