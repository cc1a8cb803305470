import type { RecordEvent, Started } from './events';
import type { DebateRecord } from './record';
import { evenCoverage } from '../evidence/case-file';
import { citationId, type Citation } from '../evidence/citation';
import { NO_PRECEDENT } from '../review/precedent';
import { trialByStarter } from '../study/trials';
import { usageOf, usageWith } from '../models/usage';
import { isLegacy } from './procedure';

export function foldRecord(events: Iterable<RecordEvent>): DebateRecord | undefined {
  let record: DebateRecord | undefined;
  for (const event of events) {
    record = event.type === 'started' ? openRecord(event, event.at) : record && applyEvent(record, event);
  }
  return record;
}

export function openRecord(started: Started, at: string): DebateRecord {
  const { id, protocol, brief, started_by, parent, confidential, settings, fingerprint } = started;
  const { trial = trialByStarter(started_by), models = {}, procedure = 1, skipped = [] } = started;
  return {
    id,
    protocol,
    outline: started.outline ?? null,
    brief,
    status: 'running',
    started_at: at,
    ended_at: null,
    started_by,
    trial,
    parent,
    precedent: started.precedent ?? NO_PRECEDENT,
    confidential,
    settings,
    fingerprint,
    models,
    procedure,
    options: started.options ?? brief.options,
    skipped,
    coverage: isLegacy({ procedure }) ? null : evenCoverage(brief.sources, skipped, 0),
    reading: null,
    findings: [],
    conflicts: [],
    gaps: [],
    tools: started.tools ?? [],
    lookups: [],
    turns: [],
    lookup_turns: [],
    absent: [],
    scores: [],
    citations: [],
    reviews: [],
    memo: null,
    answer: null,
    rankings: [],
    ruling: null,
    rendering: null,
    red_flags: [],
    diversity: null,
    routing: [],
    calls: [],
    usage: usageOf([]),
    outcome: null,
    asks: [],
    warnings: [],
    error: null,
    failure: null,
  };
}

/** A record that an earlier release put in a workflow's history, with the fields that have been added since. */
export function upgradeRecord(record: DebateRecord): DebateRecord {
  return { ...openRecord({ type: 'started', run_id: '', ...record }, record.started_at), ...record };
}

export function applyEvent(record: DebateRecord, event: RecordEvent): DebateRecord {
  return { ...record, ...changesOf(record, event) };
}

const withId = (citation: Citation): Citation => ({ ...citation, id: citationId(citation) });

function changesOf(record: DebateRecord, event: RecordEvent): Partial<DebateRecord> {
  switch (event.type) {
    case 'started':
    case 'asking':
    case 'reading':
    case 'questioned':
    case 'tools_listed':
      return {};
    case 'resumed': {
      // The protocol runs again over the turns that it has, and reports afresh whatever still holds.
      const { settings, fingerprint, models = {}, outline = null } = event;
      const reported = { absent: [], warnings: [], red_flags: [], error: null, failure: null, ended_at: null };
      const reviews = record.reviews.map((review) =>
        review.resolution ? review : { ...review, state: 'superseded' as const },
      );
      return { ...reported, reviews, status: 'running', settings, fingerprint, models, outline, rendering: null };
    }
    case 'sources_added':
      return { brief: { ...record.brief, sources: [...record.brief.sources, ...event.sources] } };
    case 'call':
      return { calls: [...record.calls, event.call], usage: usageWith(record.usage, event.call) };
    case 'turn':
      return { turns: [...record.turns.filter((turn) => turn.key !== event.turn.key), event.turn] };
    case 'lookup_turn':
      return { lookup_turns: [...record.lookup_turns, event.turn] };
    case 'framed':
      return { options: event.options };
    case 'case_file':
      return { reading: event.reading };
    case 'findings':
      return { findings: event.findings.map(withId) };
    case 'cross_checked':
      return { conflicts: event.conflicts, gaps: event.gaps };
    case 'lookup':
      return { lookups: [...record.lookups, event.lookup] };
    case 'coverage':
      return { coverage: event.coverage };
    case 'absent':
      return { absent: [...record.absent, { seat: event.seat, round: event.round, error: event.error }] };
    case 'routed':
      return { routing: [...record.routing, event.routing] };
    case 'diversity':
      return { diversity: event.diversity };
    case 'scored':
      return { scores: event.scores };
    case 'citations':
      return {
        citations: [...record.citations.filter(({ turn }) => turn !== event.turn), ...event.citations.map(withId)],
      };
    case 'red_flag':
      return { red_flags: [...record.red_flags, event.red_flag] };
    case 'review_opened':
      return {
        reviews: [...record.reviews, event.review],
        status: event.review.state === 'open' ? 'waiting_for_review' : record.status,
      };
    case 'approved':
      return {
        reviews: record.reviews.map((review) =>
          review.id === event.id ? { ...review, approvals: [...(review.approvals ?? []), event.approval] } : review,
        ),
      };
    case 'review_closed': {
      const { id, resolution, at } = event;
      const closed = { state: resolution ? 'resolved' : 'unreviewed', resolution, closed_at: at } as const;
      return {
        reviews: record.reviews.map((review) => (review.id === id ? { ...review, ...closed } : review)),
        status: 'running',
      };
    }
    case 'memo':
      return { memo: event.memo };
    case 'ranked':
      return { rankings: event.rankings };
    case 'answer':
      return { answer: event.answer };
    case 'ruling':
      return { ruling: event.ruling };
    case 'rendered':
      return { rendering: event.blocks };
    case 'warning':
      return { warnings: [...record.warnings, event.warning] };
    case 'finished':
      return {
        status: event.status,
        error: event.error,
        failure: event.failure ?? null,
        ended_at: event.at,
        reviews: record.reviews.map((review) =>
          review.state === 'open' ? { ...review, state: 'unreviewed', closed_at: event.at } : review,
        ),
      };
    case 'outcome':
      return { outcome: event.outcome };
    case 'replied':
      return { asks: [...record.asks, event.ask] };
    case 'ask':
      return { asks: event.events.filter(({ type }) => type === 'replied').reduce(applyEvent, record).asks };
  }
}
