import type { Retrying, WaitingCall } from '../client/debates/follow';
import { describeFault } from '../domain/models/call';
import { summarizeFault } from '../domain/models/notice';
import { describeWait } from '../domain/models/wait';
import type { Called, DebateEvent } from '../domain/debate/events';
import { queryOf } from '../domain/evidence/case-file';
import { count } from '../domain/render/words';
import { oneLine } from '../domain/text/printable';
import { seatName } from '../domain/models/seats';
import { type Settings } from '../domain/config/settings';
import { settingsSchema } from '../workflows/protocols/schemas';
import { say } from './output';
import { spaced } from '../domain/text/spaced';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const REDRAW_MS = 100;

interface Speaking {
  label: string;
  model: string;
  since: number;
  note: string;
  waiting?: WaitingCall;
}

/** A line for each thing that has happened. On a terminal, the seats that are speaking now stay in view below. */
export class ProgressDisplay {
  private readonly live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private readonly timer = this.live ? setInterval(() => this.draw(), REDRAW_MS).unref() : undefined;
  private readonly speaking = new Map<string, Speaking>();
  private settings: Settings = settingsSchema.parse({});
  private drawn = 0;
  private parts = 0;
  private read = 0;

  constructor(private readonly verbose = false) {}

  onEvent = (event: DebateEvent): void => {
    switch (event.type) {
      case 'started':
      case 'resumed':
        this.settings = event.settings;
        return this.speaking.clear();
      case 'asking': {
        const label = [
          seatName(event.seat, this.settings),
          event.round > 0 && `round ${event.round}`,
          spaced(event.kind),
        ];
        const speaking = {
          label: label.filter(Boolean).join(' · '),
          model: event.model,
          since: Date.parse(event.at),
          note: '',
        };
        this.speaking.set(event.call, speaking);
        return this.verbose && !this.live ? this.print(`… ${speaking.label} · ${event.model}`) : undefined;
      }
      case 'call':
        return this.onCall(event);
      case 'reading':
        [this.parts, this.read] = [event.parts, 0];
        return event.parts > 0 ? this.print(`Reading the sources in ${count(event.parts, 'part')}…`) : undefined;
      case 'lookup':
        return this.print(
          `? ${seatName(event.lookup.seat, this.settings)} · ${event.lookup.tool} · ${queryOf(event.lookup)}`,
        );
      case 'framed':
        return this.print(`Options: ${event.options.join('; ')}`);
      case 'routed': {
        const { seat, cause, model, reason } = event.routing;
        const notable = this.verbose || (cause !== 'auto' && cause !== 'independence');
        return notable
          ? this.print(`→ ${seatName(seat, this.settings)}: ${cause} to ${model}${this.verbose ? ` (${reason})` : ''}`)
          : undefined;
      }
      case 'absent':
        return this.print(`✗ ${seatName(event.seat, this.settings)} is absent`);
      case 'red_flag':
        return this.print(`! ${event.red_flag.action}`);
      case 'warning':
        return this.print(`! ${event.warning}`);
      default:
    }
  };

  onRetry = ({ call, attempt, fault }: Retrying): void => {
    const speaking = this.speaking.get(call);
    const note = `try ${attempt}, after: ${spaced(fault)}`;
    if (!speaking || speaking.note === note) return;
    speaking.note = note;
    if (!this.live) this.print(`↻ ${speaking.label} · ${speaking.model}: ${note}`);
  };

  onWait = (waiting: WaitingCall): void => {
    const speaking = this.speaking.get(waiting.call);
    if (!speaking) return;
    if (!this.live && !speaking.waiting)
      this.print(`… ${speaking.label} · ${speaking.model}: ${describeWait(waiting)}`);
    speaking.waiting = waiting;
  };

  stop(): void {
    clearInterval(this.timer);
    this.speaking.clear();
    this.draw();
  }

  private onCall({ call, stored }: Called): void {
    const label = this.speaking.get(call.id)?.label ?? seatName(call.seat, this.settings);
    this.speaking.delete(call.id);
    const last = call.attempts.at(-1);
    if (!last || last.fault?.kind === 'deferred') return;
    if (last.fault)
      return this.print(`✗ ${label} · ${(this.verbose ? describeFault : summarizeFault)(call.model, last.fault)}`);
    const tokens = `${last.tokens.input ?? '?'} in, ${last.tokens.output ?? '?'} out`;
    const detail = this.verbose ? [`${(last.ms / 1000).toFixed(1)}s`, tokens, ...last.adjustments] : [];
    // A part that was too long is read again in two.
    const part = stored ? [`part ${++this.read} of ${Math.max(this.parts, this.read)}`] : [];
    this.print(`✓ ${[label, ...part, call.model, ...detail].join(' · ')}`);
  }

  private print(line: string): void {
    this.erase();
    say(oneLine(line, this.verbose ? Infinity : 400));
  }

  private erase(): void {
    if (this.drawn > 0) process.stderr.write(`\x1b[${this.drawn}A\x1b[J`);
    this.drawn = 0;
  }

  private draw(): void {
    if (!this.live) return;
    const frame = SPINNER[Math.floor(Date.now() / REDRAW_MS) % SPINNER.length];
    const lines = [...this.speaking.values()]
      .slice(0, Math.max(1, (process.stderr.rows || 24) - 2))
      .map(({ label, model, since, note, waiting }) => {
        const wait = waiting && Date.parse(waiting.until) > Date.now() && describeWait(waiting);
        const seconds = `${Math.max(0, Math.round((Date.now() - since) / 1000))}s`;
        return oneLine(
          `${frame} ${[label, model, seconds, wait || note].filter(Boolean).join(' · ')}`,
          (process.stderr.columns || 80) - 1,
        );
      });
    this.erase();
    process.stderr.write(lines.map((line) => `${line}\n`).join(''));
    this.drawn = lines.length;
  }
}
