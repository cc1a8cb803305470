import { Runtime, type LogLevel, type LogMetadata } from '@temporalio/worker';
import type { Logger } from 'pino';
import { messageOf } from '../domain/errors';

let current: Logger | undefined;

/** Sends the SDK's log, and that of workflows and activities, to pino. Each line names its debate. */
export function logTemporalTo(logger: Logger): void {
  const installed = current !== undefined;
  current = logger;
  if (installed) return;
  const at = (level: LogLevel) => (message: string, meta?: LogMetadata) => log(level, message, meta);
  Runtime.install({
    logger: { log, trace: at('TRACE'), debug: at('DEBUG'), info: at('INFO'), warn: at('WARN'), error: at('ERROR') },
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    shutdownSignals: [],
  });
}

/** Only chosen fields pass: an error's details can hold a model's reply, and the worker's options a key. */
function log(level: LogLevel, message: string, meta: LogMetadata = {}): void {
  const { workflowId, activityId, activityType, attempt, state, model, ms, fault, tokens, error } = meta;
  const fields = {
    debate_id: workflowId,
    call: activityId,
    activity: activityType,
    attempt,
    state,
    model,
    ms,
    fault,
    tokens,
  };
  current?.[level.toLowerCase() as Lowercase<LogLevel>]({ ...fields, error: error && messageOf(error) }, message);
}
