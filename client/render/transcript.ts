import { describeFault } from '../../domain/models/call';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import { seatName } from '../../domain/models/seats';
import { blocks, bullets, modelMarkdown, section, table, text } from '../../domain/render/markdown';
import { notices } from './notices';
import { verdictText } from '../../domain/render/receipts';
import { title, usageText } from './result';

/** Every turn in full, with what went wrong on the way and what it all cost. */
export function renderTranscript(record: DebateRecord): string {
  const { turns, calls, routing, usage, settings } = record;
  const name = (seat: string): string => text(seatName(seat, settings));
  const rounds = [...new Set(turns.map(({ round }) => round))].filter((round) => round > 0).sort((a, b) => a - b);
  const faults = calls.flatMap(({ seat, round, model, attempts }) =>
    attempts.map(({ fault }) => fault && `${name(seat)}, round ${round}: ${text(describeFault(model, fault))}`),
  );
  return `${blocks(
    title(record),
    notices(record),
    ...rounds.map((round) =>
      section(`Round ${round}`, ...turns.filter((turn) => turn.round === round).map((turn) => turnText(record, turn))),
    ),
    section(
      'Choice of models',
      bullets(
        routing.map(
          ({ seat, round, cause, model, reason }) =>
            `${name(seat)}, round ${round}, ${cause}: ${text(`${model}, as ${reason}`)}`,
        ),
      ),
    ),
    section('Failed requests', bullets(faults)),
    section(
      'Usage',
      table(
        ['Seat', 'Used'],
        [
          ...Object.entries(usage.by_seat).map(([seat, used]) => [name(seat), usageText(used)]),
          ['**All**', usageText(usage)],
        ],
      ),
    ),
  )}\n`;
}

function turnText({ settings, citations, calls }: DebateRecord, turn: Turn): string {
  const { evidence, text: free, ...fields } = turn.content;
  const subject = turn.kind === 'score' ? ` of ${seatName(turn.key.split('/')[3] ?? '', settings)}` : '';
  const cited = citations
    .filter((citation) => citation.turn === turn.key)
    .map(
      (citation) =>
        `**evidence:** ${text(citation.claim)}${citation.quote && ` “${text(citation.quote)}”`} *(${verdictText(citation)})*`,
    );
  const shown = new Set(
    calls
      .find(({ id }) => id === turn.call)
      ?.shown.map(({ source, location }) => [source, location].filter(Boolean).join(', ')),
  );
  return blocks(
    `### ${text(`${seatName(turn.seat, settings)}: ${turn.kind.replaceAll('_', ' ')}${subject}`)}`,
    `*${text(turn.model)}${shown.size > 0 ? `, shown ${text([...shown].join('; '), 400)}` : ''}*`,
    typeof free === 'string' && modelMarkdown(free),
    bullets([
      ...Object.entries(fields).map(([field, value]) => `**${field.replaceAll('_', ' ')}:**${valueText(value)}`),
      ...cited,
    ]),
  );
}

function valueText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return ` ${text(String(value))}`;
  const pairs = (item: object): string[] =>
    Object.entries(item).map(([key, field]) => `${key.replaceAll('_', ' ')}: ${String(field)}`);
  const items = Array.isArray(value)
    ? value.map((item) => (typeof item === 'object' ? pairs(item).join('; ') : String(item)))
    : pairs(value);
  return items.map((item) => `\n  - ${text(item)}`).join('') || ' none';
}
