import { isObject } from '../domain/text/json';

type Schema = Record<string, unknown>;

/** llama.cpp writes a bound out as that many grammar rules, and gives up at 2000. */
const MAX_LENGTH = 1000;
const DEEPEST_REFERENCE = 8;
/** Strict modes and grammar compilers reject these, or ignore the whole schema for them. They are checked locally. */
const TROUBLESOME = ['$schema', 'default', 'pattern', 'uniqueItems', 'propertyNames', 'multipleOf'];
const PLAIN = ['type', 'properties', 'required', 'additionalProperties', 'items', 'enum', 'description', 'anyOf'];
const BOUNDS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
];

function mapChildren(schema: Schema, change: (child: Schema) => Schema): Schema {
  const one = (child: unknown): unknown => (isObject(child) ? change(child) : child);
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => {
      if (['properties', '$defs', 'definitions'].includes(keyword) && isObject(value)) {
        return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, one(child)]))];
      }
      if (!['items', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'].includes(keyword)) return [keyword, value];
      return [keyword, Array.isArray(value) ? value.map(one) : one(value)];
    }),
  );
}

function keep(schema: Schema, wanted: (keyword: string, value: unknown) => boolean): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([keyword, value]) => wanted(keyword, value)));
}

/** Strict mode wants every property required, and no others allowed. */
function closed(schema: Schema): Schema {
  if (!isObject(schema.properties)) return schema;
  return { ...schema, required: Object.keys(schema.properties), additionalProperties: false };
}

/** zod gives every integer these bounds. */
const isUnbounded = (value: unknown): boolean =>
  typeof value === 'number' && Math.abs(value) >= Number.MAX_SAFE_INTEGER;

/** The schema with its enums, ranges and item counts, in the form that strict decoders take. */
export function fullSchema(schema: Schema): Schema {
  const kept = keep(schema, (keyword, value) => {
    if (keyword === 'maxLength' || keyword === 'maxItems') return Number(value) <= MAX_LENGTH;
    return !TROUBLESOME.includes(keyword) && !isUnbounded(value);
  });
  return closed(mapChildren(kept, fullSchema));
}

/** Only the keywords that every provider takes. Bounds move into descriptions, and null stops being a choice. */
export function plainSchema(root: Schema): Schema {
  function simplify(schema: Schema, references: number): Schema {
    const { $ref, anyOf, oneOf, ...rest } = schema;
    if (typeof $ref === 'string') {
      const path = $ref.split('/').slice(1);
      const target = path.reduce<unknown>((node, key) => (isObject(node) ? node[key] : undefined), root);
      return isObject(target) && references < DEEPEST_REFERENCE ? simplify({ ...target, ...rest }, references + 1) : {};
    }
    const choices = [anyOf ?? oneOf].flat().filter((choice) => isObject(choice) && choice.type !== 'null');
    if (choices.length === 1) return simplify({ ...(choices[0] as Schema), ...rest }, references);

    if (choices.length > 1) rest.anyOf = choices;
    if ('const' in rest) rest.enum = [rest.const];
    if (Array.isArray(rest.type)) rest.type = rest.type.find((type) => type !== 'null');
    const bounds = BOUNDS.filter((name) => name in rest && !isUnbounded(rest[name]));
    if (bounds.length > 0) {
      const stated = bounds.map((name) => `${name} ${rest[name]}`).join(', ');
      rest.description = `${rest.description ?? ''} (${stated})`.trim();
    }
    const plain = keep(rest, (keyword) => PLAIN.includes(keyword));
    return closed(mapChildren(plain, (child) => simplify(child, references)));
  }
  return simplify(root, 0);
}
