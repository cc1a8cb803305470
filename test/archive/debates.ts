import { hashOfSnapshot } from '../../archive/snapshots';
import { briefSchema } from '../../domain/debate/brief';
import type { Citation } from '../../domain/evidence/citation';
import type { DebateEvent, EventBody } from '../../domain/debate/events';
import type { Outcome } from '../../domain/debate/record';
import type { Decision } from '../../domain/review/review';
import { findDisputes } from '../../domain/review/score';
import { settingsSchema } from '../../workflows/protocols/schemas';
import type { LoadedSource } from '../../domain/evidence/source';
import { checkQuote } from '../../sources/citing/v1/check';

export const AT = '2025-03-01T12:00:00.000Z';
const settings = settingsSchema.parse({});

export function source(name: string, text: string): LoadedSource {
  const hash = hashOfSnapshot({ text, marks: [] });
  return { ref: { name, hash, characters: text.length, pages: 0 }, snapshot: { hash, text, marks: [] } };
}

export function numbered(bodies: EventBody[], from = 0, at = AT): DebateEvent[] {
  return bodies.map((body, index) => ({ ...body, seq: from + index, at }));
}

export function started(id: string, brief = {}, run_id = `run-of-${id}`): EventBody {
  return {
    type: 'started',
    run_id,
    id,
    protocol: 'decision',
    brief: briefSchema.parse({ question: 'Should we acquire Northwind?', sources: [], ...brief }),
    started_by: null,
    parent: null,
    confidential: false,
    settings,
    fingerprint: 'f',
  };
}

export function called(prompt: string, reply: string, id = 'call-1'): EventBody {
  const attempt = { at: AT, ms: 5, fault: null, tokens: { input: 10, output: 5, cached: null }, adjustments: [] };
  const seat = { turn: 'optimist/1', seat: 'optimist', round: 1, model: 'local/small' };
  return {
    type: 'call',
    call: { id, ...seat, attempts: [attempt], shown: [], price: null, ceiling: { input: 10, output: 10 } },
    options: {},
    replies: [{ text: reply, reasoning: '' }],
    prompt: { messages: [{ role: 'user', content: prompt }] },
  };
}

export const completed: EventBody = { type: 'finished', status: 'completed', error: null };
export const failed: EventBody = { type: 'finished', status: 'failed', error: 'no model answered' };
export const resumed = (run_id = 'run-2'): EventBody => ({ type: 'resumed', run_id, settings, fingerprint: 'f' });

export function debate(id: string, brief = {}, at = AT, answer = 'Buy it with an earn-out.'): DebateEvent[] {
  return numbered([started(id, brief), called('Argue for it.', answer), { type: 'answer', answer }, completed], 0, at);
}

export function outcome(changes: Partial<Outcome> = {}): Outcome {
  return { result: 'good', note: 'It paid off.', risks: [], golden: false, recorded_by: 'auditor', at: AT, ...changes };
}

export const REPORT = source(
  'report.txt',
  'Revenue grew 12% last year. Churn among large customers doubled in the spring.',
);

export function cited(
  sources: LoadedSource[],
  quote: string,
  changes: Partial<Citation> = {},
  name = REPORT.ref.name,
): EventBody {
  const evidence = { claim: 'Customers are leaving.', source: name, quote };
  const check = checkQuote(evidence, sources, []);
  const verdict = check.result === 'found' ? 'verified' : check.result;
  const citation: Citation = { ...evidence, seat: 'optimist', turn: 'optimist/1', check, verdict, ...changes };
  return { type: 'citations', turn: citation.turn, citations: [citation] };
}

const SPLIT_SCORES = [1, 5].map((grounding, index) => ({
  judge: `judge_${'ab'[index]}`,
  subject: 'optimist',
  round: 2,
  reasons: 'As argued.',
  model: 'local/small',
  grounding,
  risk_disclosure: 3,
  actionability: 3,
}));
export const splitScores: EventBody = { type: 'scored', round: 2, subjects: ['optimist'], scores: SPLIT_SCORES };

export function reviewOpened(disputes = findDisputes(['optimist'], SPLIT_SCORES, 1)): EventBody {
  const asked = {
    id: 'review-1',
    key: 'scores/2',
    question: 'Who is right?',
    subjects: ['optimist'],
    disputes,
    claims: [],
  };
  const state = { opened_at: AT, state: 'open', closed_at: null, resolution: null } as const;
  return { type: 'review_opened', review: { ...asked, ...state, reason: 'judges_disagree', decisions: ['approve'] } };
}

export function reviewClosed(decision: Decision = 'approve'): EventBody {
  const resolution = { reviewer: 'counsel', decision, comment: '', at: AT, identity: 'claimed' } as const;
  return { type: 'review_closed', id: 'review-1', resolution };
}

/** A debate that cites REPORT, splits its judges and is reviewed. */
export function reviewedDebate(id: string, brief = {}): DebateEvent[] {
  return numbered([
    started(id, { sources: [REPORT.ref], ...brief }),
    called('Argue for it.', 'Großartig — 買収 😀'),
    cited([REPORT], 'Churn among large customers doubled'),
    cited([REPORT], 'Nobody has ever left us at all'),
    splitScores,
    reviewOpened(),
    reviewClosed(),
    completed,
  ]);
}
