import type { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** A JSON schema as a model reads it best, in about a third of the schema's tokens. */
export function describeShape(schema: Schema): string {
  return `{\n${fieldsOf(schema).join(',\n')}\n}`;
}

function fieldsOf({ properties = {} }: Schema): string[] {
  return Object.entries(properties).map(([name, field]) => `${JSON.stringify(name)}: ${describe(field as Schema)}`);
}

function describe(schema: Schema): string {
  const note = schema.description ? `: ${schema.description}` : '';
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  switch (schema.type) {
    case 'object':
      return `{${fieldsOf(schema).join(', ')}}`;
    case 'array': {
      const [least, most] = [schema.minItems ?? 0, schema.maxItems];
      return `[${describe(schema.items as Schema)}] (${least === most ? most : `${least} to ${most}`} items)`;
    }
    case 'integer':
    case 'number':
      return `<${schema.type} from ${schema.minimum} to ${schema.maximum}${note}>`;
    default:
      return `<${String(schema.type)}${note}>`;
  }
}
