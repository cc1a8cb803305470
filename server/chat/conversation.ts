import { createHash } from 'node:crypto';
import type { BriefRequest, SourceSpec } from '../../client/debates/request';
import { InputError } from '../../domain/errors';
import type { Message, Part } from './schemas';

/** The limit of a brief's `background`. */
const MAX_BACKGROUND = 20_000;
const DATA_URL = /^data:(?:[\w.+-]+\/([\w.+-]+))?[^,]{0,200};base64,/;

const partsOf = ({ content }: Message): Part[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

export function textOf(message: Message): string {
  return partsOf(message)
    .flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('\n\n')
    .trim();
}

export function filesIn(messages: Message[]): SourceSpec[] {
  const files = messages.flatMap(partsOf).flatMap((part) => {
    if (part.type === 'file') return { name: part.file.filename, data: part.file.file_data };
    return part.type === 'image_url' ? { name: undefined, data: part.image_url.url } : [];
  });
  return files.map(({ name, data }, index) => {
    const [prefix = '', ending = 'bin'] = DATA_URL.exec(data) ?? [];
    const encoded = data.slice(prefix.length);
    if (/[^\w+/=\s-]/.test(encoded)) throw new InputError(`messages: attachment ${index + 1} is not in base64.`);
    const named = name || `attachment-${index + 1}.${ending === 'plain' ? 'txt' : ending}`;
    return { name: named, bytes: Buffer.from(encoded, 'base64') };
  });
}

/** The messages since the last reply. An empty one is what some front ends keep of a request that failed. */
export function latestOf(messages: Message[]): Message[] {
  const replied = messages.findLastIndex((message) => message.role === 'assistant' && textOf(message));
  const latest = messages.slice(replied + 1).filter(({ role }) => role === 'user');
  if (!latest.some(textOf)) throw new InputError("messages: end with the user's question, in words.");
  return latest;
}

export const questionOf = (latest: Message[]): string => [...new Set(latest.map(textOf))].filter(Boolean).join('\n\n');

/** The user's latest words are the question, attachments are sources, and all else that was said is background. */
export function briefOf(messages: Message[]): BriefRequest {
  const latest = latestOf(messages);
  const background = messages
    .filter((message) => !latest.includes(message) && textOf(message))
    .map((message) => (/^(system|developer)$/.test(message.role) ? '' : `${message.role}: `) + textOf(message))
    .join('\n\n');
  const brief = { question: questionOf(latest), sources: filesIn(messages) };
  if (background.length <= MAX_BACKGROUND) return { ...brief, ...(background && { background }) };
  return { ...brief, sources: [...brief.sources, { name: 'conversation.txt', text: background }] };
}

/** For each message, a name for the conversation up to there. */
export function fingerprints(seed: string, messages: Message[]): string[] {
  const hash = createHash('sha256').update(seed);
  return messages.map((message) => {
    hash.update(
      JSON.stringify([message.role, textOf(message), partsOf(message).filter(({ type }) => type !== 'text')]),
    );
    return hash.copy().digest('hex').slice(0, 20);
  });
}
