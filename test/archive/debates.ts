import { hashOfSnapshot } from '../../archive/snapshots';
import { briefSchema } from '../../domain/brief';
import type { DebateEvent, EventBody } from '../../domain/events';
import type { Outcome } from '../../domain/record';
import { settingsSchema } from '../../domain/settings';
import type { LoadedSource } from '../../domain/source';

export const AT = '2026-03-01T12:00:00.000Z';
export const settings = settingsSchema.parse({});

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
