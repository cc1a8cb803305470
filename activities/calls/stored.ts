// Texts that are too large or too many for history. They are snapshots in the archive, and travel as their hashes.
import { setTimeout as sleep } from 'node:timers/promises';
import { ArchiveUnavailableError, type Archive } from '../../archive/archive';
import { hashOfSnapshot } from '../../archive/snapshots';
import type { Called } from '../../domain/debate/events';
import { MootError } from '../../domain/errors';
import type { PromptMessage } from '../../domain/models/prompt';

const ARCHIVE_RETRY_MS = 1000;

export interface StoredCall {
  replies: Called['replies'];
  content?: Record<string, unknown>;
}

export async function storeText(archive: Archive, text: string): Promise<string> {
  const hash = hashOfSnapshot({ text, marks: [] });
  await archive.putSnapshots([{ hash, text, marks: [] }]);
  return hash;
}

export async function loadText(archive: Archive, hash: string): Promise<string> {
  const snapshot = await archive.snapshot(hash);
  if (snapshot) return snapshot.text;
  throw new MootError(`This worker's archive has no snapshot ${hash}. Give every worker the same MOOT_DATABASE_URL.`);
}

/** The messages with their long texts back in place. */
export async function withStoredTexts(archive: Archive, messages: PromptMessage[]): Promise<PromptMessage[]> {
  const whole: PromptMessage[] = [];
  for (const { stored = [], ...message } of messages) {
    const parts = [...message.parts];
    for (const { part, at, hash } of stored) {
      const rest = parts[part] as string;
      parts[part] = rest.slice(0, at) + (await loadText(archive, hash)) + rest.slice(at);
    }
    whole.push({ ...message, parts });
  }
  return whole;
}

export async function loadReply(archive: Archive, hash: string): Promise<StoredCall> {
  return JSON.parse(await loadText(archive, hash)) as StoredCall;
}

/** For work inside a model call, whose runs are counted: a long outage of the database would use them all. */
export async function despiteOutages<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ArchiveUnavailableError)) throw error;
      await sleep(ARCHIVE_RETRY_MS, undefined, { signal });
    }
  }
}
