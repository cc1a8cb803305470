import { describeFault } from '../../domain/models/call';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import { queryOf, type Lookup } from '../../domain/evidence/case-file';
import { seatName } from '../../domain/models/seats';
import {
  blocks,
  bullets,
  code,
  inline,
  listItem,
  paragraph,
  section,
  strong,
  table,
  type Block,
} from '../../domain/render/document';
import { usageText } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import { asksSection } from './ask';
import { toMarkdown } from './markdown';
import { notices } from './notices';
import { claimList, speech } from './speech';
import { title } from './title';
import { subjectOfScore } from '../../domain/review/score';

/** The reader's replies are not in the record, which has the findings that came of them. */
const PREPARING = ['framing', 'cross_check'];

/** What follows a round's speeches, by the kind of turn. */
const STAGES: Record<string, string> = {
  score: "The judges' scores",
  ranking: 'The ranking',
  memo: 'The memo',
  ruling: 'The ruling',
  final_answer: 'The final answer',
};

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
      ...turns.filter(({ kind }) => PREPARING.includes(kind)).map((turn) => speech(record, turn)),
    ),
    section('Findings', claimList(record, findings)),
    ...rounds.map((round) => roundSections(record, round)),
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
    asksSection(record),
  );
}

function roundSections(record: DebateRecord, round: number): Block[] {
  const turns = record.turns.filter((turn) => turn.round === round);
  const stageOf = ({ kind }: Turn): string =>
    STAGES[kind] ? `${STAGES[kind]} after round ${round}` : `Round ${round}`;
  // The judges answer in any order, and are read argument by argument.
  const place = ({ kind, key, seat }: Turn): string => (kind === 'score' ? `${subjectOfScore({ key })} ${seat}` : '');
  return [...new Set([`Round ${round}`, ...turns.map(stageOf)])].flatMap((stage) => {
    const held = turns.filter((turn) => stageOf(turn) === stage).sort((a, b) => place(a).localeCompare(place(b)));
    return section(
      stage,
      held.map((turn) => speech(record, turn)),
    );
  });
}

function lookupItem(seat: string, lookup: Lookup): ReturnType<typeof listItem> {
  const { result, tool, rows, passages, note } = lookup;
  return listItem(
    paragraph(inline`${strong(result)} ${seat}, ${tool}: ${code(oneLine(queryOf(lookup), 2000))}`),
    bullets([...rows, passages?.ranges, note]),
  );
}
