import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { Moot, type DebateRecord, type DebateRequest } from '../../client';
import { engineStatus } from '../../engine/engine';
import { startModelServer, type ModelServer, type SeenRequest } from '../../test/support/model-server';
import { newProject, type Project } from '../../test/support/project';
import { footprintOf, type Footprint } from './processes';

export interface Rig {
  models: ModelServer;
  project: Project;
  temporal: Client;
  /** A client whose config is the rig's, with these keys replaced. */
  connect(changes?: object): Promise<Moot>;
  footprint(): Record<'worker' | 'server', Footprint>;
}

const OPTIONS = ['acquire now', 'acquire with an earn-out', 'walk away'];

/** The number lets a script tell one debate's requests from another's. */
export function briefFor(debate: number): { question: string; options: string[] } {
  return { question: `Should we acquire company no. ${debate}?`, options: OPTIONS };
}

export function debateOf({ text }: SeenRequest): number {
  return Number(/company no\. (\d+)\?/.exec(text)?.[1]);
}

/** From the first request to the last reply, in ms. */
export function spanOf(requests: SeenRequest[]): number {
  const replies = requests.filter(({ aborted }) => !aborted).map(({ endedAt = NaN }) => endedAt);
  return Math.max(...replies) - Math.min(...requests.map(({ at }) => at));
}

export async function complete(moot: Moot, request: DebateRequest): Promise<DebateRecord> {
  const record = await moot.run(request);
  if (record.status !== 'completed') throw new Error(`A debate ended as ${record.status}: ${record.error}`);
  return record;
}

/** Does `work` for 0 up to `count`, so many at a time. */
export async function inLanes<Result>(
  { count, lanes }: { count: number; lanes: number },
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  return results;
}

/** A fresh project with its engine up. The providers `a`, `b` and `c` speak OpenAI's protocol, and `o` Ollama's. */
export async function withRig<Result>(measure: (rig: Rig) => Promise<Result>): Promise<Result> {
  const models = await startModelServer();
  const openai = { base_url: models.openaiUrl, max_concurrent: 10_000 };
  const config = {
    providers: { a: openai, b: openai, c: openai, o: { ...openai, type: 'ollama', base_url: models.url } },
    seats: { default: 'a/main', judge_b: 'b/other' },
  };
  const project = await newProject(config);
  const opened: { close(): Promise<void> }[] = [models, project];
  try {
    const { address } = await project.json('up');
    const connection = await Connection.connect({ address });
    opened.push(connection);
    // The worker finishes loading a moment after it reports that it is up.
    await sleep(1000);
    return await measure({
      models,
      project,
      temporal: new Client({ connection }),
      async connect(changes) {
        const moot = await Moot.connect({ config: { ...config, ...changes }, cwd: project.cwd, env: project.env });
        opened.push(moot);
        return moot;
      },
      footprint() {
        const { worker, server } = engineStatus(join(project.cwd, '.moot')).pids;
        if (!worker || !server) throw new Error('The engine has stopped.');
        return { worker: footprintOf(worker), server: footprintOf(server) };
      },
    });
  } finally {
    for (const resource of opened.reverse()) await resource.close();
  }
}
