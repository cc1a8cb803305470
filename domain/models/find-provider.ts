import type { Fault } from './call';
import { nearest } from '../text/nearest';
import type { Provider } from './provider';
import { splitModelId } from '../config/settings';

type Found = { ok: true; provider: Provider; model: string } | { ok: false; fault: Fault };

/** A cloud is known only once these give it an address. */
export const ADDRESSED_BY = new Map([
  ['azure', 'AZURE_OPENAI_ENDPOINT'],
  ['bedrock', 'AWS_REGION'],
  ['vertex', 'GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION'],
]);

/** The provider of a `PROVIDER/MODEL`, and the model's name there. */
export function findProvider(providers: Record<string, Provider>, id: string): Found {
  const { provider: name, model } = splitModelId(id);
  const provider = Object.hasOwn(providers, name) ? providers[name] : undefined;
  if (provider) return { ok: true, provider, model };

  const guess = nearest(name, Object.keys(providers));
  const mend = ADDRESSED_BY.has(name)
    ? `Set ${ADDRESSED_BY.get(name)} for the worker, or give providers.${name}.base_url.`
    : `${guess ? `Did you mean "${guess}"? If not, add` : 'Add'} it under providers in the worker's moot.yaml.`;
  const message = `The worker knows no provider called "${name}".`;
  return { ok: false, fault: { kind: 'unknown_provider', message, mend } };
}
