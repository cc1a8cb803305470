import { describeFault } from '../../domain/models/call';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import { queryOf, type Lookup } from '../../domain/evidence/case-file';
import { wordsCited, type Citation } from '../../domain/evidence/citation';
import { seatName } from '../../domain/models/seats';
import {
  blocks,
  bullets,
  code,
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
  type Inline,
} from '../../domain/render/document';
import { verdictMark } from '../../domain/render/receipts';
import { usageText } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import { toMarkdown } from './markdown';
import { notices } from './notices';
import { title } from './title';

/** The reader's replies are not in the record, which has the findings that came of them. */
const PREPARING = ['framing', 'cross_check'];

/** Every turn in full, with what went wrong on the way and what it all cost, as Markdown. */
export function renderTranscript(record: DebateRecord): string {
  return `${toMarkdown(title(record), transcriptBody(record))}\n`;
}

export function transcriptBody(record: DebateRecord, { commands = true } = {}): Block[] {
  const { turns, calls, routing, usage, settings, findings, lookups } = record;
  const name = (seat: string): string => seatName(seat, settings);
  const rounds = [...new Set(turns.map(({ round }) => round))].filter((round) => round > 0).sort((a, b) => a - b);
  const faults = calls.flatMap(({ seat, round, model, attempts }) =>
    attempts.map(({ fault }) => fault && `${name(seat)}, round ${round}: ${describeFault(model, fault)}`),
  );
  return blocks(
    notices(record, { commands }),
    section(
      'Before the debate',
      ...turns.filter(({ kind }) => PREPARING.includes(kind)).map((turn) => turnContent(record, turn)),
    ),
    section('Findings', bullets(findings.map(citationLine))),
    ...rounds.map((round) =>
      section(
        `Round ${round}`,
        ...turns.filter((turn) => turn.round === round).map((turn) => turnContent(record, turn)),
      ),
    ),
    section('Lookups', bullets(lookups.map((lookup) => lookupItem(name(lookup.seat), lookup)))),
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
    .map((citation) => inline`${strong('evidence:')} ${citationLine(citation)}`);
  const call = calls.find(({ id }) => id === turn.call);
  const places = call?.shown.map(({ source, location }) => [source, location].filter(Boolean).join(', '));
  const shown = new Set(call?.whole ? ['every source whole'] : places);
  return [
    heading(3, `${seatName(turn.seat, settings)}: ${turn.kind.replaceAll('_', ' ')}${subject}`),
    paragraph(emphasis([turn.model, shown.size > 0 && `, shown ${oneLine([...shown].join('; '), 400)}`])),
    typeof free === 'string' && modelMarkdown(free),
    bullets([...Object.entries(fields).map(([field, value]) => listItem(fieldContent(field, value))), ...cited]),
  ];
}

function citationLine(citation: Citation): Inline {
  return [citation.claim, wordsCited(citation).map((quote) => inline` “${quote}”`), ' ', verdictMark(citation)];
}

function lookupItem(seat: string, lookup: Lookup): ReturnType<typeof listItem> {
  const { result, tool, rows, passages, note } = lookup;
  return listItem(
    paragraph(inline`${strong(result)} ${seat}, ${tool}: ${code(oneLine(queryOf(lookup), 2000))}`),
    bullets([...rows, passages?.ranges, note]),
  );
}

/** A value of any depth, on one line. */
function flat(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? `(${value.map(flat).join(', ')})` : pairs(value).join('; ');
}

function pairs(item: object): string[] {
  return Object.entries(item).map(([key, field]) => `${key.replaceAll('_', ' ')}: ${flat(field)}`);
}

function fieldContent(field: string, value: unknown): Content {
  const label = strong(`${field.replaceAll('_', ' ')}:`);
  if (typeof value !== 'object' || value === null) return paragraph(inline`${label} ${String(value)}`);
  const items = bullets(Array.isArray(value) ? value.map(flat) : pairs(value));
  return [paragraph([label, !items && ' none']), items];
}
