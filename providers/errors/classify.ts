import { STATUS_CODES } from 'node:http';
import type { FaultKind } from '../../domain/models/call';
import { type ErrorBody, readErrorBody } from './error-body';
import { Failure } from './failure';
import { type Headers, retryAfterMs } from '../pacing/rate-headers';
import { readThrottle } from '../pacing/throttle';

const MAX_WAIT_MS = 60_000;
/** The gateway gave up while the model was at work, so the call may be billed. */
const GATEWAY_TIMEOUTS = [408, 504, 524];

const FILTERED = /content[_ ](management )?(filter|polic)|ResponsibleAI|moderation|\bflagged\b|PROHIBITED_CONTENT/i;
const NO_MONEY = /credit balance|insufficient[_ ](balance|credit|funds)|spend(ing)? (cap|limit)|usage limits|billing/i;
const BAD_KEY = /api[_ -]?key|authenticat|unauthori[sz]ed/i;
const NO_ACCESS = /\bkey\b|permission|access|forbidden|region|country|\btoken\b|expired/i;
const OVERFLOW =
  /context[_ ](length|size|window)|tokens to keep|(prompt|input) (is )?too (long|large)|input token count.{0,40}exceeds|maximum (model|prompt) length|reduce the length/i;
const NO_MODEL =
  /model_not_found|model_decommissioned|DeploymentNotFound|(invalid|unknown|not a valid)[_ ]model|\bmodel\b.{0,100}(not exist|not found|decommissioned)/i;
const NOT_IN_TIER = /tier_not_allowed/;
const LOADING = /loading (the )?model|\bis (currently |still )?loading/i;
const NO_UPSTREAM = /no endpoints.{0,60}parameters/i;

const isThrottle = (status: number | undefined, { codes }: ErrorBody): boolean =>
  status === 429 ||
  (status !== 401 && status !== 402 && /rate_limit|insufficient_quota|RESOURCE_EXHAUSTED/.test(codes));

function kindOf(status: number | undefined, body: ErrorBody, toldToWait: boolean): FaultKind {
  const { codes, words } = body;
  const said = `${codes} ${words}`;
  if (body.hitCap) return 'cut_off';
  if (/json_validate_failed|tool_use_failed/.test(codes) || /error parsing tool call/.test(words)) return 'unreadable';
  if (status === 401) return 'auth';
  if (status === 402) return toldToWait ? 'rate_limited' : 'billing';
  if (status === 413) return 'too_large';
  if (NOT_IN_TIER.test(codes)) return 'model_missing';
  if (OVERFLOW.test(said)) return 'too_large';
  if (status === 408 || status === 409 || (status !== undefined && status >= 500)) return 'overloaded';
  if (FILTERED.test(said)) return 'filtered';
  if (NO_MONEY.test(said)) return 'billing';
  if (NO_UPSTREAM.test(words)) return 'bad_request';
  if (status === 404 || status === 410 || NO_MODEL.test(said)) return 'model_missing';
  if (BAD_KEY.test(said) || (status === 403 && NO_ACCESS.test(said))) return 'auth';
  if (status === 407) return 'network';
  return status !== undefined || /invalid_request/.test(codes) ? 'bad_request' : 'overloaded';
}

/** The failure that a provider's error stands for. It has no `httpStatus` when it came inside a 200 or a stream. */
export function classify(error: unknown, httpStatus?: number, headers: Headers = {}): Failure {
  const body = readErrorBody(error);
  const status = httpStatus ?? body.status;
  const wait = retryAfterMs(headers) ?? body.retryAfterMs;
  const throttle = isThrottle(status, body) ? readThrottle(body, headers) : undefined;
  let kind = throttle && status !== 413 ? throttle.kind : kindOf(status, body, wait !== undefined);
  if ((kind === 'rate_limited' || kind === 'overloaded') && (wait ?? 0) > MAX_WAIT_MS) kind = 'long_wait';

  return new Failure(kind, body.words || body.codes || STATUS_CODES[status ?? 0] || 'The provider gave no reason.', {
    status,
    param: body.param,
    retryAfterMs: wait,
    free:
      httpStatus !== undefined && kind !== 'unreadable' && kind !== 'cut_off' && !GATEWAY_TIMEOUTS.includes(httpStatus),
    allowance: throttle?.allowance,
    excess: throttle?.excess,
    perModel: throttle?.perModel,
    loading: kind === 'overloaded' && LOADING.test(body.words),
    ...((throttle?.kind === 'model_missing' || NOT_IN_TIER.test(body.codes)) && {
      mend: "The key's tier does not include this model. Seat one that it does, or raise the tier.",
    }),
    ...(NO_UPSTREAM.test(body.words) && {
      mend: "Turn the provider's require_parameters off, or leave out the settings that no upstream takes.",
    }),
  });
}
