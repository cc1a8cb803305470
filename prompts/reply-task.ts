import { z } from 'zod';
import { isObject } from '../domain/text/json';
import { describeProblems } from '../domain/text/problems';
import { askedOf, describeShape, type Schema } from './shape';
import { formText, messagesOf, type ReplyType, type Task, type TaskSpec } from './task';

export function isSchema(value: unknown): value is z.ZodType {
  return value instanceof z.ZodType;
}

/**
 * A structured task whose schema no worker knows by name. Its JSON form goes with the request, and the workflow checks
 * the reply, since refinements cannot travel. The turn holds the reply as the model wrote it.
 */
export function replyTask<Reply extends object>(
  kind: string,
  schema: z.ZodType<unknown, Reply>,
  spec: TaskSpec,
): Task<Reply> {
  const json = jsonSchemaOf(schema);
  if (!json.properties) throw new Error('The schema of a task must be an object, as from z.object().');
  const form = formText(describeShape(askedOf(json), { whole: true }));
  return {
    ...spec,
    kind,
    reply: { name: kind, params: null, schema: json },
    compose: (say) => messagesOf(spec.compose(say), form),
    read(content) {
      try {
        const { error } = schema.safeParse(content);
        return error ? { problems: describeProblems(error) } : { content };
      } catch {
        // The schema is at fault and not the model. Whoever parses the turn meets the error again.
        return { content };
      }
    },
  };
}

/** The same task for a worker that does not know its type of reply. The model is asked the same. */
export function sendingSchema<Reply>(task: Task<Reply>, type: ReplyType<unknown, unknown>): Task<Reply> {
  const schema = type.schema(task.reply?.params);
  const { $schema, ...json } = z.toJSONSchema(schema);
  return {
    ...task,
    reply: { name: type.name, params: null, schema: json },
    read(content) {
      const { data, error } = schema.safeParse(content);
      return error ? { problems: describeProblems(error) } : { content: data as Record<string, unknown> };
    },
  };
}

/** In the strict form that providers take: no other keys, and every key given. */
export function jsonSchemaOf(schema: z.ZodType): Schema {
  const { $schema, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema: node }) {
      delete node.default;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (isObject(node.properties))
        Object.assign(node, { required: Object.keys(node.properties), additionalProperties: false });
    },
  });
  return json;
}
