import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../../disk/package';
import type { Provider } from '../../domain/models/provider';
import { claimsOf } from './credentials';
import { Failure } from '../errors/failure';

const TIMEOUT_MS = 30_000;
const MAX_BYTES = 64 * 1024;
/** A token this near its end is not worth starting a request with. */
const EXPIRY_MARGIN_MS = 60_000;

interface Ended {
  code?: unknown;
  killed?: boolean;
  stderr?: string;
}

function causeOf({ code, killed }: Ended): string {
  if (code === 'ENOENT') return 'was not found';
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'printed over 64 KB';
  return killed
    ? `did not finish in ${TIMEOUT_MS / 1000} s`
    : `failed (${typeof code === 'number' ? 'exit code ' : ''}${code})`;
}

const SIGN_IN_MENDS = {
  azure: 'Run `az login`, or give the worker a managed identity or a service principal.',
  aws: 'Run `aws sso login`, or give the worker a role or AWS_BEARER_TOKEN_BEDROCK.',
  google: 'Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.',
};

/** The clouds' SDKs are large and read the process's environment, so the sign-in is a program of its own. */
const commandOf = ({ api_key_command, sign_in = 'azure', base_url }: Provider): string[] =>
  api_key_command ?? [process.execPath, packagePath('dist/config/sign-in.js'), sign_in, new URL(base_url).hostname];

/** A failure shows neither the arguments nor the output of the config's command, since either may hold a secret. */
function failureOf({ name, api_key_command, sign_in = 'azure' }: Provider, cause: string, said = ''): Failure {
  const [message, mend] = api_key_command
    ? [
        `The key command of ${name}, ${api_key_command[0]}, ${cause}.`,
        `Run providers.${name}.api_key_command yourself to see why. You may need to sign in again.`,
      ]
    : [`The sign-in for ${name} ${said.trim() ? `failed: ${said.trim()}` : cause}`, SIGN_IN_MENDS[sign_in]];
  return new Failure('auth', message, { mend, free: true });
}

async function run(provider: Provider, env: NodeJS.ProcessEnv): Promise<string> {
  const [program = '', ...args] = commandOf(provider);
  const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL' as const, maxBuffer: MAX_BYTES };
  try {
    const running = promisify(execFile)(program, args, { env, cwd: provider.command_dir, ...limits });
    running.child.stdin?.end();
    const key = (await running).stdout.trim();
    if (/^[!-~]+$/.test(key)) return key;
    throw failureOf(provider, key ? 'printed more than a key' : 'printed nothing');
  } catch (error) {
    throw error instanceof Failure ? error : failureOf(provider, causeOf(error as Ended), (error as Ended).stderr);
  }
}

function hasExpired(key: string): boolean {
  const exp = claimsOf(key)?.exp;
  return typeof exp === 'number' && exp * 1000 - EXPIRY_MARGIN_MS < Date.now();
}

/** Runs each `api_key_command` once for all requests, and keeps its key in memory only. */
export class KeyCommands {
  private readonly keys = new Map<string, Promise<string>>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Runs the command again when its key has expired, or is the one that was `rejected`. */
  async keyFor(provider: Provider, rejected?: string): Promise<string> {
    const id = JSON.stringify([commandOf(provider), provider.command_dir]);
    const held = this.keys.get(id);
    const key = held && (await held);
    if (key && key !== rejected && !hasExpired(key)) return key;

    // Another request may have started the command meanwhile.
    const latest = this.keys.get(id);
    if (latest && latest !== held) return latest;
    const fresh = run(provider, this.env);
    this.keys.set(id, fresh);
    fresh.catch(() => this.keys.delete(id));
    return fresh;
  }
}
