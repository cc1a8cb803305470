import { createHash } from 'node:crypto';
import { ApplicationFailure, log } from '@temporalio/activity';
import { DEFAULT_PORT } from '../domain/config/access';
import type { DebateEvent } from '../domain/debate/events';
import { webhookEventOf, type Delivery } from '../domain/debate/webhook';
import { createNetwork } from '../providers/http/network';
import type { Dependencies } from './dependencies';

const ANSWER_MS = 20_000;
const GONE = 410;

/** Only names from moot's own vocabulary and the debate's ID: no word of a brief, a model or a reviewer. */
function dataOf(debate_id: string, event: DebateEvent, base: string): object {
  const url = `${base}/#/debates/${encodeURIComponent(debate_id)}`;
  if (event.type !== 'review_opened') return { debate_id, status: event.type === 'finished' && event.status, url };
  const { id: review_id, reason, decisions } = event.review;
  return { debate_id, review_id, reason, decisions, url: `${url}/review` };
}

/** One attempt. Its failures name the webhook and never its URL, which may itself be a secret. */
export async function deliverWebhook(dependencies: Dependencies, delivery: Delivery): Promise<void> {
  const { archive, profiles, env, webUrl } = dependencies;
  const failure = (why: string, nonRetryable = false): ApplicationFailure => {
    const message = `The webhook ${delivery.webhook} was not delivered: ${why}.`;
    log.warn(message, { debate: delivery.debate });
    return ApplicationFailure.create({ type: 'WebhookFailed', message, nonRetryable });
  };

  const { config } = await profiles.get(delivery.profile);
  const webhook = config.webhooks.find(({ name }) => name === delivery.webhook);
  const [event] = await archive.events(delivery.debate, { from: delivery.seq });
  const type = event && webhookEventOf(event);
  if (!event || !type) throw failure('the archive has no such event', true);
  if (!webhook?.events.includes(type)) throw failure('the config no longer asks for it', true);
  const secret = webhook.secret ?? env[webhook.secret_env]?.trim();
  if (!secret) throw failure(`${webhook.secret_env} is not set`);

  const base = config.server.public_url ?? webUrl() ?? `http://127.0.0.1:${DEFAULT_PORT}`;
  const body = JSON.stringify({ type, timestamp: event.at, data: dataOf(delivery.debate, event, base) });
  const identity = JSON.stringify([delivery.debate, event.seq, event.at]);
  const id = `msg_${createHash('sha256').update(identity).digest('hex').slice(0, 32)}`;
  const [{ Webhook }, { request }] = await Promise.all([import('standardwebhooks'), import('undici')]);
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };

  const network = createNetwork(env);
  try {
    const url = new URL(webhook.url);
    const options = { method: 'POST', headers, body, signal: AbortSignal.timeout(ANSWER_MS) } as const;
    const answer = await request(url, { ...options, dispatcher: network.routeTo(url) }).catch(
      ({ code, name }: NodeJS.ErrnoException) => {
        throw failure(`no answer (${typeof code === 'string' ? code : name})`);
      },
    );
    // Nothing in the reply is read, and closing the connection must not raise an error from it.
    answer.body.on('error', () => undefined);
    if (answer.statusCode >= 300) throw failure(`HTTP ${answer.statusCode}`, answer.statusCode === GONE);
  } finally {
    await network.close();
  }
}
