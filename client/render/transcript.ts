import { describeFault } from '../../domain/models/call';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import { seatName } from '../../domain/models/seats';
import {
  blocks,
  bullets,
  emphasis,
  heading,
  inline,
  listItem,
  modelMarkdown,
  paragraph,
  section,
  strong,
  table,
  type Block,
  type Content,
} from '../../domain/render/document';
import { verdictMark } from '../../domain/render/receipts';
import { usageText } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import { toMarkdown } from './markdown';
import { notices } from './notices';
import { title } from './title';

/** Every turn in full, with what went wrong on the way and what it all cost, as Markdown. */
export function renderTranscript(record: DebateRecord): string {
  return `${toMarkdown(title(record), transcriptBody(record))}\n`;
}

export function transcriptBody(record: DebateRecord, { commands = true } = {}): Block[] {
  const { turns, calls, routing, usage, settings } = record;
  const name = (seat: string): string => seatName(seat, settings);
  const rounds = [...new Set(turns.map(({ round }) => round))].filter((round) => round > 0).sort((a, b) => a - b);
  const faults = calls.flatMap(({ seat, round, model, attempts }) =>
    attempts.map(({ fault }) => fault && `${name(seat)}, round ${round}: ${describeFault(model, fault)}`),
  );
  return blocks(
    notices(record, { commands }),
    ...rounds.map((round) =>
      section(
        `Round ${round}`,
        ...turns.filter((turn) => turn.round === round).map((turn) => turnContent(record, turn)),
      ),
    ),
    section(
      'Choice of models',
      bullets(
        routing.map(
          ({ seat, round, cause, model, reason }) => `${name(seat)}, round ${round}, ${cause}: ${model}, as ${reason}`,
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
          [strong('All'), usageText(usage)],
        ],
      ),
    ),
  );
}

function turnContent({ settings, citations, calls }: DebateRecord, turn: Turn): Content {
  const { evidence, text: free, ...fields } = turn.content;
  const subject = turn.kind === 'score' ? ` of ${seatName(turn.key.split('/')[3] ?? '', settings)}` : '';
  const cited = citations
    .filter((citation) => citation.turn === turn.key)
    .map(
      (citation) =>
        inline`${strong('evidence:')} ${citation.claim}${citation.quote && inline` “${citation.quote}”`} ${verdictMark(citation)}`,
    );
  const shown = new Set(
    calls
      .find(({ id }) => id === turn.call)
      ?.shown.map(({ source, location }) => [source, location].filter(Boolean).join(', ')),
  );
  return [
    heading(3, `${seatName(turn.seat, settings)}: ${turn.kind.replaceAll('_', ' ')}${subject}`),
    paragraph(emphasis([turn.model, shown.size > 0 && `, shown ${oneLine([...shown].join('; '), 400)}`])),
    typeof free === 'string' && modelMarkdown(free),
    bullets([...Object.entries(fields).map(([field, value]) => listItem(fieldContent(field, value))), ...cited]),
  ];
}

function fieldContent(field: string, value: unknown): Content {
  const label = strong(`${field.replaceAll('_', ' ')}:`);
  if (typeof value !== 'object' || value === null) return paragraph(inline`${label} ${String(value)}`);
  const pairs = (item: object): string[] =>
    Object.entries(item).map(([key, field]) => `${key.replaceAll('_', ' ')}: ${String(field)}`);
  const items = bullets(
    Array.isArray(value)
      ? value.map((item) => (typeof item === 'object' ? pairs(item).join('; ') : String(item)))
      : pairs(value),
  );
  return [paragraph([label, !items && ' none']), items];
}
