import { z } from 'zod';
import { describeProblems } from '../domain/text/problems';
import { remembering } from '../domain/remember';
import { schemaOf } from '../workflows/protocols/catalog';
import type { ReplySpec } from '../prompts/task';
import type { ReplyFormat } from '../providers/model';

/** What to send of a reply's schema, and the check of the reply against it. */
export const formatOf = remembering((reply: ReplySpec, shortLists?: boolean): ReplyFormat => {
  const schema = schemaOf(reply);
  const { $schema, ...json } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      if (shortLists && jsonSchema.type === 'array') jsonSchema.maxItems = Math.max(1, jsonSchema.minItems ?? 0);
    },
  });
  return {
    name: reply.name,
    schema: json,
    validate(value) {
      // Most schemas check one reply, which is quicker than compiling them.
      const parsed = schema.safeParse(value, { jitless: true });
      return parsed.success
        ? { ok: true, value: parsed.data }
        : { ok: false, problems: describeProblems(parsed.error) };
    },
  };
});
