import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { bundleWorkflowCode, DefaultLogger, type BundleOptions } from '@temporalio/worker';
import type { ProtocolFile } from '../domain/config/config';
import { InputError, messageOf } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import { hashOfFile, type Built, type Compiled } from './compiled';
import { instrument } from './instrument';
import { sha256 } from '../disk/sha256';
import { withOwnModuleCache } from '../workflows/sdk-workarounds/module-cache';

/** The code goes into each debate's history, in one payload with its record. */
const MAX_BYTES = 800_000;

/** moot hands these to the code itself, so a protocol's folder needs no node_modules. */
const PROVIDED: Record<string, string> = { 'moot/protocol': 'moot/protocol', zod: 'zod', 'zod/v4': 'zod' };

type WebpackConfiguration = ReturnType<NonNullable<BundleOptions['webpackConfigHook']>>;

/** As much of webpack's account of a run as is used here. */
interface Compilation {
  errors: { message: string; module?: { resource?: string } | null }[];
  modules: Iterable<object>;
  missingDependencies: Iterable<string>;
}

/** Bundles a protocol's file with Temporal's bundler. A mistake in it comes back as a problem, with its line. */
export async function bundleProtocol(file: ProtocolFile): Promise<Compiled> {
  const began = Date.now();
  const path = realpathSync(file.path);
  const labelOf = (other: string): string =>
    other === path
      ? file.label
      : (/node_modules.*/.exec(other)?.[0] ?? join(dirname(file.label), relative(dirname(path), other)));
  let compilation: Compilation | undefined;
  const bundling = bundleWorkflowCode({
    workflowsPath: path,
    logger: new DefaultLogger('ERROR', () => undefined),
    webpackConfigHook: (config) => configure(config, path, labelOf, (done) => (compilation = done)),
  });
  const { code, failure } = await bundling.then(
    (bundled) => ({ ...bundled, failure: undefined }),
    (error: unknown) => ({ code: '', failure: error }),
  );
  if (!compilation) throw failure;

  const resources = [...compilation.modules].flatMap((module) => ('resource' in module ? String(module.resource) : []));
  const files = [...new Set([path, ...resources.filter(isAbsolute).sort()])];
  const missing = failure ? [...compilation.missingDependencies] : [];
  const inputs = Object.fromEntries([file.path, ...files, ...missing].map((input) => [input, hashOfFile(input)]));
  // The hashes would be of other words than the bundle's.
  const editedSince = (input: string, { mtimeMs } = statSync(input)): boolean =>
    mtimeMs > began && mtimeMs <= Date.now();
  if (files.some((input) => editedSince(input))) return bundleProtocol(file);

  const [error = { message: messageOf(failure) }] = compilation.errors;
  if (failure) return { inputs, problem: describe(error, path, labelOf) };
  try {
    return { inputs, ...finish(code, files, labelOf) };
  } catch (problem) {
    return {
      inputs,
      problem: problem instanceof InputError ? problem.message : `${file.label}: ${messageOf(problem)}`,
    };
  }
}

function finish(mapped: string, files: string[], labelOf: (path: string) => string): Built {
  const file = labelOf(files[0] as string);
  const { code, places } = instrument(mapped);
  const bundle = { file, code: withOwnModuleCache(code), places };
  if (Buffer.byteLength(JSON.stringify(bundle)) > MAX_BYTES)
    throw new InputError(`${file}: with what it imports, it is over ${MAX_BYTES / 1000} kB once bundled. Import less.`);
  const hashes = files.map((path) => hashOfFile(path) as string);
  const texts = files
    .filter((path, index) => index === 0 || !path.includes('node_modules'))
    .map((path) => [labelOf(path), readFileSync(path, 'utf8')]);
  return {
    bundle,
    hash: hashes.length > 1 ? sha256(hashes.join('\n')) : (hashes[0] as string),
    source: JSON.stringify(Object.fromEntries(texts)),
  };
}

/** From a bundle of workflows to one module, which leaves out the SDK and what moot provides. */
function configure(
  config: WebpackConfiguration,
  path: string,
  labelOf: (path: string) => string,
  onDone: (compilation: Compilation) => void,
): WebpackConfiguration {
  const { loader } = (config.module?.rules?.at(-1) as { use: { loader: string } }).use;
  // Before ES2017 an async function is made from `Promise`, which moot then supplies.
  const jsc = { target: 'es2016', parser: { syntax: 'typescript' }, transform: { verbatimModuleSyntax: true } };
  const options = { swcrc: false, sourceMap: true, isModule: 'unknown', jsc };
  return {
    ...config,
    context: dirname(path),
    entry: path,
    resolve: {
      extensions: ['.ts', '.js', '.mts', '.mjs', '.json'],
      extensionAlias: { '.js': ['.js', '.ts'], '.mjs': ['.mjs', '.mts'] },
    },
    externals: async ({ request = '' }) => {
      if (Object.hasOwn(PROVIDED, request)) return `commonjs ${PROVIDED[request]}`;
      if (isBuiltin(request) || /^(node:|@temporalio\/|moot$)/.test(request)) throw new Error(`Refused '${request}'`);
      return undefined;
    },
    module: {
      parser: { javascript: { dynamicImportMode: 'eager' } },
      rules: [
        {
          test: /\.[cm]?[jt]s$/,
          type: 'javascript/auto',
          resolve: { fullySpecified: false },
          use: { loader, options },
        },
      ],
    },
    node: false,
    output: {
      ...config.output,
      library: { type: 'commonjs2' },
      pathinfo: false,
      devtoolModuleFilenameTemplate: ({ absoluteResourcePath: source }: { absoluteResourcePath: string }) =>
        isAbsolute(source) ? labelOf(source) : `webpack/${source}`,
    },
    plugins: [
      ...(config.plugins ?? []),
      ({ hooks, webpack }) => {
        // The SDK refuses a bundle without a module cache, which a file that imports nothing would lack.
        hooks.compilation.tap('moot', ({ hooks: { additionalTreeRuntimeRequirements: needs } }) =>
          needs.tap('moot', (_, needed) => void needed.add(webpack.RuntimeGlobals.require)),
        );
        hooks.done.tap('moot', ({ compilation }) => onDone(compilation));
      },
    ],
  };
}

function describe(
  { message, module }: Compilation['errors'][number],
  path: string,
  labelOf: (path: string) => string,
): string {
  const text = stripVTControlCharacters(message);
  const file = module?.resource && isAbsolute(module.resource) ? module.resource : path;
  const [, how, request] = /(Refused|Can't resolve) '(.+?)'/.exec(text) ?? [];
  if (request) {
    // webpack's own line is of the compiled code.
    const lines = readFileSync(file, 'utf8').split('\n');
    const line = lines.findIndex(
      (one) => /\b(from|import|require)\W+$/.test(one.split(request)[0] ?? '') && one.includes(request),
    );
    const why =
      how === 'Refused'
        ? `a protocol cannot import '${request}'. It has no files or network: only 'moot/protocol', 'zod' and pure code.`
        : `there is no '${request}' to import. Check the path, or install the package beside the protocol.`;
    return `${labelOf(file)}${line < 0 ? '' : `:${line + 1}`}: ${why}`;
  }
  const [, what] = /^\s*(?:Error:)?\s*[x×] (.+)$/m.exec(text) ?? [];
  // The compiler quotes a few lines, and draws a mark under the one at fault.
  const [, line] = /^\s*(\d+) [|│].*\n\s*[:·] /m.exec(text) ?? /:(\d+):\d+\]/.exec(text) ?? [];
  return `${labelOf(file)}${line ? `:${line}` : ''}: ${what ? `syntax error: ${what}` : oneLine(text, 300)}`;
}
