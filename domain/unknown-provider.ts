import type { Fault } from './call';
import { nearest } from './nearest';

export function unknownProvider(name: string, known: string[]): Fault {
  const guess = nearest(name, known);
  return {
    kind: 'unknown_provider',
    message: `The worker knows no provider called "${name}".`,
    mend: `${guess ? `Did you mean "${guess}"? If not, add` : 'Add'} it under providers in the worker's moot.yaml.`,
  };
}
