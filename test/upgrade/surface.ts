import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Command } from 'commander';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { z } from 'zod';
import { newProject, type Project } from '../support/project';
import { until } from '../support/harness';

/** The names that other programs depend on, by kind. `KEY=VALUE` is one of the fixed values that a key takes. */
export type Surface = Record<string, string[]>;

type Schema = z.core.JSONSchema.JSONSchema;
type Body = { content?: Record<string, { schema: Schema }> };
interface Operation {
  parameters?: { name: string; in: string }[];
  requestBody?: Body;
  responses: Record<string, Body>;
}

/** A file for each release, named by its version. */
export const SURFACES = join(__dirname, '../fixtures/surface');
const RECORD_ROUTE = 'GET /debates/{id}';

/** Reads the surface of the built clone at `root`. */
export async function collectSurface(root: string): Promise<Surface> {
  const { bin, exports } = load(root, 'package.json');
  const main = join(root, bin.moot);
  const project = await newProject({}, {}, main);
  try {
    const surface: Surface = {
      ...commandLine(load(root, 'dist/cli/program').createProgram()),
      'config keys': keysOf(findExport(root, 'anyConfigSchema')),
      'brief keys': keysOf(findExport(root, 'briefFileSchema')),
      'workflow input keys': keysOf(findExport(root, 'debateInputSchema')),
      ...library(root, exports),
      ...(await httpApi(project)),
      'MCP tools': await mcpTools(project, main),
      'Temporal names': temporalNames(root),
    };
    return Object.fromEntries(Object.entries(surface).map(([kind, names]) => [kind, [...new Set(names)].sort()]));
  } finally {
    await project.close();
  }
}

/** A key that had fixed values and now takes any has lost none of them. */
export function missingNames(released: string[], today: string[]): string[] {
  const restricted = new Set(today.filter((name) => name.includes('=')).map((name) => name.split('=')[0]));
  const names = new Set(today);
  return released.filter((name) => !names.has(name) && (!name.includes('=') || restricted.has(name.split('=')[0])));
}

function load(root: string, file: string) {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the clone is chosen at run time
  return require(join(root, file));
}

/** By name, since files move from one release to the next. */
function findExport(root: string, name: string) {
  const files = globSync('dist/{config,domain,workflows}/**/*.js', { cwd: root });
  const file = files.find((path) => readFileSync(join(root, path), 'utf8').includes(`\nexports.${name} = `));
  if (!file) throw new Error(`Nothing in ${root}/dist exports ${name}. If it was renamed, look for both names here.`);
  return load(root, file)[name];
}

function commandLine(program: Command): Surface {
  const under = (command: Command, path: string): [string, Command][] => [
    [path, command],
    ...command.commands.flatMap((inner) =>
      [inner.name(), ...inner.aliases()].flatMap((name) => under(inner, `${path} ${name}`)),
    ),
  ];
  const commands = under(program, program.name());
  return {
    commands: commands.map(([path]) => path),
    flags: commands.flatMap(([path, { options }]) =>
      options.flatMap(({ short, long, required }) =>
        [short, long].filter(Boolean).map((flag) => `${path} ${flag}${required ? ' VALUE' : ''}`),
      ),
    ),
  };
}

function keysOf(schema: z.ZodType): string[] {
  return fieldsOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
}

/** Paths such as `turns[].seat`, `seats.*.model` and `status=running`. */
function fieldsOf(schema: unknown, path = ''): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const {
    properties = {},
    items,
    additionalProperties,
    anyOf = [],
    oneOf = [],
    allOf = [],
    ...rest
  } = schema as Schema;
  const at = (key: string) => (path ? `${path}.${key}` : key);
  const values = rest.enum ?? ('const' in rest ? [rest.const] : []);
  return [
    ...values.map((value) => `${path}=${value}`),
    ...Object.entries(properties).flatMap(([key, field]) => [at(key), ...fieldsOf(field, at(key))]),
    ...fieldsOf(items, `${path}[]`),
    ...fieldsOf(additionalProperties, at('*')),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((form) => fieldsOf(form, path)),
  ];
}

function library(root: string, exports: Record<string, string | { default: string }>): Surface {
  const entries = Object.entries(exports).flatMap(([subpath, entry]) =>
    typeof entry === 'string' ? [] : [{ module: join('moot', subpath), file: entry.default }],
  );
  const { Moot } = load(root, entries.find(({ module }) => module === 'moot')!.file);
  const methodsOf = (owner: object) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
      .map(([name]) => name);
  return {
    exports: entries.flatMap(({ module, file }) => Object.keys(load(root, file)).map((name) => `${module} ${name}`)),
    'methods of Moot': [...methodsOf(Moot).map((name) => `static ${name}`), ...methodsOf(Moot.prototype)],
    'exported types': entries.flatMap(({ module, file }) =>
      declaredBy(join(root, file.replace(/dist\/(.*)\.js$/, '$1.ts')))
        .filter((name) => !(name in load(root, file)))
        .map((name) => `${module} ${name}`),
    ),
  };
}

/** Other packages' types are left unread: they take seconds, and add no name. */
function declaredBy(source: string): string[] {
  const options = { noLib: true, types: [] };
  const host = ts.createCompilerHost(options);
  host.fileExists = (file) => !file.includes('/node_modules/') && ts.sys.fileExists(file);
  const program = ts.createProgram([source], options, host);
  const checker = program.getTypeChecker();
  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(source)!)!)
    .map(({ name }) => name);
}

async function httpApi(project: Project): Promise<Surface> {
  const { seen, child } = project.background('serve', '--port', '0');
  await until(() => seen.out.endsWith('\n') || child.exitCode !== null, 'moot serve');
  if (!seen.out) throw new Error(seen.err);
  const url = seen.out.trim();
  const document = await fetch(`${url}/openapi.json`);
  const { paths } = (await document.json()) as { paths: Record<string, Record<string, Operation>> };
  const operations = new Map(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation] as const),
    ),
  );
  const fieldsIn = (body?: Body) => Object.values(body?.content ?? {}).flatMap(({ schema }) => fieldsOf(schema));
  const record = fieldsIn(operations.get(RECORD_ROUTE)?.responses[200]);
  // The document lists neither itself nor the page.
  const unlisted = ['GET /openapi.json', ...((await fetch(url)).ok ? ['GET /'] : [])];
  return {
    'HTTP routes': [...operations.keys(), ...unlisted],
    'HTTP fields': [...operations].flatMap(([route, { parameters = [], requestBody, responses }]) => [
      ...parameters.map((parameter) => `${route} ${parameter.in} ${parameter.name}`),
      ...fieldsIn(requestBody).map((field) => `${route} body ${field}`),
      ...Object.entries(responses)
        .filter(([status]) => status.startsWith('2'))
        .map(([status, body]) => [status, fieldsIn(body)] as const)
        .flatMap(([status, fields]) =>
          (`${fields}` === `${record}` ? ['the record'] : fields).map((field) => `${route} ${status} ${field}`),
        ),
    ]),
    'record fields': record,
  };
}

async function mcpTools({ cwd, env }: Project, main: string): Promise<string[]> {
  const client = new Client({ name: 'surface', version: '1' });
  const server = { command: process.execPath, args: [main, 'mcp'], cwd, env: env as Record<string, string> };
  await client.connect(new StdioClientTransport(server));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema, outputSchema }) => [
    name,
    ...fieldsOf(inputSchema).map((field) => `${name} input ${field}`),
    ...fieldsOf(outputSchema).map((field) => `${name} output ${field}`),
  ]);
}

function temporalNames(root: string): string[] {
  const { TASK_QUEUE, SEARCH_ATTRIBUTES, ...definitions } = load(root, 'dist/workflows/definitions');
  const messages = Object.values<{ type?: string; name?: string }>(definitions).filter(({ type }) => type);
  return [
    `task queue ${TASK_QUEUE}`,
    ...Object.keys(load(root, 'dist/workflows/index')).map((name) => `workflow ${name}`),
    ...messages.map(({ type, name }) => `${type} ${name}`),
    ...Object.values(SEARCH_ATTRIBUTES).map((name) => `search attribute ${name}`),
  ];
}
