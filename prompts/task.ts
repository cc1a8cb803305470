import type { z } from 'zod';
import type { Tool } from '../domain/models/call';
import type { Part, PromptMessage } from '../domain/models/prompt';
import { remembering } from '../domain/remember';
import { askedSchema, describeShape, type Schema } from './shape';

/** Fixed instructions, which a config may replace by name. They hold nothing about any client. */
export interface Wording {
  name: string;
  text: string;
}

/** Gives the text in force for a piece of wording, and notes it for the turn's prompt version. */
export type Say = (wording: Wording) => string;

/** The worker rebuilds the schema from its name and parameters, since a schema's checks cannot travel as JSON. */
export interface ReplyType<Params, Reply> {
  name: string;
  schema(params: Params): z.ZodType<Reply>;
}

export interface ReplySpec {
  name: string;
  params: unknown;
  /** For a reply that the worker does not know by name. */
  schema?: Schema;
}

export interface Text {
  text: string;
}

/** Something to ask of a seat. */
export interface Task<Reply> {
  kind: string;
  /** Tells apart a seat's turns of one kind in one round. */
  about?: string;
  /** Still asked after a reviewer has concluded the argument. */
  closing?: boolean;
  /** The seat may look things up in the sources first. */
  looksUp?: boolean;
  /** The cap on a long reply, where the settings give none. */
  maxTokens?: number;
  /** The reply is kept in the archive and not in history, since there may be hundreds like it. */
  stored?: boolean;
  /** The tools that the seat may call: moot's own by name. */
  tools?: (string | Tool)[];
  /** Absent for free text. */
  reply?: ReplySpec;
  compose(say: Say): PromptMessage[];
  replyType?: ReplyType<unknown, unknown>;
  /** Checks a reply that the worker could not. */
  read?(content: Record<string, unknown>): { content: Record<string, unknown> } | { problems: string };
  /** Never set: it only carries the reply's type. */
  answer?: Reply;
}

type Parts = (Part | false | undefined)[];
export type TaskSpec = Pick<Task<unknown>, 'about' | 'closing' | 'looksUp' | 'maxTokens' | 'stored'> & {
  /** Put what stays the same first, so that a provider can reuse the prefix. */
  compose(say: Say): { system?: string; user: Parts };
};

export function messagesOf({ system, user }: ReturnType<TaskSpec['compose']>, ...after: string[]): PromptMessage[] {
  const parts = [...user, ...after].filter((part): part is Part => Boolean(part));
  return [...(system ? [{ role: 'system' as const, parts: [system] }] : []), { role: 'user', parts }];
}

export const formText = (keys: string): string => `Reply with one JSON object and nothing else. Its keys are:\n${keys}`;

/** Remembered by the reply's name and parameters. */
const formOf = remembering((type: ReplyType<unknown, unknown>, params: unknown): string =>
  formText(describeShape(askedSchema(type.schema(params)))),
);

export function structuredTask<Params, Reply>(
  type: ReplyType<Params, Reply>,
  params: Params,
  spec: TaskSpec,
): Task<Reply> {
  return {
    ...spec,
    kind: type.name,
    reply: { name: type.name, params },
    replyType: type,
    compose: (say) => messagesOf(spec.compose(say), formOf(type, params)),
  };
}

export function textTask(kind: string, spec: TaskSpec): Task<Text> {
  return { ...spec, kind, compose: (say) => messagesOf(spec.compose(say)) };
}

/** The task's messages without the description of its reply, and that description. */
export function composeApart(task: Task<unknown>, say: Say): { messages: PromptMessage[]; form: Part[] } {
  const messages = task.compose(say);
  const form = task.reply ? (messages.at(-1)?.parts.splice(-1) ?? []) : [];
  return { messages, form };
}

export function withParts(messages: PromptMessage[], parts: Part[]): PromptMessage[] {
  return messages.map((message, index) =>
    index === messages.length - 1 ? { ...message, parts: [...message.parts, ...parts] } : message,
  );
}
