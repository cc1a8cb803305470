import { InputError } from '../../domain/errors';
import adversarial from './adversarial';
import council from './council';
import decision from './decision';
import type { ProtocolDefinition } from './definition';
import duel from './duel';

/** The registry. Commands, config keys, estimates and the web page all come from this list. */
export const PROTOCOLS: ProtocolDefinition[] = [decision, council, adversarial, duel];

export function protocolOf(name: string): ProtocolDefinition {
  const protocol = PROTOCOLS.find((candidate) => candidate.name === name);
  if (!protocol) throw new InputError(`This build of moot has no protocol called "${name}".`);
  return protocol;
}
