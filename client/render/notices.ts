import type { DebateRecord } from '../../domain/debate/record';
import type { Review } from '../../domain/review/review';
import { seatName } from '../../domain/models/seats';
import { text } from '../../domain/render/markdown';

/** What a reader must know before trusting the result. It stands above everything else. */
export function notices(record: DebateRecord, { commands = true } = {}): string {
  const { absent, reviews, warnings, settings, turns } = record;
  const models = new Set(turns.map(({ model }) => model));
  const lines = [
    statusLine(record, commands),
    ...[...new Set(absent.map(({ seat }) => seat))].map((seat) => absenceLine(record, seat)),
    ...[...models]
      .map((model) => settings.models[model]?.caveat)
      .map((caveat) => caveat && `**Caution:** ${text(caveat)}`),
    ...reviews
      .filter(({ state }) => state === 'unreviewed')
      .map((review) => `**Unreviewed:** ${text(review.question)} No person has ruled on this.`),
    ...warnings.map((warning) => `**Warning:** ${text(warning)}`),
  ].filter(Boolean);
  return lines.map((line) => `> ${line}`).join('\n>\n');
}

function statusLine({ id, status, error, reviews, memo, ruling }: DebateRecord, commands: boolean): string | undefined {
  const draft = memo?.provisional || ruling?.provisional ? ' What follows is provisional.' : '';
  const how = commands ? ` Answer with \`moot review ${id}\`.` : '';
  const last = reviews.at(-1);
  switch (status) {
    case 'completed':
      return undefined;
    case 'running':
      return `**Still running.**${draft}`;
    case 'waiting_for_review':
      return `**Provisional: waiting for review.** ${text((last as Review).question)}${how}`;
    case 'rejected':
      return `**Rejected** ${last?.resolution ? `by ${text(last.resolution.reviewer)}. ${text(last.resolution.comment)}` : 'for want of a review.'} Do not act on this.`;
    case 'cancelled':
      return `**Cancelled** before it ended.${draft}`;
    case 'failed':
      return `**Failed.** ${text(error ?? '')}${draft}`;
  }
}

function absenceLine({ absent, settings }: DebateRecord, seat: string): string {
  const entries = absent.filter((entry) => entry.seat === seat);
  const rounds = entries.map(({ round }) => round).filter((round) => round > 0);
  const when = rounds.length > 0 ? ` in round ${rounds.join(', ')}` : '';
  return `**Absent: ${text(seatName(seat, settings))}**${when}. ${text(entries[0]?.error ?? '', 500)}`;
}
