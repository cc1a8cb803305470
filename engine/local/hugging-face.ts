import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, MootError } from '../../domain/errors';
import { download, DownloadError } from '../download';
import { mootCache } from '../home';
import { withLock } from '../lock';
import type { Say } from '../programs';
import type { OllamaApi } from './ollama-api';
import type { OnProgress } from './progress';

const OPTIONAL_FILES = ['tokenizer_config.json', 'special_tokens_map.json', 'generation_config.json'];
const WEIGHTS = 'model.safetensors';
/** The smallest models lose too much at four bits. */
const EIGHT_BITS_UP_TO_BYTES = 1.5e9;

/** From this release Ollama no longer converts safetensors to GGUF. It keeps them for MLX, which runs few models. */
const GGUF_ONLY_SINCE = '0.34.1';

export const FALLBACK_REPOSITORY = 'HuggingFaceTB/SmolLM2-360M-Instruct';
/** The same weights, as their publisher converted them. */
const FALLBACK_GGUF = { repository: `${FALLBACK_REPOSITORY}-GGUF`, file: 'smollm2-360m-instruct-q8_0.gguf' };

const CHATML = {
  template: '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n',
  parameters: { stop: ['<|im_end|>'] },
};

interface Import {
  /** OWNER/NAME */
  repository: string;
  model: string;
  ollama: OllamaApi;
  env: NodeJS.ProcessEnv;
  say: Say;
  progress: OnProgress;
}

/** What was downloaded, and how Ollama is to make a model of it. */
interface Fetched {
  names: string[];
  settings: object;
}

/** Downloads a repository's weights in a form that this Ollama can run. An unfinished download is kept for the next try. */
export async function importFromHuggingFace(job: Import): Promise<void> {
  const { repository, model, ollama, env, say } = job;
  const folder = join(mootCache(env), 'downloads', repository.replace('/', '--'));
  const version = await ollama.version();
  const converts = version.localeCompare(GGUF_ONLY_SINCE, 'en', { numeric: true }) < 0;
  if (!converts && repository.toLowerCase() !== FALLBACK_REPOSITORY.toLowerCase()) {
    throw new InputError(
      `Ollama ${version} cannot convert the safetensors of ${repository}. Set MOOT_LOCAL_MODEL to a GGUF repository, ` +
        `as hf.co/OWNER/NAME, or use an Ollama older than ${GGUF_ONLY_SINCE}.`,
    );
  }

  async function fetchAndCreate(): Promise<void> {
    if (await ollama.find(model)) return;
    mkdirSync(folder, { recursive: true });
    const { names, settings } = await (converts ? fetchSafetensors : fetchFallbackGguf)(job, folder);
    say(`Importing ${repository} into Ollama…`);
    try {
      const files: Record<string, string> = {};
      for (const name of names) files[name] = await ollama.upload(join(folder, name));
      await ollama.run('create', { model, files, ...settings });
    } finally {
      // After a failure too: a damaged file would otherwise fail every later try.
      rmSync(folder, { recursive: true, force: true });
    }
  }
  await withLock(`${folder}.lock`, fetchAndCreate, () =>
    say(`Waiting for another moot command to fetch ${repository}…`),
  );
}

async function fetchFile({ repository, env, progress }: Import, folder: string, name: string): Promise<string> {
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const headers = env.HF_TOKEN ? { authorization: `Bearer ${env.HF_TOKEN.trim()}` } : undefined;
  const label = `Downloading ${repository}${name === WEIGHTS ? '' : ` (${name})`}`;
  const onProgress = (done: number, total: number): void => progress({ label, done, total });
  const options = { env, headers, ...(!name.endsWith('.json') && { onProgress }) };
  const file = join(folder, name);
  if (!existsSync(file)) await download(`${hub}/${repository}/resolve/main/${name}`, file, options);
  return name;
}

async function fetchFallbackGguf(job: Import, folder: string): Promise<Fetched> {
  const { repository, file } = FALLBACK_GGUF;
  return { names: [await fetchFile({ ...job, repository }, folder, file)], settings: CHATML };
}

async function fetchSafetensors(job: Import, folder: string): Promise<Fetched> {
  const names: string[] = [];
  const ifPresent = (name: string): Promise<string[]> =>
    fetchFile(job, folder, name).then(
      () => [name],
      (error: unknown) => {
        if (error instanceof DownloadError && [403, 404].includes(error.status)) return [];
        throw error;
      },
    );

  for (const name of ['config.json', 'tokenizer.json']) names.push(await fetchFile(job, folder, name));
  for (const name of [...OPTIONAL_FILES, WEIGHTS]) names.push(...(await ifPresent(name)));
  if (!names.includes(WEIGHTS)) {
    const [index] = await ifPresent(`${WEIGHTS}.index.json`);
    const shards = index ? shardsIn(join(folder, index)) : [];
    if (shards.length === 0) throw new MootError('it has no safetensors weights');
    for (const shard of shards) names.push(await fetchFile(job, folder, shard));
  }
  const bytes = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  const quantize = bytes <= EIGHT_BITS_UP_TO_BYTES ? 'q8_0' : 'q4_K_M';
  return { names, settings: { quantize, ...(speaksChatMl(folder) && CHATML) } };
}

function shardsIn(index: string): string[] {
  const { weight_map } = JSON.parse(readFileSync(index, 'utf8')) as { weight_map?: Record<string, string> };
  const shards = [...new Set(Object.values(weight_map ?? {}))];
  if (shards.every((name) => /^[\w.-]+\.safetensors$/.test(name))) return shards;
  throw new MootError('its index of weights names a file outside the repository');
}

/** Ollama recognises the common chat templates by itself, but not each variation on this one. */
function speaksChatMl(folder: string): boolean {
  const file = join(folder, 'tokenizer_config.json');
  return existsSync(file) && readFileSync(file, 'utf8').includes('<|im_start|>');
}
