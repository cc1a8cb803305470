import { constraintsOf } from '../../domain/debate/brief';
import type { DebateRecord, Outcome } from '../../domain/debate/record';
import { inForce } from '../../domain/evidence/source';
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
} from '../../domain/render/document';
import { headingsOf } from '../../domain/render/headings';
import { readingSection } from '../../domain/render/reading';
import { capital, usageText } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import { rulesOf } from '../../workflows/protocols';
import { toMarkdown } from './markdown';
import { notices } from './notices';
import { reviewLines, signatures } from './reviewed';
import { MAX_TITLE_LENGTH, title } from './title';

/** The record has the whole brief. */
const MAX_BRIEF_LINE = 2000;

/** The memo, the council's answer or the ruling, as Markdown. */
export function renderResult(record: DebateRecord): string {
  return `${toMarkdown(title(record), resultBody(record))}\n`;
}

/** All that stands under the title, in every format. */
export function resultBody(record: DebateRecord, { commands = true } = {}): Block[] {
  const { answer, outcome } = record;
  const words = headingsOf(record.brief);
  return blocks(
    notices(record, { commands }),
    signatures(record),
    rulesOf(record).render?.(record) ?? section(words.answer, modelMarkdown(answer ?? '')),
    section(words.outcome, outcome && outcomeLines(outcome)),
    readingSection(record),
    section(words.reviews, bullets(reviewLines(record))),
    section(words.brief, briefLines(record)),
    section(words.seating, seats(record)),
    footer(record),
  );
}

function outcomeLines({ result, note, right_option, risks, recorded_by, at }: Outcome): Content {
  return blocks(
    paragraph(inline`${strong(`${capital(result)}.`)} ${note}`),
    bullets([
      right_option && `The option that proved right: ${right_option}`,
      ...risks.map(({ kind, foreseen }) => `A risk came true, ${foreseen ? 'as foreseen' : 'unforeseen'}: ${kind}`),
      `Recorded${recorded_by && ` by ${recorded_by}`} on ${at.slice(0, 10)}.`,
    ]),
  );
}

function briefLines({ brief }: DebateRecord): Content {
  const entries = {
    Question: brief.question.length > MAX_TITLE_LENGTH ? [brief.question] : [],
    Background: brief.background ? [brief.background] : [],
    Options: brief.options,
    Constraints: constraintsOf(brief),
    Sources: inForce(brief.sources).map(({ name, hash }) =>
      brief.sources.some((other) => other.name === name && other.hash !== hash)
        ? `${name} (corrected in review)`
        : name,
    ),
  };
  return bullets(
    Object.entries(entries).map(
      ([name, parts]) => parts.length > 0 && inline`${strong(`${name}:`)} ${oneLine(parts.join('; '), MAX_BRIEF_LINE)}`,
    ),
  );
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
