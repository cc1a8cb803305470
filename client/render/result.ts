import type { DebateRecord } from '../../domain/debate/record';
import { seatName } from '../../domain/models/seats';
import {
  blocks,
  bullets,
  code,
  inline,
  modelMarkdown,
  paragraph,
  rule,
  section,
  strong,
  type Block,
  type Content,
  type Inline,
} from '../../domain/render/document';
import { usageText } from '../../domain/render/words';
import type { Review } from '../../domain/review/review';
import { protocolOf } from '../../workflows/protocols';
import { toMarkdown } from './markdown';
import { notices } from './notices';
import { title } from './title';

/** The memo, the council's answer or the ruling, as Markdown. */
export function renderResult(record: DebateRecord): string {
  return `${toMarkdown(resultDocument(record))}\n`;
}

export function resultDocument(record: DebateRecord): Block[] {
  return blocks(
    title(record),
    notices(record),
    resultBody(record),
    section('Reviews', bullets(record.reviews.map(reviewLine))),
    section('Who sat where', seats(record)),
    footer(record),
  );
}

function resultBody(record: DebateRecord): Block[] {
  return protocolOf(record.protocol).render?.(record) ?? section('Answer', modelMarkdown(record.answer ?? ''));
}

function reviewLine({ question, resolution }: Review): Inline {
  if (!resolution) return undefined;
  const { reviewer, identity, decision, comment, at } = resolution;
  const who = inline`${reviewer} (${identity === 'token' ? 'signed in' : 'name as given'})`;
  return inline`${question} ${strong(decision)}, by ${who} on ${at.slice(0, 10)}${comment ? inline`: “${comment}”` : '.'}`;
}

function seats({ turns, settings }: DebateRecord): Content {
  return bullets(
    [...new Set(turns.map(({ model }) => model))].map((model) => {
      const held = new Set(turns.filter((turn) => turn.model === model).map(({ seat }) => seatName(seat, settings)));
      return `${model}: ${[...held].join(', ')}`;
    }),
  );
}

function footer({ id, protocol, started_at, brief, parent, usage }: DebateRecord): Content {
  const facts = [
    protocol,
    brief.client,
    started_at.slice(0, 10),
    parent && inline`forked from ${code(parent)}`,
    usageText(usage),
  ];
  return [rule(), paragraph([code(id), facts.map((fact) => fact && inline` · ${fact}`)])];
}
