import { PassThrough } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { FollowOptions } from '../../client/debates/follow';
import { toMarkdown } from '../../client/render/markdown';
import type { DebateEvent } from '../../domain/debate/events';
import { queryOf } from '../../domain/evidence/case-file';
import { paragraph } from '../../domain/render/document';
import { capital, count } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import type { Completion } from './schemas';
import { spaced } from '../../domain/text/spaced';

/** Within the silence that proxies and clients put up with. */
const KEEP_ALIVE_MS = 5000;

function progressOf(event: DebateEvent): string | undefined {
  switch (event.type) {
    case 'started':
      return `The debate ${event.id} has begun.`;
    case 'reading':
      return `Reading the sources in ${count(event.parts, 'part')}.`;
    case 'framed':
      return `Options: ${event.options.join('; ')}`;
    case 'lookup':
      return `${capital(spaced(event.lookup.seat))} looks up: ${queryOf(event.lookup)}`;
    case 'turn': {
      const { seat, round, kind, content } = event.turn;
      const stance = typeof content.stance === 'string' ? ` (${content.stance})` : '';
      return `${capital(spaced(seat))}${round > 0 ? `, round ${round}` : ''}: ${spaced(kind)}${stance}`;
    }
    case 'absent':
      return `${capital(spaced(event.seat))} is absent.`;
    case 'review_opened':
      return `For a person: ${event.review.question}`;
    case 'warning':
      return event.warning;
    default:
      return undefined;
  }
}

/** A completion in chunks. It opens with the first news, so that an early refusal still has its own status. */
export class ChunkStream {
  private out: PassThrough | undefined;
  private readonly keepAlive = setInterval(() => this.write(': open'), KEEP_ALIVE_MS);

  constructor(
    private readonly reply: FastifyReply,
    private readonly head: Pick<Completion, 'id' | 'created' | 'model'>,
    private readonly withUsage: boolean,
  ) {}

  /** Providers have two names for reasoning, and each front end knows one of them. */
  readonly onEvent: FollowOptions['onEvent'] = (event) => {
    const line = progressOf(event);
    const reasoning = line && `${toMarkdown(paragraph(oneLine(line, 400)))}\n\n`;
    if (reasoning) this.delta({ reasoning, reasoning_content: reasoning });
  };

  finish({ choices, usage, moot }: Completion): void {
    this.delta({ content: choices[0]?.message.content });
    this.delta({}, 'stop', { moot });
    if (this.withUsage) this.chunk({ choices: [], usage });
    this.write('data: [DONE]');
    this.end();
  }

  /** False if the stream has not opened, so that the error is still the caller's to answer. */
  fail(describe: () => object): boolean {
    if (this.out) this.write(`data: ${JSON.stringify(describe())}`);
    this.end();
    return this.out !== undefined;
  }

  private end(): void {
    clearInterval(this.keepAlive);
    this.out?.end();
  }

  private delta(delta: object, finish_reason: 'stop' | null = null, more: object = {}): void {
    this.chunk({ choices: [{ index: 0, delta, logprobs: null, finish_reason }], ...more });
  }

  private chunk(fields: object): void {
    const usage = this.withUsage && { usage: null };
    this.write(`data: ${JSON.stringify({ ...this.head, object: 'chat.completion.chunk', ...usage, ...fields })}`);
  }

  private write(text: string): void {
    if (!this.out) {
      this.out = new PassThrough();
      void this.reply.type('text/event-stream').header('x-accel-buffering', 'no').send(this.out);
      this.delta({ role: 'assistant', content: '' });
    }
    if (this.out.writable) this.out.write(`${text}\n\n`);
  }
}
