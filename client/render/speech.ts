// One turn, in the words that a person would use. A field that has no wording here is shown under its own name.
import { valueText } from '../../domain/debate/conclusion';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import type { Citation } from '../../domain/evidence/citation';
import { seatName } from '../../domain/models/seats';
import {
  blocks,
  bullets,
  emphasis,
  heading,
  inline,
  listItem,
  modelMarkdown,
  paragraph,
  paragraphs,
  quote,
  strong,
  type Block,
  type Content,
} from '../../domain/render/document';
import { Receipts, verdictMark } from '../../domain/render/receipts';
import { capital, percent } from '../../domain/render/words';
import { subjectOfScore, DIMENSIONS } from '../../domain/review/score';
import { isObject } from '../../domain/text/json';
import { oneLine } from '../../domain/text/printable';
import type { CrossCheck } from '../../prompts/reading';
import { spaced } from '../../domain/text/spaced';

/** Where a speaker took its stand, and what it said for it. */
const STANDS = ['stance', 'recommendation', 'winner'];
const SPEECHES = ['decision', 'position', 'summary', 'reasons'];
const TOLD = [...STANDS, ...SPEECHES, ...DIMENSIONS, 'text', 'confidence', 'critiques', 'evidence'];
/** In a list's item, these name the item, whatever their order. */
const LEADS = ['role_id', 'claim', 'detail'];
const LABELS: Record<string, string> = {
  moved_by: 'What moved it',
  withdrawn: 'Takes back',
  challenge: 'Against the consensus',
  counter_evidence: 'Against the obvious answer',
  criteria: 'Conditions',
  would_change: 'What would change it',
  gaps: 'Not yet shown',
  next_question: 'Question for the next round',
  open: 'The question is an open one',
  no_decision: 'Nothing is to be decided',
  sides_agree: 'The sides now agree',
  repeats_earlier_rounds: 'The round brought nothing new',
  novel_domain: 'It needs expertise that the models lack',
  ethical_question: 'It turns on an ethical question',
};

const isEmpty = (value: unknown): boolean =>
  value === false || value === 'nobody' || (value ?? '') === '' || (Array.isArray(value) && value.length === 0);

/** A value of any depth on one line, such as `The lease ends (likelihood: high; impact: low)`. */
function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(' / ');
  if (!isObject(value)) return /^[a-z]+(?:_[a-z]+)+$/.test(String(value)) ? spaced(String(value)) : String(value);
  const fields = Object.entries(value).filter(([, field]) => !isEmpty(field));
  const [lead, ...rest] = fields.sort(([a], [b]) => Number(LEADS.includes(b)) - Number(LEADS.includes(a)));
  const details = rest.map(([name, field]) => `${spaced(name)}: ${inWords(field).replace(/\.$/, '')}`).join('; ');
  return `${capital(inWords(lead?.[1] ?? ''))}${details && ` (${details})`}`;
}

/** As the analyst put it. The record's own conflicts have the sources' words. */
function conflict({ about, sides }: CrossCheck['conflicts'][number]): Content {
  const lines = sides.map(({ claim, cites = [], source, quote }) => {
    const basis = cites.join(', ') || [source, quote && `“${quote}”`].filter(Boolean).join(': ');
    return [claim, basis && ` (${basis})`];
  });
  return [paragraph(inline`${strong('The documents disagree:')} ${about}`), bullets(lines)];
}

function point(name: string, value: unknown): Content {
  if (isEmpty(value)) return undefined;
  const label = LABELS[name] ?? capital(spaced(name));
  if (value === true) return paragraph(strong(`${label}.`));
  if (Array.isArray(value) && value.length > 1) return [paragraph(strong(`${label}:`)), bullets(value.map(inWords))];
  return paragraph(inline`${strong(`${label}:`)} ${inWords(value)}`);
}

/** What a turn holds beside its stand, its speech and its evidence. */
export function otherPoints({ settings }: DebateRecord, { kind, content }: Turn): Block[] {
  const critiques = Object.entries(isObject(content.critiques) ? content.critiques : {});
  return blocks(
    bullets(critiques.map(([seat, said]) => inline`${strong(`To ${seatName(seat, settings)}:`)} ${inWords(said)}`)),
    Object.entries(content).map(([name, value]) =>
      kind === 'cross_check' && name === 'conflicts'
        ? (value as CrossCheck['conflicts']).map(conflict)
        : !TOLD.includes(name) && point(name, value),
    ),
  );
}

/** Each claim with its verdict, above the source's own words. */
export function claimList(record: DebateRecord, citations: Citation[]): Content {
  const receipts = new Receipts(record);
  return bullets(
    citations.map((citation) => {
      const { claim, withdrawn, quotes, check } = citation;
      const words = quotes?.length || check?.span ? receipts.quotes(citation) : citation.quote && `“${citation.quote}”`;
      return listItem(
        paragraph([claim, ' ', verdictMark(citation), withdrawn && [' ', emphasis('(withdrawn)')]]),
        quote(paragraph([words, check?.working && ` Working: ${check.working}.`])),
      );
    }),
  );
}

function byline({ calls }: DebateRecord, turn: Turn): Content {
  const call = calls.find(({ id }) => id === turn.call);
  const places = call?.shown.map(({ source, location }) => [source, location].filter(Boolean).join(', '));
  const shown = new Set(call?.whole ? ['every source whole'] : places);
  return paragraph(emphasis([turn.model, shown.size > 0 && `, shown ${oneLine([...shown].join('; '), 400)}`]));
}

function stand({ turns }: DebateRecord, turn: Turn): Content {
  const { content, seat, round } = turn;
  const taken = STANDS.map((name) => content[name]).find((value) => typeof value === 'string');
  const before = turns.findLast((other) => other.seat === seat && other.round < round && other.content.stance);
  const moved = before && content.stance && before.content.stance !== taken && `moved from “${before.content.stance}”`;
  const points = DIMENSIONS.filter((name) => name in content).map((name) => `${spaced(name)} ${content[name]}`);
  const parts = [
    taken && strong(content.winner && taken !== 'tie' ? `For the ${taken}` : capital(taken)),
    moved,
    typeof content.confidence === 'number' && `${percent(content.confidence)} confident`,
    points.length > 0 && strong(`${capital(points.join(', '))}, out of 5`),
  ].filter(Boolean);
  return paragraph(parts.map((part, index) => [index > 0 && ' · ', part as string]));
}

export function speech(record: DebateRecord, turn: Turn): Block[] {
  const { settings, citations } = record;
  const { seat, kind, key, content } = turn;
  const subject = kind === 'score' ? ` of ${seatName(subjectOfScore({ key }), settings)}` : '';
  const cited = citations.filter((citation) => citation.turn === key);
  const head = [heading(3, `${seatName(seat, settings)}: ${spaced(kind)}${subject}`), byline(record, turn)];
  const evidence = cited.length > 0 && [paragraph(strong('Evidence:')), claimList(record, cited)];
  // The fields are a protocol's own, so their names mean nothing here, and a false one is an answer.
  if (kind === 'reply') {
    const fields = Object.entries(content).filter(([name]) => !evidence || name !== 'evidence');
    return blocks(
      head,
      bullets(fields.map(([name, value]) => inline`${strong(`${capital(spaced(name))}:`)} ${valueText(value)}`)),
      evidence,
    );
  }
  return blocks(
    head,
    stand(record, turn),
    typeof content.text === 'string' && modelMarkdown(content.text),
    SPEECHES.map((name) => !isEmpty(content[name]) && paragraphs(inWords(content[name]))),
    // Claims are checked a moment after they are made.
    evidence || point('evidence', content.evidence),
    otherPoints(record, turn),
  );
}
