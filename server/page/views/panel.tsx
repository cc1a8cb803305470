import { describeWait } from '../../../domain/models/wait';
import type { Nodes } from 'mdast';
import { parseMarkdown } from '../../../client/render/markdown';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { plainText } from '../../../domain/render/tree';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count, percent, usageText } from '../../../domain/render/words';
import { oneLine } from '../../../domain/text/printable';
import { argumentIn } from '../../../domain/debate/conclusion';
import { isOpen, type DebateRecord } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import { rulesOf } from '../../../workflows/protocols';
import { seatsOf } from '../../../workflows/protocols/seats';
import type { Live, Speaking } from '../live';
import { Notices } from '../memo/memo';
import { Badge } from '../parts/basics';
import { ReadingProgress } from '../parts/reading-progress';
import { elapsed, label } from '../words';
import { spaced } from '../../../domain/text/spaced';

interface Props {
  record: DebateRecord;
  speaking: Speaking[];
}

const MAX_SAID = 320;

/** The words of some Markdown, without its signs. */
function unformatted(node: Nodes): string {
  if (node.type === 'heading') return `${plainText(node).replace(/[.:]$/, '')}:`;
  return 'children' in node && node.type !== 'paragraph' && node.type !== 'tableCell'
    ? node.children.map(unformatted).join(' ')
    : plainText(node);
}

/** What went wrong for a seat, and what was done about it. */
function incidents({ calls, routing }: DebateRecord, seat: string, speaking: Speaking[]): string[] {
  const faults = calls
    .filter((call) => call.seat === seat)
    .flatMap(({ model, attempts }) =>
      attempts.flatMap(({ fault }) => (fault && fault.kind !== 'deferred' ? `${label(fault.kind)} on ${model}` : [])),
    );
  const times = (fault: string): number => faults.filter((other) => other === fault).length;
  const moves = routing.filter((move) => move.seat === seat && move.cause !== 'auto');
  return [
    ...[...new Set(faults)].map((fault) => `${fault}: ${count(times(fault), 'failed request')}`),
    ...new Set(moves.map(({ cause, model }) => `${label(cause)} to ${model}`)),
    ...new Set(
      speaking.flatMap(({ waiting }) =>
        waiting && Date.parse(waiting.until) > Date.now() ? label(describeWait(waiting)) : [],
      ),
    ),
    ...speaking.flatMap(({ retrying }) =>
      retrying ? `Retrying: attempt ${retrying.attempt}, after “${spaced(retrying.fault)}”` : [],
    ),
  ];
}

function Seat({ record, seat, speaking: all }: Props & { seat: string }): VNode {
  const speaking = all.filter((one) => one.seat === seat);
  const turns = record.turns.filter((turn) => turn.seat === seat);
  const [now, last] = [speaking[0], turns.at(-1)];
  const { position, text, summary, decision, reasons, reason, stance, confidence } = last?.content ?? {};
  const free =
    typeof text === 'string' &&
    parseMarkdown(withoutIds(text).slice(0, MAX_SAID * 4))
      .map(unformatted)
      .join(' ');
  const said = [position, free, summary, decision, reasons, reason, last && argumentIn(last)].find(
    (words) => typeof words === 'string',
  );
  const absent = record.absent.some((entry) => entry.seat === seat);
  return (
    <li class={now ? 'card seat speaking' : 'card seat'}>
      <header>
        <h2>{seatName(seat, record.settings)}</h2>
        {now ? (
          <Badge tone="busy">Speaking · {elapsed(now.at)}</Badge>
        ) : absent ? (
          <Badge tone="bad">Absent</Badge>
        ) : (
          <Badge tone={last ? 'good' : 'plain'}>
            {last ? count(turns.length, 'turn') : isOpen(record.status) ? 'Waiting' : 'Not called'}
          </Badge>
        )}
      </header>
      {[now ?? last].map(
        (turn) =>
          turn && (
            <small>
              {[turn.model, turn.round > 0 && `round ${turn.round}`, label(turn.kind).toLowerCase()]
                .filter(Boolean)
                .join(' · ')}
            </small>
          ),
      )}
      {typeof stance === 'string' && (
        <p>
          <Badge>{stance}</Badge> {typeof confidence === 'number' && <small>{percent(confidence)} confident</small>}
        </p>
      )}
      {said && <p>{oneLine(withoutIds(said), MAX_SAID)}</p>}
      {incidents(record, seat, speaking).map((incident) => (
        <p class="incident">{incident}</p>
      ))}
    </li>
  );
}

export function Panel({ record, speaking, reading }: Props & Pick<Live, 'reading'>): VNode {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = speaking.length > 0 ? setInterval(() => tick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [speaking.length > 0]);
  const seats = new Set([
    ...seatsOf(rulesOf(record), record.settings, record.brief.sources.length > 0),
    ...[...record.calls, ...speaking].map(({ seat }) => seat),
  ]);
  return (
    <>
      <Notices record={record} />
      <ReadingProgress reading={reading} />
      <ul class="seats">
        {[...seats].map((seat) => (
          <Seat key={seat} record={record} seat={seat} speaking={speaking} />
        ))}
      </ul>
      <p class="muted">{usageText(record.usage)}</p>
    </>
  );
}
