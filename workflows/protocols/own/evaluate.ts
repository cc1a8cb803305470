import { z } from 'zod';
import { builtIn } from '..';
import { protocolNameSchema } from '../../../domain/config/settings';
import { outlineSchema, seatListSchema, stepSchema } from '../../../domain/debate/outline';
import { isObject } from '../../../domain/text/json';
import { nearest } from '../../../domain/text/nearest';
import { describeProblems } from '../../../domain/text/problems';
import { isSchema } from '../../../prompts/reply-task';
import { JUDGES } from '../decision/seats';
import type { ProtocolDefinition } from '../definition';
import * as exported from '../public';
import { settingsSchema } from '../schemas';
import { ProtocolError, Trace } from './trace';

/** A protocol's file with all that it imports, but for zod and `moot/protocol`. */
export interface Bundle {
  file: string;
  code: string;
  /** The file and line for each number that the code gives to `$at`. */
  places: string[];
}

export const MAX_TURNS = 1000;

const callable = z.custom<(...args: unknown[]) => unknown>(
  (value) => typeof value === 'function',
  'expected a function',
);
const definitionSchema = z.object({
  name: protocolNameSchema.refine(
    (name) => !builtIn(name.toLowerCase()),
    'a built-in protocol has this name: choose another',
  ),
  description: z.string().max(200).optional(),
  seats: z.union([seatListSchema.min(1), callable], 'expected a list of 1 to 50 names, or a function that gives one'),
  optionalSeats: seatListSchema.optional(),
  apart: outlineSchema.shape.apart,
  work: outlineSchema.shape.work,
  cites: z.boolean().optional(),
  depths: z.boolean().optional(),
  maxTurns: z.int().min(1).max(MAX_TURNS).optional(),
  settings: z.custom<z.ZodType>(isSchema, "expected a schema, from `import { z } from 'zod'`").optional(),
  wordings: z.array(z.object({ name: z.string().regex(/^[a-z\d_]{1,100}$/), text: z.string() })).optional(),
  replies: z.array(z.object({ name: z.string(), schema: callable })).optional(),
  resolveSettings: callable.optional(),
  guardedSettings: callable.optional(),
  estimate: callable.optional(),
  canConclude: callable.optional(),
  frame: callable.optional(),
  run: callable,
  render: callable.optional(),
});

/**
 * Runs the file's top level, and checks its definition. Each debate does this afresh, so that none sees another's
 * variables. The functions that seat and size a debate throw a `ProtocolError`; `run` and `frame` need a supervisor.
 */
export function evaluate(bundle: Bundle, log: object = console): { definition: ProtocolDefinition; trace: Trace } {
  const trace = new Trace(bundle.file, bundle.places);
  const given = exportOf(bundle, trace, log);
  if (!isObject(given))
    throw new ProtocolError(`${bundle.file}: it exports no protocol. Write \`export default defineProtocol({ … })\`.`);
  // The lines that made the definition are the last that ran.
  const where = trace.where;
  const keys = Object.keys(definitionSchema.shape);
  const unknownKey = Object.keys(given).find((key) => !keys.includes(key));
  if (unknownKey) {
    const guess = nearest(unknownKey, keys);
    throw new ProtocolError(
      `${where}: unknown key "${unknownKey}". ${guess ? `Did you mean "${guess}"?` : `Use: ${keys.join(', ')}.`}`,
    );
  }
  const parsed = definitionSchema.safeParse(given);
  if (!parsed.success) throw new ProtocolError(`${where}: ${describeProblems(parsed.error)}`);

  const checked = (key: string, schema: z.ZodType): unknown => {
    const own = given[key];
    if (typeof own !== 'function') return own;
    return (...args: unknown[]) => {
      try {
        const result = schema.safeParse(own(...args));
        if (!result.success) throw new Error(`what \`${key}\` gave is wrong: ${describeProblems(result.error)}`);
        return result.data;
      } catch (error) {
        throw trace.explain(error);
      }
    };
  };
  const { settings } = parsed.data;
  const definition = {
    apart: { seats: JUDGES, by: 'provider' },
    ...parsed.data,
    // A misspelt key would silently get its default.
    settings: settings instanceof z.ZodObject && !settings.def.catchall ? settings.strict() : settings,
    seats: checked('seats', seatListSchema.min(1)),
    resolveSettings: checked('resolveSettings', settingsSchema),
    estimate: checked('estimate', z.array(stepSchema).max(MAX_TURNS)),
    canConclude: checked('canConclude', z.boolean()),
  };
  return { definition: definition as ProtocolDefinition, trace };
}

function exportOf({ code }: Bundle, trace: Trace, log: object): unknown {
  const noTimer = (): never => {
    throw new Error('a protocol has no timers. It waits only for the debate.');
  };
  const module = { exports: {} as { default?: unknown; __esModule?: boolean } };
  const scope = {
    module,
    require: (name: string) => (name === 'zod' ? { ...z, z, default: z, __esModule: true } : exported),
    $at: trace.at,
    Promise: trace.Promise,
    setTimeout: noTimer,
    setInterval: noTimer,
    console: log,
  };
  try {
    new Function(...Object.keys(scope), code)(...Object.values(scope));
    const { exports } = module;
    return exports.default ?? (exports.__esModule || Object.keys(exports).length === 0 ? undefined : exports);
  } catch (error) {
    throw trace.explain(error);
  }
}
