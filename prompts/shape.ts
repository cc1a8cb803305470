import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** Providers refuse a schema with more than about a thousand values in its enums. */
const MAX_LISTED_IDS = 500;

interface Asking {
  /** Lists are cut to their `shortMax`, or else to the fewest items that they allow. */
  shortLists?: boolean;
  /** The sentence IDs that the prompt shows. */
  ids?: string[];
}

/**
 * The schema that a model is asked to meet, which is stricter than the check of its reply: every field is required,
 * but for those marked `unasked`, and a `sentenceId` must be one that was shown.
 */
export function askedSchema(schema: z.ZodType, { shortLists, ids = [] }: Asking = {}): Schema {
  const { $schema, ...json } = z.toJSONSchema(schema);
  const listed = ids.length * (JSON.stringify(json).split('"sentenceId"').length - 1);
  const ask = ({ shortMax, sentenceId, ...node }: Schema): Schema => {
    if (sentenceId) return listed > 0 && listed <= MAX_LISTED_IDS ? { ...node, enum: ids } : node;
    if (node.type === 'array') {
      const short = Math.min(node.maxItems ?? Infinity, Math.max(Number(shortMax ?? 1), node.minItems ?? 0));
      return { ...node, items: ask(node.items as Schema), ...(shortLists && { maxItems: short }) };
    }
    if (!node.properties) return node;
    const fields = Object.entries(node.properties as Record<string, Schema>).filter(([, field]) => !field.unasked);
    const properties = Object.fromEntries(fields.map(([name, field]) => [name, ask(field)]));
    return { ...node, properties, required: Object.keys(properties) };
  };
  return ask(json);
}

/** A JSON schema in words. It takes a third of the schema's tokens, and has no placeholders for a weak model to copy. */
export function describeShape(schema: Schema): string {
  return fieldsOf(schema)
    .map(([name, field]) => `- ${name}: ${field}`)
    .join('\n');
}

function fieldsOf({ properties = {} }: Schema): [name: string, description: string][] {
  return Object.entries(properties).map(([name, field]) => [JSON.stringify(name), describe(field as Schema)]);
}

function describe(schema: Schema): string {
  const note = schema.description ? `, ${schema.description}` : '';
  if (schema.enum)
    return schema.description ?? `one of ${schema.enum.map((value) => JSON.stringify(value)).join(', ')}`;
  switch (schema.type) {
    case 'object':
      return `an object with ${fieldsOf(schema)
        .map(([name, field]) => `${name} (${field})`)
        .join(', ')}`;
    case 'array': {
      if (schema.description) return schema.description;
      const [least, most, item] = [schema.minItems ?? 0, schema.maxItems, schema.items as Schema];
      const items = item.type === 'string' ? 'sentences on' : 'items, each';
      return `a list of ${least === most ? most : `${least} to ${most}`} ${items} ${describe(item)}`;
    }
    case 'integer':
    case 'number':
      return `a ${schema.type === 'integer' ? 'whole ' : ''}number from ${schema.minimum} to ${schema.maximum}${note}`;
    case 'boolean':
      return `true or false${note}`;
    default:
      return schema.description ?? 'text';
  }
}
