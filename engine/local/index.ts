import { normaliseOllamaHost } from '../../config/known-providers';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { isLoopback } from '../../domain/models/network';
import type { Provider } from '../../domain/models/provider';
import type { Say } from '../programs';
import { FALLBACK_REPOSITORY, importFromHuggingFace } from './hugging-face';
import { OllamaApi, type ListedModel } from './ollama-api';
import { withOwnOllama } from './own-ollama';
import { progressBar, type OnProgress } from './progress';
import { pull, RegistryUnreachable } from './pull';

const DEFAULT_MODEL = 'qwen3:4b-instruct';
const WEAK_BELOW_PARAMETERS = 3e9;
const CHOICE = /^(?:hf:(?<repository>\w[\w.-]{0,95}\/\w[\w.-]{0,95})|(?!hf:)\w[\w./:-]{0,199})$/;

interface LocalOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  say: Say;
  /** By default a bar on stderr. */
  progress?: OnProgress;
}

interface LocalModel {
  provider: Provider;
  /** Ollama's name for it: seat it as `${provider.name}/${model}`. */
  model: string;
  weak: boolean;
  /** For the user: which model this is, and how far to trust it. It has not been said yet. */
  note: string;
}

/** What `--local` needs: an Ollama that is running, with a chat model in it. */
export async function prepareLocalModel(options: LocalOptions): Promise<LocalModel> {
  const { env } = options;
  if (env.MOOT_LOCAL_MODEL && !CHOICE.test(env.MOOT_LOCAL_MODEL)) {
    throw new InputError('MOOT_LOCAL_MODEL must be an Ollama tag such as qwen3:8b, or hf:OWNER/NAME.');
  }
  const url = normaliseOllamaHost(env.OLLAMA_HOST);
  if (new URL(url).hostname === 'ollama.com') {
    throw new InputError("OLLAMA_HOST names Ollama's cloud, which is not local. Unset it, or leave out --local.");
  }
  if (await new OllamaApi(url).models()) return prepareAt(url, options);
  if (!isLoopback(new URL(url).hostname)) {
    throw new MootError(`No Ollama answers at ${url}. Start it, or unset OLLAMA_HOST and moot starts one here.`);
  }
  return withOwnOllama(options, (own) => prepareAt(own, options));
}

async function prepareAt(
  url: string,
  { env, say, progress = progressBar(process.stderr) }: LocalOptions,
): Promise<LocalModel> {
  const ollama = new OllamaApi(url);
  const chosen = env.MOOT_LOCAL_MODEL || undefined;

  async function imported(repository: string): Promise<string> {
    const model = repository.replace(/^HuggingFaceTB\//i, '').toLowerCase();
    if (await ollama.find(model)) return model;
    await importFromHuggingFace({ repository, model, ollama, env, say, progress }).catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      const mend = 'Check the name, the network and HF_ENDPOINT, or set MOOT_LOCAL_MODEL to a model that Ollama has.';
      throw new MootError(`Could not import ${repository} from Hugging Face: ${messageOf(error)}.\n${mend}`);
    });
    return model;
  }

  async function pulled(model: string): Promise<string> {
    if (await ollama.find(model)) return model;
    try {
      await pull(ollama, model, progress);
      return model;
    } catch (error) {
      if (!(error instanceof RegistryUnreachable)) throw error;
      if (chosen)
        throw new MootError(`Could not download ${model}: ${error.message}. Check MOOT_LOCAL_MODEL and the network.`);
      say(`Ollama's registry is out of reach, so ${model} cannot be had (${error.message.slice(0, 200)}).`);
      return imported(FALLBACK_REPOSITORY);
    }
  }

  const repository = CHOICE.exec(chosen ?? '')?.groups?.repository;
  const model = await (repository ? imported(repository) : pulled(chosen ?? DEFAULT_MODEL));
  const listed = await ollama.find(model);
  if (!listed) throw new MootError(`Ollama at ${url} does not list ${model}, though it has just fetched it.`);
  // --local promises that the brief stays here.
  if (listed.remote_host)
    throw new InputError(`${model} runs in Ollama's cloud. Set MOOT_LOCAL_MODEL to a local model.`);
  return {
    provider: { name: 'ollama', type: 'ollama', base_url: url, trusted: true },
    model,
    ...appraise(model, listed),
  };
}

function appraise(model: string, { details }: ListedModel): Pick<LocalModel, 'weak' | 'note'> {
  const [size, amount, unit] = /^([\d.]+)([MB])$/.exec(details?.parameter_size ?? '') ?? [];
  const weak = Number(amount) * (unit === 'B' ? 1e9 : 1e6) < WEAK_BELOW_PARAMETERS;
  const note = weak
    ? `${model} is a very weak model (${size} parameters). It shows how moot works, but it invents facts and reasons ` +
      `badly: base no decision on its memo. For real use set a provider's key, or use ${DEFAULT_MODEL} or larger.`
    : `Using ${model} through Ollama.`;
  return { weak, note };
}
