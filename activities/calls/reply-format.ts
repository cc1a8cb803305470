import { describeProblems } from '../../domain/text/problems';
import { isObject } from '../../domain/text/json';
import { remembering } from '../../domain/remember';
import type { Message } from '../../domain/models/call';
import { schemaOf } from '../../workflows/protocols/catalog';
import { askedOf, askedSchema } from '../../prompts/shape';
import type { ReplySpec } from '../../prompts/task';
import type { ReplyFormat } from '../../providers/model';

/** Enough to tell that there are too many to list. */
const MAX_IDS = 1000;

/** The workflow has the schema itself, and checks the rest. */
const anyObject: ReplyFormat['validate'] = (value) =>
  isObject(value) ? { ok: true, value } : { ok: false, problems: 'expected an object' };

/** What to send of a reply's schema, and the check of the reply against it. */
export const formatOf = remembering((reply: ReplySpec, shortLists?: boolean, ids?: string[]): ReplyFormat => {
  if (reply.schema)
    return { name: reply.name, schema: askedOf(reply.schema, { shortLists, ids }), validate: anyObject };
  const schema = schemaOf(reply);
  return {
    name: reply.name,
    schema: askedSchema(schema, { shortLists, ids }),
    validate(value) {
      // Most schemas check one reply, which is quicker than compiling them.
      const parsed = schema.safeParse(value, { jitless: true });
      return parsed.success
        ? { ok: true, value: parsed.data }
        : { ok: false, problems: describeProblems(parsed.error) };
    },
  };
});

/** The IDs of the sentences that the messages show. */
export function idsShownIn(messages: Message[]): string[] {
  const ids = new Set(messages.flatMap(({ content }) => content.match(/(?<=^\[)[DT]\d+\.\d+(?=\] )/gm) ?? []));
  return [...ids].slice(0, MAX_IDS);
}
