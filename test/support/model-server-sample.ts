export type JsonSchema = Record<string, unknown>;

const WORDS = [
  ['Margins', 'Suppliers', 'Regulators', 'Customers', 'Engineers', 'Lenders', 'Rivals'],
  ['favour', 'question', 'delay', 'reward', 'resist', 'expect', 'outlast', 'shape', 'fund', 'test', 'follow'],
  [
    'staged',
    'early',
    'costly',
    'modest',
    'regional',
    'joint',
    'rapid',
    'cautious',
    'public',
    'lean',
    'annual',
    'bold',
    'quiet',
  ],
  ['pilots', 'contracts', 'audits', 'launches', 'mergers', 'upgrades', 'forecasts', 'hires', 'exits', 'reserves'],
];

/** Each call gives another sentence. */
export function sentences() {
  let count = 0;
  return () => {
    count += 1;
    return `${WORDS.map((words) => words[count % words.length]).join(' ')} ${count}.`;
  };
}

/** A value that fits the schema. The nth item of a list takes the nth value of an enum, so rankings have no repeats. */
export function sample(root: JsonSchema, sentence: () => string): unknown {
  const build = (schema: JsonSchema, nth: number): unknown => {
    const bound = (name: string) => {
      const value = schema[name];
      return typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined;
    };
    if (typeof schema.$ref === 'string') {
      const path = schema.$ref.split('/').slice(1);
      return build(
        path.reduce((node, key) => node[key] as JsonSchema, root),
        nth,
      );
    }
    if ('const' in schema) return schema.const;
    if (Array.isArray(schema.enum)) return schema.enum[nth % schema.enum.length];
    const choices = (schema.anyOf ?? schema.oneOf ?? schema.allOf) as JsonSchema[] | undefined;
    if (choices) return build(choices.find((choice) => choice.type !== 'null') ?? { type: 'null' }, nth);

    switch ([schema.type].flat()[0]) {
      case 'object':
        return Object.fromEntries(
          Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).map(([key, field]) => [
            key,
            build(field, nth),
          ]),
        );
      case 'array': {
        const length = Math.min(bound('minItems') || 1, bound('maxItems') ?? Infinity);
        return Array.from({ length }, (_, index) => build((schema.items ?? {}) as JsonSchema, index));
      }
      case 'integer': {
        const low = bound('minimum') ?? Math.min(1, bound('maximum') ?? 1);
        return Math.round((low + (bound('maximum') ?? low + 4)) / 2);
      }
      case 'number': {
        const low = bound('minimum') ?? 0;
        return low + 0.7 * ((bound('maximum') ?? low + 1) - low);
      }
      case 'boolean':
        return false;
      case 'null':
        return null;
      default:
        return sentence()
          .padEnd(bound('minLength') ?? 0, ' And so on.')
          .slice(0, bound('maxLength'));
    }
  };
  return build(root, 0);
}

/** The last JSON schema that a prompt spells out, on one line or indented. */
export function schemaInPrompt(text: string): JsonSchema | undefined {
  for (const candidate of (text.match(/\{".*\}|^\{\n[^]*?^\}/gm) ?? []).reverse()) {
    try {
      const schema = JSON.parse(candidate);
      if (schema.type === 'object' && schema.properties) return schema;
    } catch {
      // Braces in prose.
    }
  }
  return undefined;
}
