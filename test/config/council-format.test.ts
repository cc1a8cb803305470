import { loadConfig } from '../../config/load';
import { configOf, folderWith, refusal } from './folder';

const COUNCIL = `providers:
  openai: { base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, api_key: null }
  ollama: { base_url: "http://localhost:11434/v1/", api_key: ollama }
roles:
  - id: judge
    name: Judge
    provider: openai
    model: small
    temperature: 0.2
    system_prompt: |
      Rule: be brief. # always\x20\x20

      \tquestion: a #1
      "Open quote
  - { id: 2, name: Two, provider: ollama, model: org/qwen:14b, system_prompt: " padded " }
ranking: { provider: openai, model: small, system_prompt: Rank. }
chairman: { provider: openai, model: large, max_tokens: 2000, system_prompt: Decide. }
output: { format: markdown, include_ranking: false }
`;

describe('a council-debates config', () => {
  it('is found as config.yaml, and becomes a council with its prompts untouched', async () => {
    const { protocol, settings, providers } = await loadConfig({
      cwd: folderWith({ 'config.yaml': COUNCIL }),
      env: {},
    });
    expect(protocol).toBe('council');
    expect(settings.council).toEqual({
      roles: [
        { id: 'judge', name: 'Judge', system_prompt: 'Rule: be brief. # always  \n\n\tquestion: a #1\n"Open quote\n' },
        { id: '2', name: 'Two', system_prompt: ' padded ' },
      ],
      ranker_prompt: 'Rank.',
      chairman_prompt: 'Decide.',
      peer_ranking: false,
      include_role_responses: true,
      include_ranking: false,
    });
    expect(settings.seats).toEqual({
      judge: { model: ['openai/small'], temperature: 0.2 },
      2: { model: ['ollama/org/qwen:14b'] },
      ranker: { model: ['openai/small'] },
      chairman: { model: ['openai/large'], max_tokens: 2000 },
    });
    expect(settings.defaults).toEqual({ temperature: 0.7, max_tokens: 1200 });
    expect(providers.ollama).toMatchObject({ type: 'openai', base_url: 'http://localhost:11434/v1' });
  });

  it('needs no ranking', async () => {
    expect((await configOf(COUNCIL.replace(/^ranking:.*/m, 'ranking: null'))).settings.seats.ranker).toBeUndefined();
  });

  it("takes moot's own keys beside it", async () => {
    const { settings } = await configOf(`${COUNCIL}budget: { max_cost: 1 }\nseats: { judge: [a/b, a/c] }`);
    expect(settings.budget.max_cost).toBe(1);
    expect(settings.seats.judge).toEqual({ model: ['a/b', 'a/c'], temperature: 0.2 });
  });

  it.each([
    ['id: 2', 'id: judge', /line 15: roles\[2\].id: an earlier role has this id/],
    ['id: 2', 'id: chairman', /line 15: roles\[2\].id: "chairman" is a seat of its own/],
    ['    model: small\n', '', /line 5: roles\[1\].model: this is missing/],
    ['output:', 'council: { roles: [{ id: a }] }\noutput:', /line 4: roles: council.roles is set too/],
  ])('refuses %j as %j', async (from, to, message) => {
    expect(await refusal(() => configOf(COUNCIL.replace(from, to)))).toMatch(message);
  });
});
