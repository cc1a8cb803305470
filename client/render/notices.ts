import type { DebateRecord } from '../../domain/debate/record';
import { seatName } from '../../domain/models/seats';
import { callout, code, inline, paragraph, strong, type Block, type Inline } from '../../domain/render/document';
import { coverageNotice } from '../../domain/render/reading';
import { approvedSoFar } from '../../domain/review/review';
import { oneLine } from '../../domain/text/printable';

/** What a reader must know before trusting the result. It stands above everything else. */
export function notices(record: DebateRecord, { commands = true } = {}): Block | undefined {
  const { absent, reviews, warnings, settings, turns } = record;
  const models = new Set(turns.map(({ model }) => model));
  const lines = [
    statusLine(record, commands),
    coverageNotice(record),
    // A failure's own line already gives the causes.
    ...(record.failure ? [] : [...new Set(absent.map(({ seat }) => seat))].map((seat) => absenceLine(record, seat))),
    ...[...models]
      .map((model) => settings.models[model]?.caveat)
      .map((caveat) => caveat && inline`${strong('Caution:')} ${caveat}`),
    ...reviews
      .filter(({ state }) => state === 'unreviewed')
      .map((review) => inline`${strong('Unreviewed:')} ${review.question} No person has ruled on this.`),
    ...warnings.map((warning) => inline`${strong('Warning:')} ${warning}`),
  ];
  return callout(lines.map(paragraph));
}

function statusLine({ id, status, error, reviews, memo, ruling }: DebateRecord, commands: boolean): Inline {
  const draft = (memo?.provisional || ruling?.provisional) && ' What follows is provisional.';
  const how = commands && inline` Answer with ${code(`moot review ${id}`)}.`;
  const last = reviews.at(-1);
  switch (status) {
    case 'completed':
      return undefined;
    case 'running':
      return [strong('Still running.'), draft];
    case 'waiting_for_review':
      return inline`${strong('Provisional: waiting for review.')} ${last?.question}${last && [approvedSoFar(last)]}${how}`;
    case 'rejected': {
      const why = last?.resolution
        ? inline`by ${last.resolution.reviewer}. ${last.resolution.comment}`
        : 'for want of a review.';
      return inline`${strong('Rejected')} ${why} Do not act on this.`;
    }
    case 'cancelled':
      return [strong('Cancelled'), ' before it ended.', draft];
    case 'failed':
      return [inline`${strong('Failed.')} ${error}`, draft];
  }
}

function absenceLine({ absent, settings }: DebateRecord, seat: string): Inline {
  const entries = absent.filter((entry) => entry.seat === seat);
  const rounds = entries.map(({ round }) => round).filter((round) => round > 0);
  const when = rounds.length > 0 ? ` in round ${rounds.join(', ')}` : '';
  return [strong(`Absent: ${seatName(seat, settings)}`), when, '. ', oneLine(entries[0]?.error ?? '', 500)];
}
