import type { DebateEvent } from '../../domain/debate/events';
import type { DebateRecord } from '../../domain/debate/record';
import { openReviewOf } from '../../domain/review/review';

/** Markdown for Temporal's Web UI. It holds only names that moot has validated, and no user's or model's prose. */
export function describeProgress(record: DebateRecord, events: DebateEvent[]): string {
  const { protocol, status, turns, usage, absent } = record;
  const lines = [
    `**${protocol}** debate, ${status.replaceAll('_', ' ')}: ${turns.length} turns from ${usage.calls} calls.`,
  ];

  const speaking = new Map<string, string>();
  for (const event of events) {
    if (event.type === 'asking') speaking.set(event.call, `\`${event.seat}\` (round ${event.round})`);
    if (event.type === 'call') speaking.delete(event.call.id);
  }
  if (speaking.size > 0) lines.push(`Speaking now: ${[...new Set(speaking.values())].join(', ')}.`);
  if (absent.length > 0) lines.push(`Absent: ${[...new Set(absent.map(({ seat }) => `\`${seat}\``))].join(', ')}.`);

  const open = openReviewOf(record);
  if (open) {
    const body = JSON.stringify({ reviewer: 'NAME', decision: 'approve', review_id: open.id });
    lines.push(
      `Waiting for a person: ${open.reason.replaceAll('_', ' ')}. Send the signal \`review\` with \`${body}\`.`,
      `Decisions: ${open.decisions.join(', ')}. The query \`record\` has the details.`,
    );
  }
  return lines.join('\n\n');
}
