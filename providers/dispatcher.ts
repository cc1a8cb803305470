import PQueue from 'p-queue';
import type { Tokens } from '../domain/models/call';
import type { KeyLimits } from '../domain/models/facts';
import { fetchesKey, type Provider, wireOf } from '../domain/models/provider';
import { keyProblem, scrub } from './keys/credentials';
import { asFailure, Failure } from './errors/failure';
import { KeyCommands } from './keys/key-command';
import type { Connection } from './http/transport';
import type { WaitOptions } from './model';
import type { Network } from './http/network';
import { Pacer } from './pacing/pacer';
import { type Headers, limitsIn, MINUTE_MS } from './pacing/rate-headers';

/** A provider that asks for a longer pause is not pacing its callers, but is closed to them. */
const MAX_PAUSE_MS = 5 * MINUTE_MS;
const USUAL_CONCURRENCY = { openai: 64, anthropic: 64, ollama: 1 };

/** One request on the wire, as the dispatcher needs to know it. */
export interface Job<T> {
  /** The tokens of the prompt and the cap, by a low count and a high one. */
  size: { least: number; most: number };
  cap?: number;
  run(to: Connection): Promise<T>;
  /** What the last run took. */
  tokens(): Tokens | undefined;
  /** Part of a reply has come, so to run it again would be another attempt. */
  begun?(): boolean;
}

/** Held while a request has one of its provider's places. */
export interface Slot {
  /** Sends when the pace allows, and again after each refusal that will pass. */
  send<T>(job: Job<T>): Promise<T | Failure>;
  /** The time spent in the queue and waiting for the pace. */
  waitedMs: number;
}

type Asker = WaitOptions & { model: string; signal: AbortSignal };

function isRetryable(
  { kind, details: { loading, allowance, retryAfterMs = Infinity } }: Failure,
  deadline = 0,
): boolean {
  if (kind === 'long_wait')
    return allowance?.per !== 'day' && retryAfterMs <= Math.min(MAX_PAUSE_MS, deadline - Date.now());
  return kind === 'rate_limited' || loading === true;
}

function overAllowance({ name, tokens_per_minute: limit }: Provider, least: number): Failure | undefined {
  if (limit === undefined || least <= limit) return undefined;
  const message = `The prompt and the cap come to over ${least} tokens, and providers.${name}.tokens_per_minute is ${limit}.`;
  return new Failure('too_large', message, {
    free: true,
    excess: least - limit,
    allowance: { unit: 'tokens', per: 'minute', limit },
  });
}

function tooLate({ name }: Provider, retryAfterMs: number | undefined, refusal?: Failure): Failure {
  const wait =
    retryAfterMs === undefined
      ? 'has refused every request for 90 s'
      : `has no room for this request for ${Math.ceil(retryAfterMs / 1000)} s`;
  return new Failure('long_wait', `${name} ${wait}. ${refusal?.message ?? ''}`, {
    ...refusal?.details,
    retryAfterMs,
    free: true,
  });
}

const lower = (...limits: (number | undefined)[]): number | undefined =>
  limits.filter((limit) => limit !== undefined).sort((a, b) => a - b)[0];

/** Gets requests to their providers: with a key, so many at once, and no faster than the key allows. */
export class Dispatcher {
  private readonly queues = new Map<string, PQueue>();
  private readonly pacers = new Map<string, Pacer>();
  private readonly commands: KeyCommands;

  constructor(private readonly network: Network) {
    this.commands = new KeyCommands(network.env);
  }

  /** Each is the config's limit or the provider's, whichever is lower. */
  limits(provider: Provider, model: string): KeyLimits {
    const pace = this.pacerOf(provider).of(model);
    const [requests, daily] = [pace.limitOn('requests'), pace.limitOn('requests a day')];
    return {
      requests_per_minute: lower(
        provider.requests_per_minute,
        requests && Math.round((requests.amount * MINUTE_MS) / requests.windowMs),
      ),
      tokens_per_minute: lower(provider.tokens_per_minute, pace.limitOn('tokens')?.amount),
      requests_per_day: lower(provider.requests_per_day, daily?.amount),
      requests_left_today: daily?.left,
    };
  }

  /** Runs `work` with the provider's key, and once more if that was a command's key and has been turned away. */
  async connect<T>(to: Omit<Connection, 'network'>, work: (to: Connection) => Promise<T>): Promise<T | Failure> {
    const problem = keyProblem(to.provider);
    if (problem) return new Failure('auth', problem, { free: true });
    const run = async (api_key: string | undefined): Promise<T | Failure> => {
      const provider = { ...to.provider, api_key };
      const outcome = await work({ ...to, provider, network: this.network }).catch(asFailure);
      return outcome instanceof Failure
        ? new Failure(outcome.kind, scrub(outcome.message, provider), outcome.details)
        : outcome;
    };
    if (!fetchesKey(to.provider)) return run(to.provider.api_key);

    const key = await this.commands.keyFor(to.provider).catch(asFailure);
    if (key instanceof Failure) return key;
    const outcome = await run(key);
    if (!(outcome instanceof Failure) || outcome.kind !== 'auth') return outcome;
    const fresh = await this.commands.keyFor(to.provider, key).catch(asFailure);
    if (fresh instanceof Failure) return fresh;
    return fresh === key ? outcome : run(fresh);
  }

  /** Runs `work` once one of the provider's `max_concurrent` places is free. */
  enqueue<T>(provider: Provider, asker: Asker, work: (slot: Slot) => Promise<T>): Promise<T> {
    const id = `${provider.name} ${provider.base_url}`;
    const queue = this.queues.get(id) ?? new PQueue();
    this.queues.set(id, queue);
    queue.concurrency = provider.max_concurrent ?? USUAL_CONCURRENCY[wireOf(provider)];
    // A signal of its own, since Node warns when one has many listeners.
    const signal = AbortSignal.any([asker.signal]);
    const since = Date.now();
    return queue.add(() => work(this.slot(provider, { ...asker, signal }, since)), { signal });
  }

  private slot(provider: Provider, { model, signal, maxWaitMs, onWait }: Asker, since: number): Slot {
    const pacer = this.pacerOf(provider);
    const deadline = maxWaitMs === undefined ? undefined : Date.now() + maxWaitMs;
    const onHeaders = (headers: Headers): void => limitsIn(headers).forEach((limit) => pacer.of(model).learn(limit));

    const send = async <T>(job: Job<T>): Promise<T | Failure> => {
      const tooLarge = overAllowance(provider, job.size.least);
      if (tooLarge) return tooLarge;
      let refusal: Failure | undefined;
      for (;;) {
        const asked = Date.now();
        const use = await pacer.admit({ provider, model, reserved: job.size.most, since, deadline, signal, onWait });
        slot.waitedMs += Date.now() - asked;
        if ('lateMs' in use) return tooLate(provider, use.lateMs, refusal);

        const outcome = await this.connect({ provider, signal, onHeaders }, job.run);
        if (outcome instanceof Failure && isRetryable(outcome, deadline) && !job.begun?.()) {
          pacer.refused(use, (refusal = outcome));
          if (deadline !== undefined) continue;
        } else {
          pacer.finished(use, outcome, job.tokens(), job.cap);
        }
        return outcome;
      }
    };
    const slot = { send, waitedMs: Date.now() - since };
    return slot;
  }

  private pacerOf({ base_url, api_key, api_key_command, headers }: Provider): Pacer {
    const id = JSON.stringify([base_url, api_key_command ?? api_key, headers]);
    const pacer = this.pacers.get(id) ?? new Pacer();
    this.pacers.set(id, pacer);
    return pacer;
  }
}
