import type { DebateRecord } from '../../domain/debate/record';
import type { Block } from '../../domain/render/document';
import type { Outline } from '../../domain/debate/outline';
import { InputError } from '../../domain/errors';
import adversarial from './adversarial';
import council from './council';
import decision from './decision';
import type { ProtocolDefinition, Rules } from './definition';
import duel from './duel';
import { render as renderAnswer } from './own/render';

/** The built-in protocols. */
export const PROTOCOLS: ProtocolDefinition[] = [decision, council, adversarial, duel];

export function builtIn(name: string): ProtocolDefinition | undefined {
  return PROTOCOLS.find((candidate) => candidate.name === name);
}

export function protocolOf(name: string): ProtocolDefinition {
  const protocol = builtIn(name);
  if (!protocol) throw new InputError(`This build of moot has no protocol called "${name}".`);
  return protocol;
}

/** The rules of a recorded debate. Until a worker has opened it, a protocol from a file is only a name. */
export function rulesOf({ protocol: name, outline }: { protocol: string; outline?: Outline | null }): Rules {
  if (!outline) return builtIn(name) ?? { name, seats: [] };
  const { seats, optional_seats: optionalSeats, apart, work, cites, frames, steps } = outline;
  const [frame, estimate] = [frames ? async () => undefined : undefined, steps && (() => steps)];
  return { name, seats, optionalSeats, apart, work, cites, frame, estimate, render: renderOwn };
}

function renderOwn(record: DebateRecord): Block[] {
  const alike = record.memo ? decision : record.ruling ? adversarial : undefined;
  return record.rendering ?? (alike?.render ?? renderAnswer)(record);
}
