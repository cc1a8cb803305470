import type { DebateRecord } from '../../domain/debate/record';
import { openReviewOf } from '../../domain/review/review';
import { spaced } from '../../domain/text/spaced';

/** Markdown for Temporal's Web UI. It holds only names that moot has validated, and no user's or model's prose. */
export function describeProgress(record: DebateRecord, speaking: Iterable<{ seat: string; round: number }>): string {
  const { protocol, status, turns, usage, absent } = record;
  const lines = [`**${protocol}** debate, ${spaced(status)}: ${turns.length} turns from ${usage.calls} calls.`];

  const speakers = new Set([...speaking].map(({ seat, round }) => `\`${seat}\` (round ${round})`));
  if (speakers.size > 0) lines.push(`Speaking now: ${[...speakers].join(', ')}.`);
  if (absent.length > 0) lines.push(`Absent: ${[...new Set(absent.map(({ seat }) => `\`${seat}\``))].join(', ')}.`);

  const open = openReviewOf(record);
  if (open) {
    const body = JSON.stringify({ reviewer: 'NAME', decision: 'approve', review_id: open.id });
    lines.push(
      `Waiting for a person: ${spaced(open.reason)}. Send the signal \`review\` with \`${body}\`.`,
      `Decisions: ${open.decisions.join(', ')}. The query \`record\` has the details.`,
    );
  }
  return lines.join('\n\n');
}
