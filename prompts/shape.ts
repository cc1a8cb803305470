import type { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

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
