import { z } from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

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
export function askedSchema(schema: z.ZodType, asking?: Asking): Schema {
  const { $schema, ...json } = z.toJSONSchema(schema);
  return askedOf(json, asking);
}

export function askedOf(json: Schema, { shortLists, ids }: Asking = {}): Schema {
  const listed = (ids?.length ?? 0) * (JSON.stringify(json).split('"sentenceId"').length - 1);
  const ask = ({ shortMax, sentenceId, ...node }: Schema): Schema => {
    if (sentenceId) return listed > 0 && listed <= MAX_LISTED_IDS ? { ...node, enum: ids } : node;
    if (node.type === 'array' && node.items && !node.prefixItems) {
      const short = Math.min(node.maxItems ?? Infinity, Math.max(Number(shortMax ?? 1), node.minItems ?? 0));
      const items = node.items as Schema;
      // With no ID in the prompt, any would be made up.
      const none = Boolean(items.sentenceId) && ids?.length === 0 && !node.minItems;
      return { ...node, items: ask(items), ...((shortLists || none) && { maxItems: none ? 0 : short }) };
    }
    if (!node.properties) return node;
    const fields = Object.entries(node.properties as Record<string, Schema>).filter(([, field]) => !field.unasked);
    const properties = Object.fromEntries(fields.map(([name, field]) => [name, ask(field)]));
    return { ...node, properties, required: Object.keys(properties) };
  };
  return ask(json);
}

/**
 * A JSON schema in words. It takes a third of the schema's tokens, and has no placeholders for a weak model to copy.
 * The description of a list or a choice stands for its shape, unless `whole` asks for both.
 */
export function describeShape(schema: Schema, { whole = false } = {}): string {
  return fieldsOf(schema, whole)
    .map(([name, field]) => `- ${name}: ${field}`)
    .join('\n');
}

function fieldsOf({ properties = {} }: Schema, whole: boolean): [name: string, description: string][] {
  return Object.entries(properties).map(([name, field]) => [JSON.stringify(name), describe(field as Schema, whole)]);
}

function describe(schema: Schema, whole: boolean): string {
  const { type, description, properties, prefixItems } = schema;
  const note = description ? `, ${description}` : '';
  if (description && !whole && (schema.enum || type === 'array')) return description;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (values) return `one of ${values.map((value) => JSON.stringify(value)).join(', ')}${note}`;
  const forms = schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) && type.map((one): Schema => ({ type: one })));
  if (forms) return forms.map((form) => describe(form, whole)).join(' or ') + note;
  switch (type) {
    case 'object': {
      const fields = fieldsOf(schema, whole).map(([name, field]) => `${name} (${field})`);
      return `an object${properties ? ` with ${fields.join(', ')}` : ''}${whole || !properties ? note : ''}`;
    }
    case 'array': {
      if (prefixItems)
        return `a list of: ${prefixItems.map((item) => describe(item as Schema, whole)).join('; ')}${note}`;
      const [least, most, item] = [schema.minItems ?? 0, schema.maxItems, (schema.items ?? {}) as Schema];
      const size = most === undefined ? `${least} or more` : least === most ? most : `${least} to ${most}`;
      const items = item.type === 'string' && !whole ? 'sentences on' : 'items, each';
      return `${description ? `${description}: ` : ''}a list of ${size} ${items} ${describe(item, whole)}`;
    }
    case 'integer':
    case 'number':
      return `a ${type === 'integer' ? 'whole ' : ''}number${rangeOf(schema)}${note}`;
    case 'boolean':
      return `true or false${note}`;
    case 'null':
      return 'null';
    default:
      return [description ?? 'text', whole && schema.format && `as ${schema.format}`].filter(Boolean).join(' ');
  }
}

function rangeOf({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): string {
  const bounds = {
    from: minimum,
    over: exclusiveMinimum,
    [minimum === undefined ? 'up to' : 'to']: maximum,
    under: exclusiveMaximum,
  };
  return Object.entries(bounds)
    .map(([word, bound]) => (bound === undefined ? '' : ` ${word} ${bound}`))
    .join('');
}
