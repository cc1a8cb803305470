import { STATUS_CODES } from 'node:http';
import type { FaultKind } from '../domain/models/call';
import { type ErrorBody, readErrorBody } from './error-body';
import { Failure } from './failure';

type Headers = Record<string, string | string[] | undefined>;

const MAX_WAIT_MS = 60_000;
/** The gateway gave up while the model was at work, so the call may be billed. */
const GATEWAY_TIMEOUTS = [408, 504, 524];

const FILTERED = /content[_ ](management )?(filter|polic)|ResponsibleAI|moderation|\bflagged\b|PROHIBITED_CONTENT/i;
const NO_MONEY = /credit balance|insufficient[_ ](balance|credit|funds)|spend(ing)? (cap|limit)|usage limits|billing/i;
const BAD_KEY = /api[_ -]?key|authenticat|unauthori[sz]ed/i;
const NO_ACCESS = /\bkey\b|permission|access|forbidden|region|country/i;
const OVERFLOW =
  /context[_ ](length|size|window)|tokens to keep|(prompt|input) (is )?too (long|large)|input token count.{0,40}exceeds|maximum (model|prompt) length|reduce the length/i;
const NO_MODEL =
  /model_not_found|model_decommissioned|DeploymentNotFound|(invalid|unknown|not a valid)[_ ]model|\bmodel\b.{0,100}(not exist|not found|decommissioned)/i;
const NO_UPSTREAM = /no endpoints.{0,60}parameters/i;

function retryAfterMs(headers: Headers): number | undefined {
  const [exact, after] = [String(headers['retry-after-ms'] ?? ''), String(headers['retry-after'] ?? '')];
  const number = /^\d{1,15}(\.\d+)?$/;
  if (number.test(exact)) return Math.ceil(Number(exact));
  if (number.test(after)) return Math.ceil(Number(after) * 1000);
  const date = /[a-z]/i.test(after) ? Date.parse(after) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

/** Throttles are told apart by their codes: their wording speaks of quota and billing either way. */
function throttleKind({ words, codes }: ErrorBody): FaultKind {
  if (/insufficient_quota|billing_/.test(codes) && !/per.minute/i.test(words)) return 'billing';
  const sizes = /limit:? (\d+).{0,40}requested:? ~?(\d+)/i.exec(words);
  if (sizes && Number(sizes[2]) > Number(sizes[1])) return 'too_large';
  return /PerDay/.test(codes) ? 'long_wait' : 'rate_limited';
}

function kindOf(status: number | undefined, body: ErrorBody, toldToWait: boolean): FaultKind {
  const { codes, words } = body;
  const said = `${codes} ${words}`;
  if (/json_validate_failed|tool_use_failed/.test(codes) || /error parsing tool call/.test(words)) return 'unreadable';
  if (status === 401) return 'auth';
  if (status === 402) return toldToWait ? 'rate_limited' : 'billing';
  if (status === 413) return 'too_large';
  if (status === 429 || /rate_limit|insufficient_quota|RESOURCE_EXHAUSTED/.test(codes)) return throttleKind(body);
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
  let kind = kindOf(status, body, wait !== undefined);
  if ((kind === 'rate_limited' || kind === 'overloaded') && (wait ?? 0) > MAX_WAIT_MS) kind = 'long_wait';

  return new Failure(kind, body.words || body.codes || STATUS_CODES[status ?? 0] || 'The provider gave no reason.', {
    status,
    param: body.param,
    retryAfterMs: wait,
    free: httpStatus !== undefined && kind !== 'unreadable' && !GATEWAY_TIMEOUTS.includes(httpStatus),
    ...(NO_UPSTREAM.test(body.words) && {
      mend: "Turn the provider's require_parameters off, or leave out the settings that no upstream takes.",
    }),
  });
}
