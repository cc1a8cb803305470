import { openProject, quiet } from '../support/stores';
import { startHttpServer } from '../../server/http';
import { BRIEF, kindOf, until, type useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

export const TOKENS = { MOOT_API_TOKEN: 'all-rights', T_RISK: 'risk', T_ACME: 'acme', T_READER: 'reader' };

export const NAMED = {
  tokens: {
    'Head of Risk': { token_env: 'T_RISK', rights: ['read', 'start', 'review'] },
    'Acme desk': { token_env: 'T_ACME', rights: ['read', 'start', 'review'], clients: ['acme'] },
    Auditor: { token_env: 'T_READER' },
  },
};

/** The judges are three apart on every argument. */
export const disputing: Script = (request) =>
  kindOf(request) === 'score' ? { json: { grounding: request.model === 'judge_a' ? 5 : 2 } } : undefined;

interface Call {
  token?: string;
  body?: unknown;
  method?: string;
  headers?: Record<string, string>;
}

/** Starts moot's HTTP server on the harness's Temporal, and stops it after the test. */
export function useServers(h: ReturnType<typeof useHarness>) {
  const stops: (() => Promise<void>)[] = [];
  afterEach(async () => {
    for (const stop of stops.splice(0).reverse()) await stop();
  });

  return async function serve(config: Record<string, object> = {}, env: NodeJS.ProcessEnv = {}, host = '127.0.0.1') {
    const stores = await openProject({ config: h.config(config), env: { ...h.env, ...env }, cwd: h.home });
    stops.push(() => stores.close());
    const { url, close } = await startHttpServer(stores, stores.project, quiet, { host, port: 0 });
    stops.push(close);

    async function call(path: string, { token = env.MOOT_API_TOKEN, body, method, headers }: Call = {}) {
      const isJson = body !== undefined && !(body instanceof FormData);
      const response = await fetch(url + path, {
        method: method ?? (body === undefined ? 'GET' : 'POST'),
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(isJson && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: isJson && typeof body !== 'string' ? JSON.stringify(body) : (body as string),
      });
      const text = await response.text();
      const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
      return { status: response.status, headers: response.headers, text, json };
    }

    /** Resolves to the record once the debate has ended or waits, and the archive says so too. */
    async function settled(id: string) {
      await until(async () => ((await stores.archive.head(id))?.status ?? 'running') !== 'running', id);
      return (await stores.archive.record(id))!;
    }

    async function run(body: object = { brief: BRIEF }, token?: string) {
      const started = await call('/debates', { body, token });
      expect(started).toMatchObject({ status: 201 });
      return settled(started.json.id);
    }

    async function ended(id: string) {
      await until(async () => (await stores.archive.record(id))?.ended_at, `the end of ${id}`);
      return settled(id);
    }

    return { url, stores, close, call, settled, ended, run };
  };
}
