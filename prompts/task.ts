import { z } from 'zod';
import type { PromptMessage } from '../domain/models/prompt';
import { remembering } from '../domain/remember';
import { describeShape } from './shape';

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
  /** Absent for free text. */
  reply?: ReplySpec;
  compose(say: Say): PromptMessage[];
  /** Never set: it only carries the reply's type. */
  answer?: Reply;
}

type Parts = (PromptMessage['parts'][number] | false | undefined)[];
type TaskSpec = Pick<Task<unknown>, 'about' | 'closing'> & {
  /** Put what stays the same first, so that a provider can reuse the prefix. */
  compose(say: Say): { system?: string; user: Parts };
};

function messagesOf({ system, user }: ReturnType<TaskSpec['compose']>, ...after: string[]): PromptMessage[] {
  const parts = [...user, ...after].filter((part): part is PromptMessage['parts'][number] => Boolean(part));
  return [...(system ? [{ role: 'system' as const, parts: [system] }] : []), { role: 'user', parts }];
}

const formOf = remembering(
  (type: ReplyType<unknown, unknown>, params: unknown): string =>
    `Reply with one JSON object and nothing else. Its keys are:\n${describeShape(z.toJSONSchema(type.schema(params)))}`,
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
    compose: (say) => messagesOf(spec.compose(say), formOf(type, params)),
  };
}

export function textTask(kind: string, spec: TaskSpec): Task<Text> {
  return { ...spec, kind, compose: (say) => messagesOf(spec.compose(say)) };
}
