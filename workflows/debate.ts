import type { DebateRecord } from '../domain/debate/record';
import type { ProtocolDefinition } from './protocols/definition';
import { sectionOf } from './protocols/seats';
import { conduct } from './runtime/conduct';
import { together } from './turns/endings';
import { signOff } from './turns/sign-off';
import { isLegacy } from '../domain/debate/procedure';

export async function debate(input: unknown): Promise<DebateRecord> {
  return holdDebate(input);
}

/** `run` takes the place of the protocol's own argument, on the same sources and seats. */
export async function holdDebate(input: unknown, run?: ProtocolDefinition['run']): Promise<DebateRecord> {
  return conduct(input, async (running, protocol) => {
    const { caseFile, record } = running;
    const own = sectionOf(protocol, record.settings);
    if (!isLegacy(record))
      await together([protocol.frame?.(running, own), caseFile.isStale && caseFile.update()].map(async (step) => step));
    await signOff(running, await (run ?? protocol.run)(running, own));
  });
}
