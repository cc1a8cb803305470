import { discoverModels, NO_MODEL_HELP, withDiscovered } from '../../config/discover';
import type { Rules } from '../../workflows/protocols/definition';
import type { DebateRecord } from '../../domain/debate/record';
import { InputError } from '../../domain/errors';
import { EMBEDDER, hasModels } from '../../domain/models/seats';
import { spreadModels } from '../../workflows/protocols/seats';
import { DEFAULT_READING_TOKENS, type Settings } from '../../domain/config/settings';
import { externalTemporal } from '../../engine/temporal/target';
import type { SeatingOptions } from './request';
import type { Project, Say } from '../project';
import type { Provider } from '../../domain/models/provider';
import { isLegacy } from '../../domain/debate/procedure';

/** A very weak model rambles when it is given room, and a CPU reads slowly. */
const WEAK_MODEL = {
  options: { temperature: 0.4, max_tokens: 700, short_lists: true },
  passageTokens: 1000,
  reading: { max_tokens: 12_000, lookups: 0 },
};
/** A config may set another `max_tokens`. */
const LOCAL_READING = { max_tokens: 40_000, lookups: 2 };
const LOCAL_TIMEOUT = '10m';

export interface Seating {
  /** Undefined leaves them to a remote worker. */
  settings: Settings | undefined;
  /** The local Ollama, which only this debate has among its providers. */
  provider?: Provider;
}

/** The seating of a new debate: the flags over the config, else `earlier`'s seats, else the models that can be found. */
export async function chooseSeating(
  project: Project,
  say: Say,
  protocol: Rules,
  options: SeatingOptions,
  earlier?: Settings,
): Promise<Seating> {
  const own = project.configured || !earlier ? project.config.settings : earlier;
  if (options.local) return seatLocalModel(project, say, own, protocol, options.models ?? []);
  if (options.models?.length) {
    // What `--local` limited for its own model does not bind the next one.
    const { reading, grounding } = project.config.settings;
    const { passage_tokens, fit_window } = grounding;
    const wasLocal = own === earlier && Object.values(own.models).some(({ local }) => local);
    const lifted = wasLocal && { reading, grounding: { ...own.grounding, passage_tokens, fit_window } };
    return { settings: spreadModels({ ...own, ...lifted }, protocol, options.models) };
  }
  if (hasModels(own)) return { settings: own };
  if (earlier) return { settings: { ...own, seats: earlier.seats, models: earlier.models, council: earlier.council } };
  if (externalTemporal(project.env)) return { settings: project.configured ? own : undefined };

  const found = await discoverModels(project.config);
  if (found.length === 0) throw new InputError(NO_MODEL_HELP);
  const seated = withDiscovered(own, found);
  say(`No seats are configured, so moot uses ${seated.seats.default?.model?.join(', then ')}.`);
  return { settings: seated };
}

/** The model that `--local` seated for this debate, if it did. */
export function localModelOf(record: DebateRecord): string | undefined {
  const described = Object.entries(record.settings.models);
  // Procedure 1 has no `local`. There only `--local` described one model alone, with this timeout.
  const [id = ''] =
    described.find(([, { local, timeout }]) =>
      isLegacy(record) ? described.length === 1 && timeout === LOCAL_TIMEOUT : local,
    ) ?? [];
  return /^ollama\/(.+)/.exec(id)?.[1];
}

async function seatLocalModel(
  { home, env }: Project,
  say: Say,
  settings: Settings,
  protocol: Rules,
  others: string[],
): Promise<Seating> {
  if (others.length > 0) throw new InputError('--local chooses its own model. Leave out -m, or set MOOT_LOCAL_MODEL.');
  if (externalTemporal(env))
    throw new InputError(
      "--local needs the embedded engine. Unset TEMPORAL_ADDRESS, or seat the worker's Ollama with -m.",
    );
  const { prepareLocalModel } = await import('../../engine/local');
  const { provider, model, weak, note } = await prepareLocalModel({ home, env, say });
  say(note);

  const id = `${provider.name}/${model}`;
  const { grounding } = settings;
  // Only this model is described, so neither the router nor a downgrade can reach for one elsewhere.
  const described = {
    timeout: LOCAL_TIMEOUT,
    ...(weak && { ...WEAK_MODEL.options, weak, caveat: note }),
    ...settings.models[id],
    local: true,
  };
  const passage_tokens = weak ? Math.min(grounding.passage_tokens, WEAK_MODEL.passageTokens) : grounding.passage_tokens;
  const limits = weak ? WEAK_MODEL.reading : LOCAL_READING;
  const { max_tokens, lookups } = settings.reading;
  const reading = {
    ...settings.reading,
    max_tokens: max_tokens === DEFAULT_READING_TOKENS ? limits.max_tokens : max_tokens,
    lookups: Math.min(lookups, limits.lookups),
  };
  // An embedder elsewhere would be sent the sources.
  const { [EMBEDDER]: _embedder, ...seats } = settings.seats;
  const alone = {
    ...settings,
    seats,
    reading,
    models: { [id]: described },
    grounding: { ...grounding, passage_tokens, fit_window: false },
  };
  return { settings: spreadModels(alone, protocol, [id]), provider };
}
