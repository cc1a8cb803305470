import { withDotEnv } from '../../config/dotenv';
import { normaliseOllamaHost } from '../../config/known-providers';
import { configOf, folderWith, refusal, SAVED_AS } from './folder';

const SECRET = 'hunter2secret';

describe('providers', () => {
  const openai = async (entry: string, env = {}) =>
    (await configOf(`providers:\n  openai: ${entry}`, { OPENAI_API_KEY: SECRET, ...env })).providers.openai;

  it.each(['', '{ max_concurrent: 2 }', '{ base_url: "https://api.openai.com/v1/" }'])(
    'gives the usual key to the usual address: %j',
    async (entry) =>
      expect(await openai(entry)).toMatchObject({ base_url: 'https://api.openai.com/v1', api_key: SECRET }),
  );

  it('keeps the usual key from any other address, unless the entry names it', async () => {
    const base_url = 'https://llm.example.com/v1';
    expect(await openai(`{ base_url: "${base_url}" }`)).toEqual({ name: 'openai', type: 'openai', base_url });
    expect((await openai(`{ base_url: "${base_url}", api_key_env: OPENAI_API_KEY }`))?.api_key).toBe(SECRET);
    expect(await openai('', { OPENAI_BASE_URL: base_url })).toMatchObject({ base_url, api_key: SECRET });
  });

  it('loads without keys, and trusts nobody unasked', async () => {
    const { providers } = await configOf('seats: { default: elsewhere/m }', { GROQ_API_KEY: ' ' });
    expect(providers.groq?.api_key_env).toBe('GROQ_API_KEY');
    expect(Object.values(providers).filter(({ api_key, trusted }) => api_key !== undefined || trusted)).toEqual([]);
  });

  it('takes the addresses of Ollama and Azure from their variables', async () => {
    const env = { OLLAMA_HOST: ':9', AZURE_OPENAI_ENDPOINT: 'https://x.example.com/', AZURE_OPENAI_API_KEY: 'k' };
    expect((await configOf('providers: { Mine: { type: ollama, trusted: true } }', env)).providers).toMatchObject({
      Mine: { type: 'ollama', base_url: 'http://127.0.0.1:9', trusted: true },
      azure: { type: 'azure', base_url: 'https://x.example.com', api_key: 'k' },
    });
  });

  it.each([
    [undefined, 'http://127.0.0.1:11434'],
    [' box ', 'http://box:11434'],
    ['http://box', 'http://box'],
    ['box:80', 'http://box'],
    ['0.0.0.0', 'http://127.0.0.1:11434'],
    ['"0.0.0.0:9"', 'http://127.0.0.1:9'],
    ['::1', 'http://[::1]:11434'],
    ['[::]:9', 'http://[::1]:9'],
    ['ollama.com', 'https://ollama.com'],
    ['https://box/llm/v1/', 'https://box/llm'],
  ])('reads OLLAMA_HOST=%s', (host, url) => expect(normaliseOllamaHost(host)).toBe(url));

  it('refuses an OLLAMA_HOST that is no address', async () => {
    expect(await refusal(() => normaliseOllamaHost('box:port'))).toMatch(/^OLLAMA_HOST/);
  });

  it.each([
    [`g: { api_key: ${SECRET} }`, /providers.g: add base_url/],
    [`g: { base_url: "https://me:${SECRET}@example.com" }`, /password/],
    [`g: { base_url: ${SECRET} }`, /expected a URL/],
    [`openai: { api_key:${SECRET} }`, /no value/],
    [`openai: { api_key:${SECRET}: 1 }`, /unknown key/],
    [`openai: { apikye: ${SECRET} }`, /Did you mean "api_key"/],
    [`openai: { api_key: [${SECRET}] }`, /expected text/],
    [`openai: { api_key: *${SECRET} }`, /quotes/],
    [`openai: { api_key: !${SECRET} }`, /quotes/],
    [`openai: { api_key: "${SECRET} }`, /closing quote/],
    [`openai:\n    api_key: |${SECRET}`, /cannot read/],
    [`openai: { api_key_env: sk-${SECRET} }`, /a variable's name/],
    [`openai: { api_key_env: gsk_${SECRET} }`, /looks like a key/],
    ['openai: { api_key: "${OPENAI_API_KEY}" }', /in api_key_env/],
  ])('refuses %j without showing the key', async (entry, cause) => {
    const message = await refusal(() => configOf(`providers:\n  ${entry}`));
    expect(message).toMatch(cause);
    expect(message).toMatch(/^moot.yaml, line [23]/);
    expect(message).not.toContain(SECRET);
  });
});

describe('a .env file', () => {
  const read = (content: string | Buffer, env = {}) => withDotEnv(env, folderWith({ '.env': content }));

  it.each(SAVED_AS)('reads the same saved as %s', (_, save) => {
    expect(read(save('A=é\nB="2"\n'))).toEqual({ A: 'é', B: '2' });
  });

  it.each([
    ['export A = 1 # note', '1'],
    ['A=p#ss=word', 'p#ss=word'],
    ['A="a # b\\nc" # note', 'a # b\nc'],
    [`A='say "c"'`, 'say "c"'],
    ['A=$(whoami)$B', '$(whoami)$B'],
    ["A='${B}\\n'", '${B}\\n'],
    ['A="one\ntwo"', 'one\ntwo'],
    ['B=x\nA=${B}-${C:-y}', 'x-y'],
    ['A=1\nsource other.env\n# A=3\nA=2', '2'],
    ['A= # none', ''],
  ])('reads %j', (text, value) => expect(read(text).A).toBe(value));

  it('gives way to real variables, and leaves them alone', () => {
    const env = { A: 'real', B: undefined };
    expect(read('A=1\nB=2\nopenai_api_key=3', env)).toMatchObject({ A: 'real', B: '2', OPENAI_API_KEY: '3' });
    expect(env).toEqual({ A: 'real', B: undefined });
  });

  it('may be a folder', () =>
    expect(withDotEnv({ A: '1' }, folderWith({ '.env/bin/python': '' }))).toEqual({ A: '1' }));

  it('names the line of an open quote, and not its value', async () => {
    const message = await refusal(() => read(`\nA="${SECRET}\nB="2"`));
    expect(message).toMatch(/\.env, line 2: the quotes/);
    expect(message).not.toContain(SECRET);
  });

  it('stops a value that doubles without end', async () => {
    const doublings = Array.from({ length: 60 }, (_, n) => `A${n + 1}=\${A${n}}\${A${n}}`);
    expect(await refusal(() => read(`A0=x\n${doublings.join('\n')}`))).toMatch(/100,000/);
  });
});
