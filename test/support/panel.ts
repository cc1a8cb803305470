import { kindOf } from './harness';
import type { ModelServer, Reply, SeenRequest } from './model-server';

/** In a question, this makes the judges of a decision disagree, and the sides of an adversarial debate deadlock. */
const DISPUTED = 'Opinions differ.';
export const SOURCE = { name: 'accounts.md', text: 'Revenue grew 12% to $4.1M in 2025. No dividend was approved.' };

const COUNCIL = ['skeptic', 'builder', 'historian'];
const SEATS = ['risk_officer', 'optimist', 'operator', 'customer_voice', 'challenger', 'judge_a', 'judge_b']
  .concat(['synthesizer', 'grounder', 'proposer', 'opponent', 'judge'])
  .concat([...COUNCIL, 'ranker', 'chairman']);

/** Seats all four protocols. Each seat has a model of its own name, and `SEAT.spare` on another provider behind it. */
export function panelConfig(models: ModelServer) {
  const openai = { base_url: models.openaiUrl };
  const lineup = (seat: string) =>
    seat === 'judge_b' ? [`o/${seat}`, `c/${seat}.spare`] : [`a/${seat}`, `b/${seat}.spare`];
  return {
    providers: { a: openai, b: openai, c: openai, o: { type: 'ollama', base_url: models.url, max_concurrent: 64 } },
    seats: Object.fromEntries(SEATS.map((seat) => [seat, lineup(seat)])),
    council: { roles: COUNCIL.map((id) => ({ id })) },
  };
}

/** A question whose subject, a word of letters, shows in every request of its debate. */
export const questionOn = (subject: string, disputed = false) =>
  `Should we acquire Northwind-${subject}?${disputed ? ` ${DISPUTED}` : ''}`;

export const subjectOf = (text: string) => /Northwind-([a-z]+)/.exec(text)?.[1];

/** A sound reply to any request, which cites `SOURCE` where the debate has it. */
export function panelReply(request: SeenRequest): Reply {
  const { text, model, schema } = request;
  const disputed = text.includes(DISPUTED);
  const kind = kindOf(request);
  if (kind === 'grounding') return { json: { supported: true } };
  if (kind === 'ranking') {
    const entry = (role_id: string, nth: number) => ({ role_id, rank: nth + 1, score: 9 - nth });
    return {
      json: {
        rankings: COUNCIL.map(entry).map((ranked) => ({ ...ranked, strengths: [], weaknesses: [], reasoning: 'So.' })),
      },
    };
  }
  if (kind === 'assessment') return { json: { sides_agree: !disputed } };
  if (kind === 'score' && disputed) return { json: { grounding: model.startsWith('judge_a') ? 5 : 2 } };
  if (!text.includes(SOURCE.name) || !('evidence' in (schema?.properties ?? {}))) return {};
  const claim = `Northwind-${subjectOf(text)} is growing.`;
  return { json: { evidence: [{ claim, source: SOURCE.name, quote: 'Revenue grew 12% to $4.1M' }] } };
}
