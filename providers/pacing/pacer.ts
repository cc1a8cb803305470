import type { Tokens } from '../../domain/models/call';
import type { Provider } from '../../domain/models/provider';
import { Failure } from '../errors/failure';
import type { Wait } from '../model';
import { fitsAt, Pace, type Use } from './pace';
import { type Limit, MINUTE_MS } from './rate-headers';

/** A request that wants to be sent. */
export interface Claim extends Omit<Use, 'at'> {
  provider: Provider;
  /** Its place in the line, which it keeps when it is refused and sent again. */
  since: number;
  /** Without one, it waits for the config's limits alone, however long. */
  deadline?: number;
  signal: AbortSignal;
  onWait?(wait: Wait): void;
}

/** How long the request would have to wait. Unknown when the provider refuses everything and waiting has not helped. */
export interface Late {
  lateMs: number | undefined;
}

interface Waiter {
  claim: Claim;
  resolve(outcome: Use | Late): void;
  announced?: number;
}

/** OpenRouter states this limit on its free models in no header, and a burst that met it would be refused whole. */
const FREE_MODELS: Limit = { unit: 'requests', amount: 20, windowMs: MINUTE_MS };
const isFree = ({ model }: Use): boolean => model.endsWith(':free');

const KEPT_MS = 2 * MINUTE_MS;

const configured = ({ requests_per_minute: requests, tokens_per_minute: tokens }: Provider): Limit[] => [
  ...(requests ? [{ unit: 'requests' as const, amount: requests, windowMs: MINUTE_MS }] : []),
  ...(tokens ? [{ unit: 'tokens' as const, amount: tokens, windowMs: MINUTE_MS }] : []),
];

/**
 * Decides when each request on one key is sent. Most providers limit each model apart, so one model's refusals hold
 * back no other, until a second model is refused as well.
 */
export class Pacer {
  private uses: Use[] = [];
  private readonly waiting = new Set<Waiter>();
  private readonly shared = new Pace();
  private readonly models = new Map<string, Pace>();
  private lastRefused?: Use;
  private timer?: NodeJS.Timeout;

  of(model: string): Pace {
    const pace = this.models.get(model) ?? new Pace();
    this.models.set(model, pace);
    return pace;
  }

  /** Resolves when the request may go, or as soon as it is clear that it could not go by its deadline. */
  admit(claim: Claim): Promise<Use | Late> {
    const { signal } = claim;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(waiter);
        reject(signal.reason);
        this.schedule();
      };
      const waiter: Waiter = {
        claim,
        resolve: (outcome) => {
          this.waiting.delete(waiter);
          signal.removeEventListener('abort', leave);
          if (waiter.announced) claim.onWait?.({ ms: 0, cause: this.causeFor(claim) });
          resolve(outcome);
        },
      };
      signal.addEventListener('abort', leave, { once: true });
      this.waiting.add(waiter);
      this.schedule();
    });
  }

  /** The request was not refused for its pace. */
  finished(use: Use, outcome: unknown, tokens: Tokens | undefined, cap = 0): void {
    const { free, allowance } = outcome instanceof Failure ? outcome.details : {};
    if (free) use.reserved = 0;
    else if (tokens?.input) {
      // Groq and Anthropic do not count what they read from their caches.
      const prompt = tokens.input - (tokens.cached ?? 0);
      [use.reserved, use.spent] = [prompt + cap, prompt + (tokens.output ?? 0)];
    }
    if (allowance) this.of(use.model).learnAllowance(allowance);
    this.of(use.model).served();
    this.shared.served();
    this.schedule();
  }

  refused(use: Use, failure: Failure): void {
    this.uses = this.uses.filter((other) => other !== use);
    const recent = this.uses.filter(({ at }) => at > Date.now() - MINUTE_MS);
    const own = failure.details.perModel || failure.details.loading;
    const isShared = (at: number): boolean => !own && at > use.at - MINUTE_MS;
    const second = this.lastRefused && this.lastRefused.model !== use.model && isShared(this.lastRefused.at);
    if (second || isShared(this.shared.refusedAt)) this.shared.refused(failure, use, recent);
    else
      this.of(use.model).refused(
        failure,
        use,
        recent.filter(({ model }) => model === use.model),
      );
    if (!own) this.lastRefused = use;
    this.schedule();
  }

  /** Plans the whole line afresh, and starts those whose time has come. */
  private schedule(): void {
    const now = Date.now();
    while ((this.uses[0]?.at ?? now) <= now - KEPT_MS) this.uses.shift();
    const planned: Use[] = [];
    for (const waiter of [...this.waiting].sort((a, b) => a.claim.since - b.claim.since)) {
      const { claim } = waiter;
      const use = { model: claim.model, reserved: claim.reserved, at: now };
      use.at = Math.ceil(Math.max(now, this.readyAt(claim, planned, use)));
      if (
        claim.deadline !== undefined &&
        [this.shared, this.of(claim.model)].some((pace) => pace.isStuck(claim.since))
      ) {
        waiter.resolve({ lateMs: undefined });
      } else if (use.at === now) {
        this.uses.push(use);
        waiter.resolve(use);
      } else if (use.at > (claim.deadline ?? Infinity)) {
        waiter.resolve({ lateMs: use.at - now });
      } else {
        planned.push(use);
        planned.sort((a, b) => a.at - b.at);
        if (Math.abs(use.at - (waiter.announced ?? 0)) < 1000) continue;
        waiter.announced = use.at;
        claim.onWait?.({ ms: use.at - now, cause: this.causeFor(claim) });
      }
    }
    clearTimeout(this.timer);
    if (planned[0]) this.timer = setTimeout(() => this.schedule(), Math.min(planned[0].at - now, MINUTE_MS));
  }

  private readyAt({ provider, model, deadline }: Claim, planned: Use[], next: Use): number {
    // With no limit in sight, a busy key's thousands of recent requests need not be gone through.
    if (this.shared.isOpen && this.of(model).isOpen && !isFree(next) && configured(provider).length === 0) return 0;
    const uses = [...this.uses, ...planned];
    const byConfig = Math.max(0, ...configured(provider).map((limit) => fitsAt(limit, uses, next)));
    if (deadline === undefined) return byConfig;
    const own = uses.filter((use) => use.model === model);
    const asFree = isFree(next) ? fitsAt(FREE_MODELS, uses.filter(isFree), next) : 0;
    return Math.max(byConfig, asFree, this.shared.readyAt(uses, next), this.of(model).readyAt(own, next));
  }

  private causeFor({ model }: Claim): Wait['cause'] {
    return this.of(model).loading ? 'loading' : 'rate_limit';
  }
}
