import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../domain/errors';
import { prepareLocalModel } from '../../engine/local';
import { progressBar, type ProgressUpdate } from '../../engine/local/progress';
import { scratch, serve } from './support';

const WEIGHTS = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 251));
const digestOf = (bytes: Buffer | string) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
const OFFLINE = [{ status: 'pulling manifest' }, { error: 'pull model manifest: no such host' }];
const layer = (completed: number) => ({ status: 'pulling', digest: 'sha256:a', total: 2e9, completed });

async function machine(pullSays: object[], variables = {}, version = '0.34.0') {
  const ollama = { models: [] as object[], pulls: 0, blobs: new Set<string>(), created: [] as object[] };
  const OLLAMA_HOST = await serve(async (request, response) => {
    const body = await buffer(request);
    const add = (size: string) => {
      const { model } = JSON.parse(body.toString());
      ollama.models.push({ name: model.includes(':') ? model : `${model}:latest`, details: { parameter_size: size } });
    };
    if (request.url === '/api/tags') return response.end(JSON.stringify({ models: ollama.models }));
    if (request.url === '/api/version') return response.end(JSON.stringify({ version }));
    if (request.url === '/api/pull') {
      ollama.pulls++;
      if (JSON.stringify(pullSays).includes('success')) add('4.0B');
      return response.end(pullSays.map((line) => `${JSON.stringify(line)}\n`).join(''));
    }
    if (request.url === '/api/create') {
      ollama.created.push(JSON.parse(body.toString()));
      add('361.82M');
      // The real one closes the stream a moment after its last word.
      return response.write('{"status":"success"}\n');
    }
    if (request.method === 'HEAD') return response.writeHead(404).end();
    ollama.blobs.add(digestOf(body));
    response.writeHead(201).end();
  });

  const files: Record<string, Buffer | string> = {
    'config.json': '{}',
    'tokenizer.json': '{}',
    'tokenizer_config.json': '{"chat_template":"<|im_start|>"}',
    'model.safetensors': WEIGHTS,
  };
  const hub = { files, paths: [] as string[], ranges: [] as number[], cuts: 0, etag: () => '"1"' };
  const HF_ENDPOINT = await serve((request, response) => {
    hub.paths.push(request.url!);
    const file = files[request.url!.split('/resolve/main/')[1]];
    if (!file) return response.writeHead(404).end();
    const from = Number(/\d+/.exec(request.headers.range ?? '0'));
    if (file === WEIGHTS) hub.ranges.push(from);
    const rest = Buffer.from(file).subarray(from);
    if (from) response.setHeader('content-range', `bytes ${from}-${file.length - 1}/${file.length}`);
    response.writeHead(from ? 206 : 200, { 'content-length': rest.length, etag: hub.etag() });
    if (file !== WEIGHTS || hub.cuts-- <= 0) return response.end(rest);
    response.write(rest.subarray(0, 20_000), () => setTimeout(() => response.destroy(), 200));
  });

  const root = scratch();
  const env = { OLLAMA_HOST, HF_ENDPOINT, MOOT_CACHE: join(root, 'cache'), ...variables };
  const said: string[] = [];
  const updates: ProgressUpdate[] = [];
  const prepare = () =>
    prepareLocalModel({
      home: join(root, 'home'),
      env,
      say: (text) => said.push(text),
      progress: (update) => updates.push(update),
    });
  return { ollama, hub, env, said, updates, prepare };
}

it('pulls the default model into a running Ollama, once', async () => {
  const { ollama, env, updates, prepare } = await machine([layer(1e9), layer(2e9), { status: 'success' }]);
  await prepare();

  expect(await prepare()).toMatchObject({
    provider: { name: 'ollama', type: 'ollama', base_url: env.OLLAMA_HOST, trusted: true },
    model: 'qwen3:4b-instruct',
    weak: false,
  });
  expect(ollama.pulls).toBe(1);
  expect(updates.map(({ done }) => done)).toEqual([1e9, 2e9]);
});

it('imports a small model when the registry is out of reach, says how weak it is, and deletes the download', async () => {
  const { ollama, hub, env, said, prepare } = await machine(OFFLINE);
  const { model, weak, note } = await prepare();

  expect({ model, weak }).toEqual({ model: 'smollm2-360m-instruct', weak: true });
  expect(note).toMatch(/very weak/);
  expect(said.join()).toMatch(/out of reach.*no such host/);
  expect(ollama.created).toMatchObject([
    { quantize: 'q8_0', files: { 'model.safetensors': digestOf(WEIGHTS) }, parameters: { stop: ['<|im_end|>'] } },
  ]);
  expect(readdirSync(join(env.MOOT_CACHE, 'downloads'))).toEqual([expect.stringMatching(/\.lock$/)]);

  hub.paths.length = 0;
  await prepare();
  expect(hub.paths).toEqual([]);
});

it.each(['0.34.1', '0.100.0', '1.0.0-rc1'])('gives Ollama %s, which converts nothing, a GGUF file', async (version) => {
  const { ollama, hub, updates, prepare } = await machine(OFFLINE, {}, version);
  const file = 'smollm2-360m-instruct-q8_0.gguf';
  hub.files[file] = 'GGUF';

  expect(await prepare()).toMatchObject({ model: 'smollm2-360m-instruct', weak: true });
  expect(hub.paths).toEqual([`/HuggingFaceTB/SmolLM2-360M-Instruct-GGUF/resolve/main/${file}`]);
  // These releases refuse a request that has `quantize`.
  expect(ollama.created).toEqual([
    {
      model: 'smollm2-360m-instruct',
      files: { [file]: digestOf('GGUF') },
      template: expect.stringContaining('<|im_start|>'),
      parameters: { stop: ['<|im_end|>'] },
    },
  ]);
  expect(updates.at(-1)).toMatchObject({ done: 4, total: 4 });
});

it('refuses chosen safetensors before any download when Ollama cannot convert them', async () => {
  const chosen = { MOOT_LOCAL_MODEL: 'hf:Owner/Name' };
  const { hub, prepare } = await machine(OFFLINE, chosen, '0.34.1');
  await expect(prepare()).rejects.toThrow(/^Ollama 0\.34\.1 cannot convert.*hf\.co\/OWNER\/NAME/);
  expect(hub.paths).toEqual([]);
  expect((await (await machine(OFFLINE, chosen, '0.9.6')).prepare()).model).toBe('owner/name');
});

it('imports nothing from a broken download, and resumes it in the next run', async () => {
  const { ollama, hub, prepare } = await machine(OFFLINE);
  hub.cuts = 5;
  await expect(prepare()).rejects.toThrow(/Could not import/);
  expect(ollama.created).toEqual([]);

  await prepare();
  expect(hub.ranges).toEqual([0, 20_000, 40_000, 60_000, 80_000, 100_000]);
  expect(ollama.blobs).toContain(digestOf(WEIGHTS));
});

it('starts a download afresh when the file has changed under it', async () => {
  const { hub, prepare } = await machine(OFFLINE);
  hub.cuts = 1;
  hub.etag = () => (hub.ranges.length > 1 ? '"2"' : '"1"');
  await prepare();
  expect(hub.ranges).toEqual([0, 20_000, 0]);
});

it('does not swap in the weak model for a pull that broke off, or for a model that the user chose', async () => {
  const brokeOff = await machine([layer(1e9)]);
  await expect(brokeOff.prepare()).rejects.toThrow(/stopped answering/);
  const chosen = await machine(OFFLINE, { MOOT_LOCAL_MODEL: 'other:8b' });
  await expect(chosen.prepare()).rejects.toThrow(/other:8b.*MOOT_LOCAL_MODEL/);
  expect([...brokeOff.hub.paths, ...chosen.hub.paths]).toEqual([]);
});

it('imports a chosen repository whose weights come in shards, and only shards that lie in it', async () => {
  const { ollama, hub, prepare } = await machine(OFFLINE, { MOOT_LOCAL_MODEL: 'hf:Owner/Name' });
  delete hub.files['model.safetensors'];
  Object.assign(hub.files, {
    'a.safetensors': 'a',
    'model.safetensors.index.json': '{"weight_map":{"x":"a.safetensors"}}',
  });

  expect((await prepare()).model).toBe('owner/name');
  expect(ollama).toMatchObject({ pulls: 0, created: [{ files: { 'a.safetensors': digestOf('a') } }] });

  ollama.models.length = 0;
  hub.files['model.safetensors.index.json'] = '{"weight_map":{"x":"../a.safetensors"}}';
  await expect(prepare()).rejects.toThrow(/outside the repository/);
});

it.each(['hf:../..', 'hf:no-owner', 'two words'])('refuses MOOT_LOCAL_MODEL=%s', async (MOOT_LOCAL_MODEL) => {
  await expect((await machine(OFFLINE, { MOOT_LOCAL_MODEL })).prepare()).rejects.toThrow(InputError);
});

it("refuses a model that runs in Ollama's cloud", async () => {
  const { ollama, prepare } = await machine(OFFLINE, { MOOT_LOCAL_MODEL: 'big:cloud' });
  ollama.models.push({ name: 'big:cloud', remote_host: 'https://cloud.example' });
  await expect(prepare()).rejects.toThrow(/cloud/);
});

it('shows progress as one redrawn line on a terminal, and as plain lines when piped', () => {
  const drawn = (isTTY: boolean) => {
    let text = '';
    const progress = progressBar({ isTTY, write: (more) => (text += more) });
    for (let done = 0; done <= 1000; done++) progress({ label: 'Model', done: done * 1e6, total: 1e9 });
    return text.trimEnd().split('\n');
  };
  expect(drawn(true)).toEqual([expect.stringMatching(/█{24} 100% of 1000 MB {2}Model$/)]);
  expect(drawn(false)).toEqual(Array.from({ length: 11 }, (_, tenth) => `Model: ${tenth * 10}% of 1000 MB`));
});
