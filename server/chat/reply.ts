import { askDebate } from '../../client/debates/ask';
import { followDebate, type FollowOptions } from '../../client/debates/follow';
import { retryDebate, startDebate } from '../../client/debates/start';
import type { Say } from '../../client/project';
import type { ProtocolSummary } from '../../client/protocols';
import { renderAsk } from '../../client/render/ask';
import { renderResult } from '../../client/render/result';
import type { Stores } from '../../client/stores';
import type { Depth } from '../../domain/config/settings';
import { conclusionOf } from '../../domain/debate/conclusion';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { ConflictError, InputError, NotFoundError } from '../../domain/errors';
import type { Usage } from '../../domain/models/usage';
import { findDebate, requireClient, type Caller } from '../callers';
import { HttpError } from '../errors';
import type { LiveProject } from '../../client/live-project';
import { briefOf, filesIn, fingerprints, latestOf, questionOf, textOf } from './conversation';
import type { ChatRequest } from './schemas';

/** For so long after its debate has ended, the same request is taken for a client's retry. */
const SAME_REQUEST_MS = 10 * 60_000;
/** A conversation's fingerprint, and which of the debates that began so it is. */
const CHAT_ID = /\bchat-[0-9a-f]{20}-\d{6}\b/g;
const MAX_REPEATS = 999_999;
/** So many replies are searched for a conversation's debate, from each end. */
const MAX_REPLIES_SEARCHED = 20;
const DEPTHS = new Map<unknown, Depth>([
  ...['none', 'minimal', 'low'].map((effort) => [effort, 'quick'] as const),
  ...['high', 'xhigh'].map((effort) => [effort, 'thorough'] as const),
]);

export interface Chat {
  stores: Stores;
  live: LiveProject;
  say: Say;
  caller: Caller;
  body: ChatRequest;
  protocol: ProtocolSummary;
  /** The request's `Idempotency-Key`. */
  key?: string;
  /** The client says that it has sent this request before. */
  retried: boolean;
  follow: FollowOptions;
}

export interface Replied {
  content: string;
  usage: Usage;
  debate: string;
  ask: string | null;
}

/** A conversation's first question is debated, and each later one is an ask. */
export async function replyTo(chat: Chat): Promise<Replied> {
  const { stores, caller, body, protocol, key } = chat;
  const { messages, metadata, user } = body;
  const latest = latestOf(messages);
  // Most front ends cannot name a client.
  const client = metadata?.client ?? (caller.clients?.length === 1 ? caller.clients[0] : undefined);
  const depth = metadata?.depth ?? (protocol.depths ? DEPTHS.get(body.reasoning_effort) : undefined);
  // Keyed, since Temporal encrypts no ID.
  const seed = await stores.archive.authenticate(
    'chat',
    JSON.stringify([caller.account ?? caller.name, user, protocol.name, client, depth]),
  );
  const prints = fingerprints(seed, messages);
  const [own = ''] = key ? fingerprints(seed, [{ role: 'user', content: `key ${key}` }]) : prints.slice(-1);

  const earlier = await debateOf(chat, prints);
  if (!earlier) return debate(chat, own, { client, depth });
  if (filesIn(latest).length > 0)
    throw new InputError('messages: a debate that has ended takes no new file. Attach it to a new conversation.');
  const record = earlier.status === 'running' ? await followDebate(stores, chat.say, earlier.id, chat.follow) : earlier;
  const options = { ...chat.follow, id: `chat-${own}`, by: caller.name ?? (user || undefined) };
  const ask = await askDebate(stores, chat.live.current, chat.say, record.id, questionOf(latest), options);
  return { content: renderAsk(record, ask), usage: ask.usage, debate: record.id, ask: ask.id };
}

/** The debate that a reply in the conversation names, or else that the messages before a reply once started. */
async function debateOf({ stores, caller, body, protocol }: Chat, prints: string[]): Promise<DebateRecord | undefined> {
  const replies = body.messages.flatMap((message, index) =>
    message.role === 'assistant' && textOf(message) ? { text: textOf(message), before: prints[index - 1] } : [],
  );
  const isNearAnEnd = (_: unknown, nth: number): boolean =>
    Math.min(nth, replies.length - 1 - nth) < MAX_REPLIES_SEARCHED;
  for (const { text, before } of replies.filter(isNearAnEnd).reverse()) {
    const id = text.match(CHAT_ID)?.at(-1) ?? (before && (await lastOf(stores, before)));
    if (!id) continue;
    // Only the archive is asked. A debate that is out of the token's scope is a 404.
    if (!(await stores.archive.head(id))) throw new NotFoundError(`There is no debate called ${id}.`);
    const record = await findDebate(stores, caller, id);
    // Whoever changes the model in mid-conversation wants that protocol's view.
    if (record.protocol === protocol.name && (isOpen(record.status) || conclusionOf(record))) return record;
  }
  return undefined;
}

async function lastOf({ archive }: Stores, print: string): Promise<string | undefined> {
  return (await archive.findIds(`chat-${print}-`, MAX_REPEATS)).at(-1);
}

async function debate(
  chat: Chat,
  print: string,
  { client, depth }: { client?: string; depth?: Depth },
): Promise<Replied> {
  const { stores, live, say, caller, body, protocol, key, retried, follow } = chat;
  requireClient(caller, client);
  const last = await lastOf(stores, print);
  const before = last ? await findDebate(stores, caller, last) : undefined;
  const isRecent = before && (!before.ended_at || Date.now() - Date.parse(before.ended_at) < SAME_REQUEST_MS);
  const isSame = before && (Boolean(key) || retried || isRecent);
  const id = isSame ? before.id : await nextId(stores, print, last);

  // Nobody is there to wait for a reviewer.
  const review = 'flag';
  const request = {
    id,
    review,
    depth,
    protocol: protocol.name,
    startedBy: caller.name ?? (body.user || undefined),
  } as const;
  const warnings: string[] = [];
  // A key may come again with another question, which this refuses.
  if (!isSame || key)
    await startDebate(stores, live.current, (text) => warnings.push(text), {
      ...request,
      brief: { ...briefOf(body.messages), client },
    });
  if (isSame && before.status === 'failed' && !retried) {
    await retryDebate(stores, await live.reload(), say, id, { review }).catch((error: unknown) => {
      // Another request has just carried it on.
      if (!(error instanceof ConflictError)) throw error;
    });
  }

  const record = await followDebate(stores, say, id, follow);
  if (record.status === 'cancelled') throw new ConflictError(`The debate ${id} was cancelled.`);
  if (record.status === 'failed')
    throw new HttpError(502, `The debate ${id} failed. ${record.error} Send the same request again to carry it on.`);
  const content = renderResult({ ...record, warnings: [...warnings, ...record.warnings] });
  return { content, usage: record.usage, debate: id, ask: null };
}

async function nextId({ archive }: Stores, print: string, last: string | undefined): Promise<string> {
  for (let nth = Number(last?.slice(-6) ?? 0) + 1; ; nth++) {
    const id = `chat-${print}-${String(nth).padStart(6, '0')}`;
    // A purged debate's ID stays taken.
    if (!(await archive.head(id))?.purged) return id;
  }
}
