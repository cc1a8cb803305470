import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MootError } from '../../domain/errors';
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

/** Downloads a repository's safetensors and has Ollama convert them. An unfinished download is kept for the next try. */
export async function importFromHuggingFace(job: Import): Promise<void> {
  const { repository, model, ollama, env, say } = job;
  const folder = join(mootCache(env), 'downloads', repository.replace('/', '--'));

  async function fetchAndConvert(): Promise<void> {
    if (await ollama.find(model)) return;
    mkdirSync(folder, { recursive: true });
    const names = await fetchFiles(job, folder);
    say(`Converting ${repository} for Ollama…`);
    try {
      const files: Record<string, string> = {};
      for (const name of names) files[name] = await ollama.upload(join(folder, name));
      const bytes = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
      const quantize = bytes <= EIGHT_BITS_UP_TO_BYTES ? 'q8_0' : 'q4_K_M';
      await ollama.run('create', { model, files, quantize, ...(speaksChatMl(folder) && CHATML) });
    } finally {
      // After a failure too: a damaged file would otherwise fail every later try.
      rmSync(folder, { recursive: true, force: true });
    }
  }
  await withLock(`${folder}.lock`, fetchAndConvert, () =>
    say(`Waiting for another moot command to fetch ${repository}…`),
  );
}

async function fetchFiles({ repository, env, progress }: Import, folder: string): Promise<string[]> {
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const headers = env.HF_TOKEN ? { authorization: `Bearer ${env.HF_TOKEN.trim()}` } : undefined;

  async function fetchFile(name: string): Promise<string> {
    const label = `Downloading ${repository}${name === WEIGHTS ? '' : ` (${name})`}`;
    const onProgress = (done: number, total: number): void => progress({ label, done, total });
    const options = { env, headers, ...(name.endsWith('.safetensors') && { onProgress }) };
    const file = join(folder, name);
    if (!existsSync(file)) await download(`${hub}/${repository}/resolve/main/${name}`, file, options);
    return name;
  }
  const ifPresent = (name: string): Promise<string | undefined> =>
    fetchFile(name).catch((error: unknown) => {
      if (error instanceof DownloadError && [403, 404].includes(error.status)) return undefined;
      throw error;
    });

  const names: (string | undefined)[] = [await fetchFile('config.json'), await fetchFile('tokenizer.json')];
  for (const name of [...OPTIONAL_FILES, WEIGHTS]) names.push(await ifPresent(name));
  if (!names.includes(WEIGHTS)) {
    const index = await ifPresent(`${WEIGHTS}.index.json`);
    const shards = index ? shardsIn(join(folder, index)) : [];
    if (shards.length === 0) throw new MootError('it has no safetensors weights');
    for (const shard of shards) names.push(await fetchFile(shard));
  }
  return names.filter((name) => name !== undefined);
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
