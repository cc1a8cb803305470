import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { Agent, request, type Dispatcher } from 'undici';
import { messageOf, MootError } from '../../domain/errors';

const LIST_TIMEOUT_MS = 3000;

export interface ListedModel {
  name: string;
  remote_host?: string;
  details?: { parameter_size?: string };
}

export interface Status {
  status?: string;
  digest?: string;
  total?: number;
  completed?: number;
  error?: string;
}

/** Ollama's management calls. The `ollama` package cannot upload a file, nor create a model from one. */
export class OllamaApi {
  /** No time limits: Ollama is silent while it verifies or converts gigabytes. */
  private readonly dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, pipelining: 0 });

  constructor(readonly url: string) {}

  /** Nothing when no Ollama answers. */
  async models(): Promise<ListedModel[] | undefined> {
    try {
      const body = await this.send('tags', { method: 'GET', signal: AbortSignal.timeout(LIST_TIMEOUT_MS) });
      const { models } = (await body.json()) as { models?: ListedModel[] };
      return Array.isArray(models) ? models : undefined;
    } catch {
      return undefined;
    }
  }

  async version(): Promise<string> {
    const body = await this.send('version', { method: 'GET', signal: AbortSignal.timeout(LIST_TIMEOUT_MS) });
    return ((await body.json()) as { version: string }).version;
  }

  async find(model: string): Promise<ListedModel | undefined> {
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    return (await this.models())?.find(({ name }) => names.includes(name.toLowerCase()));
  }

  /** Resolves only when Ollama has said `success`. */
  async run(
    job: 'pull' | 'create',
    input: object,
    onStatus?: (status: Status) => void,
    signal?: AbortSignal,
  ): Promise<void> {
    const body = await this.send(job, { method: 'POST', body: JSON.stringify(input), signal });
    const lines = createInterface({ input: body });
    try {
      for await (const line of lines) {
        const status = JSON.parse(line || '{}') as Status;
        if (status.error) throw new MootError(status.error);
        if (status.status === 'success') return;
        onStatus?.(status);
      }
    } finally {
      lines.on('error', () => undefined).close();
      body.on('error', () => undefined).destroy();
    }
    throw new MootError('Ollama stopped answering before it had finished');
  }

  /** Resolves to the digest by which `create` names the file. */
  async upload(file: string): Promise<string> {
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    const digest = `sha256:${hash.digest('hex')}`;
    const isThere = await this.send(`blobs/${digest}`, { method: 'HEAD' }).then(Boolean, () => false);
    if (!isThere) await (await this.send(`blobs/${digest}`, { method: 'POST', body: createReadStream(file) })).dump();
    return digest;
  }

  private async send(
    path: string,
    options: Pick<Dispatcher.RequestOptions, 'method' | 'body' | 'signal'>,
  ): Promise<Dispatcher.ResponseData['body']> {
    const { dispatcher, url } = this;
    const { statusCode, body } = await request(`${url}/api/${path}`, { ...options, dispatcher }).catch((error) => {
      throw new MootError(`cannot reach Ollama at ${url}: ${messageOf(error)}`);
    });
    if (statusCode < 300) return body;
    throw new MootError(`Ollama answered HTTP ${statusCode}: ${(await body.text()).slice(0, 300)}`);
  }
}
