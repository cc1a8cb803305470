import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { DebateRequest, Moot } from '../../client';
import { remembering } from '../../domain/remember';
import { stopProcess } from '../../engine/processes';
import { startServer, type Server } from '../../engine/temporal/server';
import type { RunningWorker } from '../../workers/worker';
import { startModelServer, type ModelServer, type Script, type SeenRequest } from './model-server';

/** From environment.js. */
declare function requireBuilt(path: string): never;

export const BRIEF = { question: 'Should we acquire Northwind?', options: ['acquire', 'earn-out', 'walk away'] };

/** The kind of turn that a request is for, from its schema. */
export function kindOf({ schemaName, schema, text, tools }: SeenRequest) {
  const has = (field: string) => field in (schema?.properties ?? {});
  if (tools) return 'lookup';
  if (schemaName) return schemaName;
  if (!schema) return text.includes('Write the final answer.') ? 'final_answer' : 'text';
  const kinds = {
    findings: 'findings',
    conflicts: 'cross_check',
    open: 'framing',
    critiques: 'critique',
    stance: 'position',
    grounding: 'score',
    summary: 'memo',
    supported: 'grounding',
    relation: 'comparison',
    winner: 'ruling',
  };
  return Object.entries(kinds).find(([field]) => has(field))?.[1] ?? 'case';
}

export async function until<T>(find: () => T | Promise<T>, what = 'the condition') {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/**
 * A real Temporal server, a worker in this process and a scripted model server, for one test file.
 * The providers `a`, `b` and `c` speak OpenAI's protocol and `o` speaks Ollama's; only `c` is trusted.
 * By default each seat's model is named after the seat, so a script can tell the seats apart.
 * The worker and the library take seconds to load, so files that only use the helpers above are spared them.
 *
 * The worker is the built one, outside jest's sandbox, where it takes far less CPU. `fromSource` runs it inside: for a
 * file that mocks a part of the worker, or needs the errors of `client` to be of the classes that the file imports.
 */
export function useHarness(extraEnv: NodeJS.ProcessEnv = {}, { fromSource = false } = {}) {
  const h = {
    home: '',
    temporalUrls: { http: '', ui: '' },
    env: {} as NodeJS.ProcessEnv,
    models: undefined as unknown as ModelServer,
    client: undefined as unknown as Client,
    logs: [] as string[],
    /** What the worker's own config says beside its providers. */
    workerConfig: {} as object,

    providers() {
      const openai = { base_url: h.models.openaiUrl };
      return {
        a: openai,
        b: openai,
        c: { ...openai, trusted: true },
        o: { type: 'ollama', base_url: h.models.url, max_concurrent: 16 },
      };
    },

    config({ seats, ...rest }: Record<string, object> = {}) {
      const own = [
        'risk_officer',
        'optimist',
        'operator',
        'customer_voice',
        'challenger',
        'judge_a',
        'synthesizer',
        'grounder',
        'proposer',
        'opponent',
        'judge',
        'chairman',
      ];
      const named = { ...Object.fromEntries(own.map((seat) => [seat, `a/${seat}`])), judge_b: 'b/judge_b' };
      return { providers: h.providers(), seats: seats && 'default' in seats ? seats : { ...named, ...seats }, ...rest };
    },

    async connect(config: Record<string, object> = {}) {
      const { Moot } = await import('../../client');
      const moot = await Moot.connect({ config: h.config(config), env: h.env, cwd: h.home });
      opened.push(moot);
      return moot;
    },

    /** Runs a debate until it ends or waits. */
    async run({
      script,
      config,
      ...request
    }: Partial<DebateRequest> & { script?: Script; config?: Record<string, object> } = {}) {
      if (script) h.models.script = script;
      const moot = await h.connect(config);
      return { moot, record: await moot.run({ brief: BRIEF, ...request }) };
    },

    /** `client` is the worker's, so it cannot be used meanwhile. */
    async withoutWorker(meanwhile: () => Promise<void>) {
      await worker!.stop();
      await meanwhile().finally(startTheWorker);
    },

    requests(kind?: string, model?: string) {
      return h.models.requests.filter((seen) => (!kind || kindOf(seen) === kind) && (!model || seen.model === model));
    },
  };
  const opened: Moot[] = [];
  const stops: (() => unknown)[] = [];
  let temporal: Server;
  let worker: RunningWorker | undefined;

  async function startTheWorker() {
    const { default: pino } = await import('pino');
    const { configFromObject } = fromSource ? await import('../../config/load') : requireBuilt('config/load');
    const { startWorker } = fromSource ? await import('../../workers/worker') : requireBuilt('workers/worker');
    // Every activity asks for the config.
    const parse = remembering((written: object, env: NodeJS.ProcessEnv) =>
      configFromObject(written, { baseDir: h.home, env }),
    );
    const config = () => parse({ providers: h.providers(), ...h.workerConfig }, h.env);
    const profiles = { get: async () => ({ id: 'worker', config: config() }) };
    const logger = pino({}, { write: (line) => void h.logs.push(line) });
    worker = await startWorker({
      temporal,
      home: h.home,
      env: h.env,
      profiles,
      archive: config().archive,
      logger,
      drainMs: 100,
    });
    h.client = worker.client;
    const queue = { namespace: 'default', taskQueue: { name: 'moot' }, taskQueueType: 1 };
    await until(async () => (await h.client.workflowService.describeTaskQueue(queue)).pollers.length, 'the worker');
  }

  beforeAll(async () => {
    h.home = mkdtempSync(join(tmpdir(), 'moot-'));
    stops.push(() => rmSync(h.home, { recursive: true, force: true }));
    h.models = await startModelServer();
    stops.push(() => h.models.close());
    temporal = await startServer({ binary: process.env.MOOT_TEMPORAL_BIN!, dbFile: join(h.home, 'temporal.db') });
    stops.push(() => stopProcess(temporal.process, 0));
    h.temporalUrls = { http: temporal.http_url, ui: temporal.ui_url };
    h.env = { PATH: process.env.PATH, MOOT_HOME: h.home, TEMPORAL_ADDRESS: temporal.address, ...extraEnv };

    stops.push(() => worker?.stop());
    await startTheWorker();
  });

  afterEach(async () => {
    for (const moot of opened.splice(0)) await moot.close();
    Object.assign(h.models, { script: undefined, models: undefined, key: undefined }).requests.length = 0;
    h.workerConfig = {};
  });

  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
  });

  return h;
}
