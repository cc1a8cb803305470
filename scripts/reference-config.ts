import { z } from 'zod';
import { anyConfigSchema } from '../config/council-format';
import { HOSTED_PROVIDERS, knownProviders } from '../config/known-providers';
import { ADDRESSED_BY } from '../domain/models/find-provider';
import { briefFileSchema } from '../workflows/protocols/schemas';
import { settingsSchema } from '../workflows/protocols/schemas';

type Schema = z.core.JSONSchema.JSONSchema;

const HEADINGS = ['Key', 'Value', 'Default', 'Meaning'];
const CALL_OPTIONS = Object.keys(settingsSchema.shape.defaults.unwrap().shape);

/** Every key of a config and a brief, and the well-known providers. */
export function configPage(): string {
  const fields = fieldsOf(jsonSchemaOf(anyConfigSchema));
  const isSection = ([, field]: [string, Schema]): boolean => rowsUnder('', field).length > 0;
  const hosted = new Map(Object.entries(HOSTED_PROVIDERS));
  const providers = Object.entries(knownProviders({})).map(([name, { base_url, api_key_env }]) => [
    code(name),
    base_url ? code(base_url) : `from ${ADDRESSED_BY.get(name)}`,
    code(api_key_env),
    code(hosted.get(name)?.model),
  ]);
  return [
    '# Config reference',
    'Every key of `moot.yaml` and of a brief. [Configuration](configuration.md) explains how they are found and read.',
    'A duration is a number of seconds, or a number with a unit: `500ms`, `90s`, `5m`, `2h`, `7d`, `1w`, `7y`.',
    table(
      HEADINGS,
      fields.filter((field) => !isSection(field)).map(([key, field]) => row(key, field, false)),
    ),
    ...fields
      .filter(isSection)
      .flatMap(([key, field]) => [`## ${key}`, field.description ?? '', table(HEADINGS, rowsUnder(key, field))]),
    '## Well-known providers',
    table(['Name', 'Address', 'Key', 'Seated when no model is configured'], providers),
    '## A brief',
    table(HEADINGS, rowsUnder('', jsonSchemaOf(briefFileSchema))),
  ].join('\n\n');
}

function jsonSchemaOf(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}

function asSchema(value: unknown): Schema | undefined {
  return typeof value === 'object' && value !== null ? (value as Schema) : undefined;
}

function fieldsOf(schema: Schema): [string, Schema][] {
  return Object.entries(schema.properties ?? {}).map(([key, field]) => [key, asSchema(field) ?? {}]);
}

function rowsUnder(path: string, schema: Schema): string[][] {
  const [items, named] = [asSchema(schema.items), asSchema(schema.additionalProperties)];
  if (items) return rowsUnder(`${path}[]`, items);
  if (named) return rowsUnder(`${path}.NAME`, named);

  const fields = fieldsOf(schema);
  const sharesOptions = path !== 'defaults' && CALL_OPTIONS.every((key) => key in (schema.properties ?? {}));
  const rows = fields
    .filter(([key]) => !(sharesOptions && CALL_OPTIONS.includes(key)))
    .flatMap(([key, field]) => {
      const name = path ? `${path}.${key}` : key;
      return [row(name, field, schema.required?.includes(key) ?? false), ...rowsUnder(name, field)];
    });
  return sharesOptions ? [...rows, [code(`${path}.…`), '', '', 'Any key of [`defaults`](#defaults).']] : rows;
}

function row(name: string, field: Schema, required: boolean): string[] {
  const listed = Array.isArray(field.default) && field.default.length > 0 ? `[${field.default.join(', ')}]` : undefined;
  const preset = typeof field.default === 'object' ? listed : field.default?.toString();
  return [code(name), valueOf(field), required ? 'required' : code(preset), field.description ?? ''];
}

function valueOf(schema: Schema): string {
  const forms =
    schema.anyOf ?? (Array.isArray(schema.type) ? schema.type.map((type): Schema => ({ type })) : undefined);
  if (forms) {
    const types = forms.map(({ type }) => type).join();
    if (types === 'string,number') return 'duration';
    return types === 'string,number,boolean' ? 'text' : forms.map(valueOf).join('; or ');
  }
  if (schema.enum) return schema.enum.map((word) => code(String(word))).join(', ');
  const most = (limit: number | undefined, unit: string): string => (limit ? `, up to ${figure(limit)}${unit}` : '');
  switch (schema.type) {
    case 'array':
      return `list of ${valueOf({ ...asSchema(schema.items), maxLength: undefined })}${most(schema.maxItems, ' entries')}`;
    case 'number':
    case 'integer':
      return `${schema.type === 'integer' ? 'whole number' : 'number'}${rangeOf(schema)}`;
    case 'boolean':
      return '`true`, `false`';
    case 'object':
      return 'key-value pairs';
    default:
      return `text${most(schema.maxLength, ' characters')}`;
  }
}

function rangeOf({ minimum = -Infinity, maximum = Infinity, exclusiveMinimum }: Schema): string {
  if (typeof exclusiveMinimum === 'number') return ` over ${exclusiveMinimum}`;
  if (minimum <= Number.MIN_SAFE_INTEGER) return '';
  return maximum >= Number.MAX_SAFE_INTEGER ? ` from ${figure(minimum)}` : `, ${figure(minimum)} to ${figure(maximum)}`;
}

function figure(value: number): string {
  return value.toLocaleString('en-US');
}

function code(text: string | undefined): string {
  return text ? `\`${text}\`` : '';
}

function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}
