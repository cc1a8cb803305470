import type { Archive } from '../archive/archive';
import type { Settings } from '../domain/config/settings';
import { InputError } from '../domain/errors';
import type { ParsedInput } from '../workflows/protocols/schemas';

interface Demand {
  id: string;
  input: ParsedInput;
  worker: Settings;
  /** Those of the run that is retried, or of the debate that is forked. */
  earlier?: Settings;
}

/** The settings with the largest sign-off that anyone demands. Whoever demands it also decides who may sign. */
export async function withSignOff(
  archive: Archive,
  settings: Settings,
  { id, input, worker, earlier }: Demand,
): Promise<Settings> {
  if (input.trial) {
    // Any Temporal client can set `trial`, so sign-off is waived only with proof.
    if (worker.review.sign_off > 0 && input.trial_proof !== (await archive.authenticate('trial', id))) {
      throw new InputError(
        "The worker demands a sign-off, and spares only trials that share its archive. Give the gate the workers' MOOT_DATABASE_URL.",
      );
    }
    return { ...settings, review: { ...settings.review, sign_off: 0 } };
  }
  const demands = [settings, worker, earlier].flatMap((one) => (one && one.review.sign_off > 0 ? one.review : []));
  const sign_off = Math.max(0, ...demands.map((demand) => demand.sign_off));
  const independent = [settings.review, ...demands].some((demand) => demand.independent);
  return { ...settings, review: { ...settings.review, sign_off, independent } };
}
