import { discoverModels, NO_MODEL_HELP, withDiscovered } from '../../config/discover';
import type { Protocol } from '../../domain/debate/brief';
import { InputError } from '../../domain/errors';
import { hasModels, spreadModels } from '../../domain/models/seats';
import type { Settings } from '../../domain/config/settings';
import type { SeatingOptions } from './request';
import type { Session } from '../session';

/** A very weak model rambles when it is given room, and a CPU reads slowly. */
const WEAK_MODEL = { options: { temperature: 0.4, max_tokens: 700, short_lists: true }, passageTokens: 1000 };
const LOCAL_TIMEOUT = '10m';

/**
 * The settings for a new debate: the flags over the config, else `earlier`'s seats, else the models that can be found.
 * Undefined leaves them to a remote worker.
 */
export async function callerSettings(
  session: Session,
  protocol: Protocol,
  options: SeatingOptions,
  earlier?: Settings,
): Promise<Settings | undefined> {
  const own = session.configured || !earlier ? session.config.settings : earlier;
  if (options.local) return seatLocalModel(session, own, protocol, options.models ?? []);
  if (options.models?.length) return spreadModels(own, protocol, options.models);
  if (hasModels(own)) return own;
  if (earlier) return { ...own, seats: earlier.seats, models: earlier.models, council: earlier.council };
  if (session.external) return session.configured ? own : undefined;

  const found = await discoverModels(session.config);
  if (found.length === 0) throw new InputError(NO_MODEL_HELP);
  const seated = withDiscovered(own, found);
  session.say(`No seats are configured, so moot uses ${seated.seats.default?.model?.join(', then ')}.`);
  return seated;
}

async function seatLocalModel(
  session: Session,
  settings: Settings,
  protocol: Protocol,
  others: string[],
): Promise<Settings> {
  if (others.length > 0) throw new InputError('--local chooses its own model. Leave out -m, or set MOOT_LOCAL_MODEL.');
  if (session.external)
    throw new InputError(
      "--local needs the embedded engine. Unset TEMPORAL_ADDRESS, or seat the worker's Ollama with -m.",
    );
  const { prepareLocalModel } = await import('../../engine/local');
  const { home, env, say, config } = session;
  const { provider, model, weak, note } = await prepareLocalModel({ home, env, say });
  say(note);
  await session.reconfigure({ ...config, providers: { ...config.providers, [provider.name]: provider } });

  const id = `${provider.name}/${model}`;
  const { grounding } = settings;
  // Only this model is described, so neither the router nor a downgrade can reach for one elsewhere.
  const described = {
    timeout: LOCAL_TIMEOUT,
    ...(weak && { ...WEAK_MODEL.options, caveat: note }),
    ...settings.models[id],
  };
  const passage_tokens = weak ? Math.min(grounding.passage_tokens, WEAK_MODEL.passageTokens) : grounding.passage_tokens;
  return spreadModels(
    { ...settings, models: { [id]: described }, grounding: { ...grounding, passage_tokens } },
    protocol,
    [id],
  );
}
