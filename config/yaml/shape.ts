import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a zod schema accepts at one place in a file. With no forms, it accepts anything. */
export class Shape {
  private constructor(
    private readonly root: JsonSchema,
    readonly forms: JsonSchema[],
  ) {}

  static of(schema: z.ZodType): Shape {
    const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
    return new Shape(root, []).around([root]);
  }

  takes(type: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'null'): boolean {
    return this.forms.some((form) => [form.type].flat().includes(type));
  }

  /** Any text, as opposed to one of a few words. */
  get takesText(): boolean {
    return this.forms.some((form) => [form.type].flat().includes('string') && !form.enum && !form.const);
  }

  get words(): string[] {
    return this.forms.flatMap((form) => form.enum ?? [form.const]).filter((word) => typeof word === 'string');
  }

  get keys(): string[] {
    return [...new Set(this.forms.flatMap((form) => Object.keys(form.properties ?? {})))];
  }

  /** Whether a key outside `keys` is a mistake, and not a name that the user chose. */
  get closed(): boolean {
    const objects = this.forms.filter((form) => form.type === 'object');
    return objects.length > 0 && objects.every((form) => form.additionalProperties === false);
  }

  get item(): Shape {
    return this.around(this.forms.map((form) => form.items));
  }

  field(key: string): Shape {
    return this.around(
      this.forms.map(({ properties = {}, additionalProperties }) =>
        Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
      ),
    );
  }

  private around(schemas: unknown[]): Shape {
    const formsOf = (schema: unknown): JsonSchema[] => {
      if (typeof schema !== 'object' || schema === null || Array.isArray(schema)) return [];
      const { $ref, anyOf, oneOf, allOf, type } = schema as JsonSchema;
      if ($ref) return formsOf($ref === '#' ? this.root : this.root.$defs?.[$ref.replace('#/$defs/', '')]);
      return type ? [schema as JsonSchema] : (anyOf ?? oneOf ?? allOf ?? []).flatMap(formsOf);
    };
    return new Shape(this.root, schemas.flatMap(formsOf));
  }
}

/** The known name that `typed` is another spelling of: `Max-Tokens` and `maxTokens` are `max_tokens`. */
export function spelledAs(typed: string, known: readonly string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return known.includes(typed) ? typed : known.find((name) => plain(name) === plain(typed));
}
