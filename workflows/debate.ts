import type { DebateRecord } from '../domain/debate/record';
import { protocolOf } from './protocols';
import type { ProtocolDefinition } from './protocols/definition';
import { conduct } from './runtime/conduct';
import { together } from './turns/endings';

export async function debate(input: unknown): Promise<DebateRecord> {
  return holdDebate(input);
}

/** `run` takes the place of the protocol's own argument, on the same sources and seats. */
export async function holdDebate(input: unknown, run?: ProtocolDefinition['run']): Promise<DebateRecord> {
  return conduct(input, async (running) => {
    const protocol = protocolOf(running.record.protocol);
    const { caseFile, record } = running;
    if (record.procedure > 1)
      await together([protocol.frame?.(running), caseFile.isStale && caseFile.update()].map(async (step) => step));
    const result = await (run ?? protocol.run)(running);
    if ('memo' in result) running.note({ type: 'memo', memo: result.memo });
    else if ('ruling' in result) running.note({ type: 'ruling', ruling: result.ruling });
    else running.note({ type: 'answer', answer: result.answer });
  });
}
