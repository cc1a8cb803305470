import type { DebateRecord } from '../../domain/debate/record';
import type { Review } from '../../domain/review/review';
import { seatName } from '../../domain/models/seats';
import type { Totals } from '../../domain/models/usage';
import { councilBody } from '../../workflows/protocols/council/render';
import { blocks, bullets, section, text } from '../../domain/render/markdown';
import { memoBody } from '../../workflows/protocols/decision/render';
import { notices } from './notices';
import { rulingBody } from '../../workflows/protocols/adversarial/render';
import { count, dollars } from '../../domain/render/words';

/** The memo, the council's answer or the ruling, as Markdown. */
export function renderResult(record: DebateRecord): string {
  const { memo, ruling, protocol, reviews } = record;
  return `${blocks(
    title(record),
    notices(record),
    memo && memoBody(record, memo),
    ruling && rulingBody(record, ruling),
    protocol === 'council' && councilBody(record),
    section('Reviews', bullets(reviews.map(reviewLine))),
    section('Who sat where', seats(record)),
    footer(record),
  )}\n`;
}

export function title({ brief }: DebateRecord): string {
  return `# ${text(brief.question, 300)}`;
}

function reviewLine({ question, resolution }: Review): string | undefined {
  if (!resolution) return undefined;
  const { reviewer, identity, decision, comment, at } = resolution;
  const who = `${text(reviewer)} (${identity === 'token' ? 'signed in' : 'name as given'})`;
  return `${text(question)} **${decision}**, by ${who} on ${at.slice(0, 10)}${comment ? `: “${text(comment)}”` : '.'}`;
}

function seats({ turns, settings }: DebateRecord): string {
  return bullets(
    [...new Set(turns.map(({ model }) => model))].map((model) => {
      const held = new Set(turns.filter((turn) => turn.model === model).map(({ seat }) => seatName(seat, settings)));
      return `${text(model)}: ${text([...held].join(', '))}`;
    }),
  );
}

export function usageText({
  calls,
  failed_calls,
  input_tokens,
  output_tokens,
  cost_usd,
  uncounted_calls,
}: Totals): string {
  const atLeast = uncounted_calls > 0 ? 'at least ' : '';
  return [
    count(calls, 'call') + (failed_calls > 0 ? ` (${failed_calls} failed)` : ''),
    input_tokens === null || output_tokens === null
      ? 'tokens unknown'
      : atLeast + count(input_tokens + output_tokens, 'token'),
    cost_usd === null ? 'cost unknown' : atLeast + dollars(cost_usd),
  ].join(' · ');
}

function footer({ id, protocol, started_at, brief, parent, usage }: DebateRecord): string {
  const facts = [
    `\`${id}\``,
    protocol,
    brief.client && text(brief.client),
    started_at.slice(0, 10),
    parent && `forked from \`${parent}\``,
  ];
  return `---\n\n${[...facts.filter(Boolean), usageText(usage)].join(' · ')}`;
}
