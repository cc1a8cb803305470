import type { DebateRecord } from '../domain/debate/record';
import { protocolOf } from './protocols';
import type { ProtocolDefinition } from './protocols/definition';
import { conduct } from './runtime/conduct';

export async function debate(input: unknown): Promise<DebateRecord> {
  return holdDebate(input);
}

/** `run` takes the place of the protocol's own argument, on the same sources and seats. */
export async function holdDebate(input: unknown, run?: ProtocolDefinition['run']): Promise<DebateRecord> {
  return conduct(input, async (running) => {
    const result = await (run ?? protocolOf(running.record.protocol).run)(running);
    if ('memo' in result) running.note({ type: 'memo', memo: result.memo });
    else if ('ruling' in result) running.note({ type: 'ruling', ruling: result.ruling });
    else running.note({ type: 'answer', answer: result.answer });
  });
}
