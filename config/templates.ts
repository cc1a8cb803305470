import { providerOf } from '../domain/models/seats';
import { MAX_SEATED } from './discover';
import { HOSTED_PROVIDERS } from './known-providers';

const { openai, openrouter } = HOSTED_PROVIDERS;

/** moot.yaml for the models that were found, best first. */
export function starterConfig(models: string[]): string {
  const listed = (ids: string[]): string => `[${ids.map((id) => JSON.stringify(id)).join(', ')}]`;
  const seated = models.slice(0, MAX_SEATED);
  const [first = '', second, ...others] = seated;
  // A second local model is a smaller one, and would take turns with the first in memory.
  const secondJudge =
    second && !['ollama', providerOf(first)].includes(providerOf(second)) ? [second, first, ...others] : undefined;

  return `# Every key is optional. docs/config-reference.md in the moot package lists them all.

# Who sits where, as PROVIDER/MODEL. A list is the order of fallback.
${seated.length > 0 ? '' : '# No model was found when this file was written, so moot looks again at each run.\n'}seats:
  ${seated.length > 0 ? `default: ${listed(seated)}` : `# default: [openai/${openai.model}, ollama/qwen3:8b]`}
  # Judges from two makers are less likely to share a blind spot.
  ${secondJudge ? `judge_b: ${listed(secondJudge)}` : `# judge_b: anthropic/${HOSTED_PROVIDERS.anthropic.model}`}
  # challenger: { temperature: 1.0 }

# Well-known providers need no entry. Keys belong in the environment or in .env.
# providers:
#   gateway:
#     base_url: https://llm.example.com/v1
#     api_key_env: GATEWAY_KEY

# For each reply. The timeout is the longest silence from a model.
# defaults:
#   max_tokens: 1500
#   timeout: 120s

# For a whole debate. on_exceed is stop, downgrade or review.
# budget:
#   max_tokens: 200000
#   on_exceed: stop

# When the judges disagree: wait for a person, or flag it in the memo and finish.
# review:
#   mode: wait
`;
}

export const EXAMPLE_BRIEF = `# A made-up example. Only the question is required.
question: Should our 40-person software firm replace its own billing system with a hosted service this year?

options:
  - move everything this year
  - move new customers only
  - keep our own system

constraints:
  budget: $150,000 for the move
  timeline: done before the renewals in November
  risk_tolerance: low, since a wrong invoice costs us customers

background: |
  The system is eight years old and only two engineers know it. They spend about a third of their time on it.
  It bills 1,900 customers, 140 of them on contracts with custom terms. Last year it sent wrong invoices twice.
  The hosted service would take 0.7% of our $9M in yearly revenue.

# Files, folders and globs, relative to this file. Without sources, no citation can be checked.
# sources:
#   - reports/
`;

export const EXAMPLE_COUNCIL = `# A council: each role answers alone, a ranker compares the answers, and the chairman writes the reply.
# Run it with: moot run "YOUR QUESTION" --config THIS_FILE

# A provider that no seat uses needs no key.
providers:
  openai:
    base_url: ${openai.base_url}
    api_key_env: ${openai.api_key_env}
  openrouter:
    base_url: ${openrouter.base_url}
    api_key_env: ${openrouter.api_key_env}
  local:
    type: ollama

defaults:
  temperature: 0.7
  max_tokens: 1200

# A role sees its own system_prompt and your question, and nothing from the other roles.
roles:
  - id: analyst
    name: Analyst
    provider: openai
    model: ${openai.model}
    system_prompt: |
      Work out what the answer depends on. Keep what is known apart from what is assumed,
      and say which missing fact would change your mind.

  - id: doubter
    name: Doubter
    provider: openai
    model: ${openai.model}
    system_prompt: |
      Suppose that the obvious answer was followed and turned out badly. Explain the likeliest
      reasons why, and the early signs that would have given each of them away.

  - id: planner
    name: Planner
    provider: openai
    model: ${openai.model}
    system_prompt: |
      You will have to carry out whatever is decided. Say what you would do first, what it
      would cost, and how you would back out of it.

# Delete this section to let the chairman weigh the answers unaided.
ranking:
  provider: openai
  model: ${openai.model}
  system_prompt: |
    Order the answers by how far a careful person could rely on them. Give no credit for length or polish.

chairman:
  provider: openai
  model: ${openai.model}
  max_tokens: 2000
  system_prompt: |
    Open with your answer to the question, then give the reasons that held up best. Where the
    members disagree, say so, and say what would settle it. Write Markdown.

output:
  format: markdown
  include_role_responses: true
  include_ranking: true
`;

export const EXAMPLE_ENV = `# moot reads .env in the working folder and beside its config. A variable that is already set wins.
# One key is enough, and a local server needs none.
${Object.values(HOSTED_PROVIDERS)
  .map(({ api_key_env }) => `${api_key_env}=`)
  .join('\n')}

# AZURE_OPENAI_ENDPOINT=https://YOUR-RESOURCE.openai.azure.com
# AZURE_OPENAI_API_KEY=

# Where Ollama listens, if not here:
# OLLAMA_HOST=127.0.0.1:11434
`;
