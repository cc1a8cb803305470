import { setFlagsFromString } from 'node:v8';
import type { Client } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import type { Logger } from 'pino';
import { createActivities } from '../activities';
import type { Sent } from '../activities/calls/call-model';
import { KeptCalls } from '../activities/calls/kept-calls';
import { openArchive, type Archive } from '../archive/archive';
import { skippingForeignPayloads } from '../archive/crypto/codec';
import { connectTemporal } from '../client/temporal/connection';
import { packagePath } from '../disk/package';
import type { ArchiveConfig, Profiles } from '../domain/config/config';
import { engineStatus } from '../engine/engine';
import type { TemporalTarget } from '../engine/temporal/target';
import { createModels } from '../providers/models';
import type { ToolServers } from '../providers/tools/servers';
import { SEARCH_ATTRIBUTES, TASK_QUEUE } from '../workflows/definitions';
import { isAwaited } from './awaited';
import { logTemporalTo } from './logging';
import { sweepTerminated } from './sweep';

interface WorkerOptions {
  temporal: TemporalTarget;
  home: string;
  env: NodeJS.ProcessEnv;
  profiles: Profiles;
  archive?: ArchiveConfig;
  logger: Logger;
  /** How long `stop` lets model calls finish. One that is then cut off runs again on the next worker. */
  drainMs?: number;
}

export interface RunningWorker {
  client: Client;
  /** Settles when the worker has stopped and let go of everything. */
  done: Promise<void>;
  stop(): Promise<void>;
}

const BUNDLE = packagePath('dist/workflow-bundle.js');

export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  // On a large machine V8 lets a heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const opened: { close(): Promise<void> }[] = [];
  const closeAll = async (): Promise<void> => {
    for (const resource of opened.splice(0).reverse()) await resource.close();
  };
  const keep = <Resource extends { close(): Promise<void> }>(resource: Resource): Resource => {
    opened.push(resource);
    return resource;
  };

  try {
    const { temporal, home, env, profiles, logger } = options;
    logTemporalTo(logger);
    const archive = keep(await openArchive({ home, env, config: options.archive }));
    const client = await connectTemporal(temporal, archive);
    keep(client.connection);
    const connection = keep(
      await NativeConnection.connect({ address: temporal.address, ...temporal.connectionOptions }),
    );
    const models = keep(createModels(env));
    const kept = keep(new KeptCalls<Sent>((activity) => isAwaited(client, activity)));
    let tools: Promise<ToolServers> | undefined;
    const toolServers = (): Promise<ToolServers> =>
      (tools ??= import('../providers/tools/servers').then(({ ToolServers }) => keep(new ToolServers(env))));
    const webUrl = (): string | null => engineStatus(home).http_url;
    const activities = createActivities({
      archive,
      client,
      models,
      toolServers,
      profiles,
      kept,
      home,
      env,
      webUrl,
      searchable: await isSearchable(client),
    });
    const worker = await createWorker(options, connection, archive, activities);
    keep(sweepTerminated(client, archive, logger));

    const done = worker.run().finally(closeAll);
    const stop = (): Promise<void> => {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return done;
    };
    return { client, done, stop };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

function createWorker(
  options: WorkerOptions,
  connection: NativeConnection,
  archive: Archive,
  activities: object,
): Promise<Worker> {
  return Worker.create({
    connection,
    namespace: options.temporal.namespace,
    taskQueue: TASK_QUEUE,
    workflowBundle: { codePath: BUNDLE },
    activities,
    dataConverter: { payloadCodecs: [skippingForeignPayloads(archive.payloadCodec, (id) => archive.canRead(id))] },
    shutdownGraceTime: options.drainMs ?? 5000,
    // A model call is a socket that waits, so slots are cheap; each provider's own queue sets the real limit.
    maxConcurrentActivityTaskExecutions: 2000,
    maxEagerActivityReservationsPerWorkflowTask: 20,
    maxCachedWorkflows: 150,
    // One thread runs them all, so more would only wait in memory with their payloads.
    maxConcurrentWorkflowTaskExecutions: 8,
    // The default holds a dead worker's debates for 10 s. At 1 s, a busy worker loses its own and must replay them.
    stickyQueueScheduleToStartTimeout: '4s',
    // The default holds a cancellation for most of the heartbeat timeout.
    maxHeartbeatThrottleInterval: '1s',
  });
}

/** Setting an attribute that the server lacks would stall the workflow, so on a user's own server moot looks first. */
async function isSearchable(client: Client): Promise<boolean> {
  const query = Object.values(SEARCH_ATTRIBUTES)
    .map((name) => `${name} = 'none'`)
    .join(' AND ');
  return client.workflow.count(query).then(
    () => true,
    () => false,
  );
}
