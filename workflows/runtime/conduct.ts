import {
  ActivityFailure,
  allHandlersFinished,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  condition,
  isCancellation,
  workflowInfo,
} from '@temporalio/workflow';
import type { Prepared } from '../../activities/prepare/debate';
import { describeDowngrade, describeHedging } from '../../domain/models/budget';
import { BAD_INPUT, failureText, rootMessage } from '../../domain/failure';
import { protocolOf } from '../protocols';
import type { ProtocolDefinition } from '../protocols/definition';
import { debateInputSchema, type ParsedInput } from '../protocols/schemas';
import { describeProblems } from '../../domain/text/problems';
import type { Ending } from '../../domain/debate/events';
import type { DebateRecord } from '../../domain/debate/record';
import { activities } from './activities';
import { Debate } from '../turns/debate';
import { ModelsFailed, Rejected } from '../turns/endings';
import { Journal, PAYLOAD_CHARACTERS } from './journal';
import { Reviews } from './reviews';
import { supervised } from './supervisor';

/** Opens a debate, lets `argue` run it, and closes it in the archive however that ends. */
export async function conduct(
  rawInput: unknown,
  argue: (running: Debate, protocol: ProtocolDefinition) => Promise<void>,
): Promise<DebateRecord> {
  const input = debateInputSchema.safeParse(rawInput);
  if (!input.success) {
    throw ApplicationFailure.nonRetryable(`The debate's input is wrong: ${describeProblems(input.error)}`, BAD_INPUT);
  }
  const journal = new Journal(input.data);
  const reviews = new Reviews(journal);
  const prepared = await prepare(input.data, journal);
  let protocol: ProtocolDefinition | undefined;
  const canConclude = ({ record } = journal): boolean =>
    protocol?.canConclude?.(record) ?? record.turns.some(({ round }) => round === 1);
  const running = new Debate(prepared, journal, reviews, canConclude);

  let ending: Ending = { status: 'completed', error: null };
  try {
    protocol = definitionOf(prepared);
    await argue(running, protocol);
  } catch (error) {
    ending = endingOf(error);
  }

  await CancellationScope.nonCancellable(async () => {
    await running.windDown();
    journal.warn(describeDowngrade(journal.record));
    journal.warn(describeHedging(journal.record));
    await journal.finish(ending);
    // Waits for pending review updates, so that each caller gets a reply.
    await condition(allHandlersFinished);
  });
  if (ending.status === 'cancelled') throw new CancelledFailure('The debate was cancelled.');
  if (ending.error)
    throw ApplicationFailure.create({ type: 'DebateFailed', ...failureText(ending.error, prepared.encrypted) });
  return resultOf(journal.record);
}

/** The code of a protocol from a file is in history, so a debate ends on the code that it began with, on any worker. */
function definitionOf({ record: { id, protocol, outline }, bundle }: Prepared): ProtocolDefinition {
  if (!outline) return protocolOf(protocol);
  if (bundle) return supervised(bundle);
  throw new Error(`${outline.file} changed while the debate was being opened. Run \`moot retry ${id}\`.`);
}

async function prepare(input: ParsedInput, journal: Journal): Promise<Prepared> {
  const { workflowId, runId, startTime } = workflowInfo();
  try {
    // It opens the debate in the archive, so a cancellation must wait for it or the debate would stay open there.
    const prepared = await CancellationScope.nonCancellable(() =>
      activities.prepare({ id: workflowId, runId, at: startTime.toISOString(), input }),
    );
    for (const [list, length] of prepared.leftOut ?? []) {
      const items: unknown[] = prepared.record[list];
      const page = (): Promise<unknown[]> => activities.earlierItems({ id: workflowId, list, from: items.length });
      while (items.length < length) items.push(...(await CancellationScope.nonCancellable(page)));
    }
    journal.begin(prepared);
    return prepared;
  } catch (error) {
    journal.abandon(rootMessage(error));
    throw error instanceof ActivityFailure ? error.cause : error;
  }
}

/** Even a bug ends the debate as failed: left to Temporal it would hang, and `retry` loses none of its turns. */
export function endingOf(error: unknown): Ending {
  if (error instanceof Rejected) return { status: 'rejected', error: null };
  if (isCancellation(error)) return { status: 'cancelled', error: null };
  return {
    status: 'failed',
    error: rootMessage(error),
    ...(error instanceof ModelsFailed && { failure: error.notice }),
  };
}

function resultOf(record: DebateRecord): DebateRecord {
  if (JSON.stringify(record).length <= 2 * PAYLOAD_CHARACTERS) return record;
  const warning = 'The turns and calls are too large for a workflow result. Read them with `moot show`.';
  return { ...record, turns: [], calls: [], warnings: [...record.warnings, warning] };
}
