import type { Allowance } from '../../domain/models/call';
import type { Failure } from '../errors/failure';
import { DAY_MS, type Limit, MINUTE_MS } from './rate-headers';

/** A request that was sent, or is planned for `at`. */
export interface Use {
  at: number;
  model: string;
  /** The prompt and the whole cap. */
  reserved: number;
  /** What it really took, once that is known. */
  spent?: number;
}

type Limited = Limit['unit'] | `${Limit['unit']} a day`;

/** The provider's clock starts when a request arrives, a little after ours. */
const WINDOW_MARGIN = 1.02;
const GAP_MARGIN = 1.1;
const MAX_GAP_MS = 15_000;
const GAP_HALF_LIFE_MS = 2 * MINUTE_MS;
/** A key's tier can be raised while the worker runs. */
const LIMIT_LIFE_MS = 15 * MINUTE_MS;
const MAX_BACKOFF_MS = 30_000;
const LOADING_POLL_MS = 1000;
/** A limit by the minute would have let some request through by now. */
const STUCK_MS = 1.5 * MINUTE_MS;

/** The first moment at which `next` fits the limit. `uses` is in order of time. */
export function fitsAt({ unit, amount, windowMs }: Limit, uses: Use[], next: Use, countsCap = false): number {
  const sizeOf = ({ reserved, spent }: Use): number =>
    unit === 'requests' ? 1 : countsCap ? reserved : (spent ?? reserved);
  let total = Math.min(sizeOf(next), amount);
  const last = uses.findLast((use) => (total += sizeOf(use)) > amount);
  // No overtaking, or small requests would starve a large one.
  return Math.max(uses.at(-1)?.at ?? 0, last ? last.at + windowMs * WINDOW_MARGIN : 0);
}

/** What a provider's answers have shown about how fast it may be asked. */
export class Pace {
  refusedAt = -Infinity;
  loading = false;
  /** The first refusal since a request was last served. */
  private refusingSince = Infinity;
  private pausedUntil = 0;
  private gapMs = 0;
  /** The gap before the latest burst of refusals. */
  private failedGapMs = 0;
  private strikes = 0;
  /** Some providers keep the whole cap charged, however short the reply. */
  private countsCap = false;
  private readonly limits = new Map<Limited, Limit & { learnedAt: number }>();

  limitOn(what: Limited): Limit | undefined {
    const limit = this.limits.get(what);
    return limit && Date.now() - limit.learnedAt < LIMIT_LIFE_MS ? limit : undefined;
  }

  learn(limit: Limit): void {
    const what: Limited = limit.windowMs === DAY_MS ? `${limit.unit} a day` : limit.unit;
    if (limit.amount > 0) this.limits.set(what, { ...limit, learnedAt: Date.now() });
  }

  /** Learns from a refusal. A response's headers say more, so what they gave is kept. */
  learnAllowance({ unit, per, limit: amount = 0 }: Allowance): void {
    if (per === 'day') return this.learn({ unit, amount, windowMs: DAY_MS });
    this.learn({ unit, amount, windowMs: this.limitOn(unit)?.windowMs ?? MINUTE_MS });
  }

  /** Whether a request that has waited since then should give up. A later one may see for itself. */
  isStuck(since: number): boolean {
    return this.refusedAt - this.refusingSince > STUCK_MS && since <= this.refusedAt;
  }

  /** Nothing holds a request back. */
  get isOpen(): boolean {
    return this.pausedUntil <= Date.now() && this.gap() === 0 && !this.limitOn('requests') && !this.limitOn('tokens');
  }

  /** The first moment at which `next` may go. */
  readyAt(uses: Use[], next: Use): number {
    const gap = this.gap();
    const limits = [this.limitOn('requests'), this.limitOn('tokens')].filter((limit) => limit !== undefined);
    return Math.max(
      this.pausedUntil,
      gap > 0 ? (uses.at(-1)?.at ?? 0) + gap : 0,
      ...limits.map((limit) => fitsAt(limit, uses, next, this.countsCap)),
    );
  }

  served(): void {
    this.strikes = 0;
    this.loading = false;
    this.refusingSince = Infinity;
  }

  /** Pauses, and slows down. `others` are the recent requests that were not refused. */
  refused({ details: { retryAfterMs, allowance, loading = false } }: Failure, use: Use, others: Use[]): void {
    const now = Date.now();
    // Requests that were in flight together are one strike.
    if (use.at > this.refusedAt) {
      this.strikes += 1;
      this.failedGapMs = this.gap();
      this.countsCap ||= allowance?.unit === 'tokens' && this.refusedAt > -Infinity;
    }
    const isFirst = now - this.refusedAt > MINUTE_MS;
    this.refusingSince = loading || now - this.refusedAt > STUCK_MS ? now : Math.min(this.refusingSince, now);
    this.refusedAt = now;
    this.loading = loading;
    const backoff = Math.min(MAX_BACKOFF_MS, (retryAfterMs === undefined ? 500 : 25) * 2 ** this.strikes);
    const pauseMs = Math.max(retryAfterMs ?? 0, loading ? LOADING_POLL_MS : backoff);
    this.pausedUntil = Math.max(this.pausedUntil, now + pauseMs);
    if (loading) return;

    if (allowance?.limit) return this.learnAllowance(allowance);
    // One stray refusal is no reason to slow a key down.
    if (isFirst && this.gap() === 0) return;
    // With no figure to go by, space requests at the rate at which the provider has been taking them.
    const takenEveryMs = others[0] ? (now + pauseMs - others[0].at) / others.length : 1000;
    this.gapMs = Math.min(MAX_GAP_MS, GAP_MARGIN * Math.min(takenEveryMs, this.failedGapMs + pauseMs));
  }

  private gap(): number {
    return Math.floor(this.gapMs / 2 ** Math.floor((Date.now() - this.refusedAt) / GAP_HALF_LIFE_MS));
  }
}
