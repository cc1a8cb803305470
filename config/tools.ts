import { toMillis } from '../domain/config/duration';
import { MAX_TOOLS, type ToolEntry, type ToolServer } from '../domain/config/tools';
import type { Report } from './yaml/problems';

const MAX_TIMEOUT = '5m';

/** A variable that is not set matters only to a worker, which then goes without that server. */
export function resolveTools(
  entries: Record<string, ToolEntry>,
  { env, baseDir }: { env: NodeJS.ProcessEnv; baseDir: string },
  report: Report,
): ToolServer[] {
  if (Object.values(entries).flatMap(({ allow }) => allow).length > MAX_TOOLS)
    report(['tools'], `over ${MAX_TOOLS} tools are allowed in all: keep those that seats need`);
  return Object.entries(entries).map(([name, entry]) => {
    check(entry, (field, message) => report(['tools', name, ...field], message));
    const wanted = entry.url ? [entry.api_key_env ?? ''] : ['PATH', ...entry.env];
    const variables = wanted.flatMap((variable) =>
      typeof env[variable] === 'string' ? [[variable, env[variable]]] : [],
    );
    return { name, ...entry, cwd: baseDir, variables: Object.fromEntries(variables) };
  });
}

function check({ command, url, env, api_key_env, api_key_header, timeout }: ToolEntry, report: Report): void {
  if (!command === !url) report([], 'give either command, such as [node, crm.js], or url');
  if (command && /^$|^[^/\\]*\s/.test(command[0] ?? ''))
    report(['command'], 'no shell runs this: give the program and its arguments as a list, such as [node, crm.js]');
  if (url && env.length > 0) report(['env'], 'only a command gets variables: for a key, use api_key_env');
  if (command && api_key_env) report(['api_key_env'], 'this is for a url: give a command its variables in env');
  if (api_key_header && !api_key_env) report(['api_key_header'], 'add api_key_env, the variable that holds the key');
  if (url && (new URL(url).username || new URL(url).password))
    report(['url'], 'take the user name and password out of the URL, and use api_key_env');
  if (toMillis(timeout) > toMillis(MAX_TIMEOUT)) report(['timeout'], `a lookup may take ${MAX_TIMEOUT} at most`);
}
