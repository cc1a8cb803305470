// As much of a debate as an answerer has room for. What bears on the question is kept first.
import { idsOf, wordsCited, type Citation } from '../evidence/citation';
import { withoutIds } from '../evidence/inline-ids';
import { withoutRemoved } from '../evidence/removal';
import { estimateTokens } from '../models/call';
import { seatName } from '../models/seats';
import { oneLine } from '../text/printable';
import { coverage } from '../text/similarity';
import type { Memo } from './memo';
import type { DebateRecord, Turn } from './record';
import { spaced } from '../text/spaced';
import { subjectOfScore } from '../review/score';

export interface Digest {
  /** What the debate came to, a line for each point. */
  result: string[];
  /** What the seats said. */
  said: string[];
  /** Claims that have receipts. */
  claims: Citation[];
  /** Oldest first. */
  earlier: { question: string; answer: string }[];
}

const MAX_LINE = 1200;
/** Each part's share of the room that the parts before it have left. */
const SHARE = { earlier: 0.3, result: 0.5, claims: 0.5 };
/** Bearing on the question adds up to 1.25. Every seat's last word goes first, or "Why not X?" would show only X's backers. */
const RANK = { always: 3, lastWord: 1.5, main: 0.3, detail: 0 };

interface Entry<Item> {
  item: Item;
  text: string;
  rank: number;
}

const line = (text: string, rank = RANK.detail): Entry<string> => {
  const item = oneLine(text, MAX_LINE);
  return { item, text: item, rank };
};

export function digestOf(record: DebateRecord, question: string, tokens: number): Digest {
  const { memo, ruling, answer, turns, asks } = record;
  const prose = withoutIds(withoutRemoved({ memo, ruling, answer, turns }, record));
  // A follow-up may name its subject only in the question before it.
  const previous = asks.at(-1)?.question ?? '';
  let left = tokens;

  /** The best entries that fit, in their own order. */
  function pick<Item>(entries: Entry<Item>[], share: number): Item[] {
    const scored = entries.map((entry) => ({
      entry,
      score: entry.rank + coverage(question, entry.text) + coverage(previous, entry.text) / 4,
    }));
    let room = left * share;
    const kept = new Set<Entry<Item>>();
    for (const { entry } of scored.sort((a, b) => b.score - a.score)) {
      const size = estimateTokens(entry.text);
      if (size > room && entry.rank < RANK.always) continue;
      kept.add(entry);
      [room, left] = [room - size, left - size];
    }
    return entries.filter((entry) => kept.has(entry)).map(({ item }) => item);
  }

  const exchanges = asks.map((ask, index) => {
    const item = { question: oneLine(ask.question, MAX_LINE / 2), answer: oneLine(ask.answer, MAX_LINE) };
    const age = asks.length - index;
    return { item, text: `${item.question} ${item.answer}`, rank: age === 1 ? RANK.always : 1 / age };
  });
  return {
    earlier: pick(exchanges, SHARE.earlier),
    result: pick(resultLines({ ...record, ...prose }), SHARE.result),
    claims: pick(claimsOf(record), SHARE.claims),
    said: pick(
      prose.turns.flatMap((turn) => speechLines(turn, record)),
      1,
    ),
  };
}

function resultLines({ status, memo, ruling, answer, reviews, outcome }: DebateRecord): Entry<string>[] {
  const paragraphs = (answer ?? '').split(/\n+/).filter((text) => text.trim());
  return [
    ...(status === 'completed'
      ? []
      : [line(`The debate's status is "${status}", so no result is final.`, RANK.always)]),
    ...(memo ? memoLines(memo) : []),
    ...(ruling
      ? [
          line(`Ruling (winner: ${ruling.winner}): ${ruling.decision} ${ruling.reasons}`, RANK.always),
          line(`Minority report: ${ruling.minority_report || 'none'}`, RANK.main),
        ]
      : []),
    ...paragraphs.map((text, index) => line(text, index === 0 ? RANK.always : RANK.main)),
    ...reviews.flatMap(({ question, resolution: given }) =>
      given ? line(`Review: ${question} ${given.reviewer} answered "${given.decision}". ${given.comment}`) : [],
    ),
    ...(outcome ? [line(`What happened afterwards (${outcome.result}): ${outcome.note}`, RANK.main)] : []),
  ];
}

function memoLines(memo: Memo): Entry<string>[] {
  const { options = [], constraints = [], open_questions = [], would_change = [] } = memo;
  const main = [
    ...options.map((one) => `Option "${one.option}". For it: ${one.for} Against it: ${one.against}`),
    ...memo.risks.map(({ risk, mitigation }) => `Risk: ${risk} Mitigation: ${mitigation}`),
    ...memo.criteria.map((condition) => `Condition: ${condition}`),
  ];
  const details = [
    ...constraints.map(({ constraint, met, why }) => `Constraint "${constraint}" (met: ${met}): ${why}`),
    ...memo.dissent.map(({ seat, stance, view }) => `Dissent of ${seat} (for "${stance}"): ${view}`),
    ...memo.next_steps.map(({ action, owner, timeline }) => `Next step: ${action} (${owner}, ${timeline})`),
    ...open_questions.map(({ question, why }) => `Open question: ${question} ${why}`),
    ...would_change.map((change) => `Would change the recommendation: ${change}`),
  ];
  return [
    line(`Recommendation: ${memo.recommendation}. ${memo.summary}`, RANK.always),
    ...main.map((text) => line(text, RANK.main)),
    ...details.map((text) => line(text)),
  ];
}

function wordsIn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const parts = Object.entries(value).filter(([, field]) => wordsIn(field));
  return parts.map(([name, field]) => (Array.isArray(value) ? '' : `${spaced(name)}: `) + wordsIn(field)).join('; ');
}

function speechLines(
  { seat, round, kind, key, content }: Turn,
  { settings, answer, turns }: DebateRecord,
): Entry<string>[] {
  const { stance, position, text, evidence: _checkedApart, ...rest } = content;
  if (round === 0 || kind === 'memo' || (answer !== null && text === answer)) return [];
  const about = kind === 'score' ? `, scoring ${seatName(subjectOfScore({ key }), settings)}` : '';
  const who = `${seatName(seat, settings)}, round ${round}${stance ? `, for "${wordsIn(stance)}"` : about}`;
  const [opening, ...more] = wordsIn(position ?? text).split(/\n\s*\n/);
  const last = turns.findLast((turn) => turn.seat === seat && (turn.content.position ?? turn.content.text));
  return [
    ...(opening ? [line(`${who}: ${opening}`, last?.key === key ? RANK.lastWord : RANK.detail)] : []),
    ...[...more, wordsIn(rest)].filter(Boolean).map((said) => line(`${who}: ${said}`)),
  ];
}

function claimsOf({ citations, findings, asks, memo }: DebateRecord): Entry<Citation>[] {
  // Another ask's lookups cannot be cited from this one.
  const asked = asks.flatMap((ask) => ask.citations).filter((one) => idsOf(one).every((id) => id.startsWith('D')));
  const standing = [...citations, ...findings, ...asked].filter(
    ({ verdict, withdrawn, given, check }) =>
      !withdrawn && !given?.length && (verdict === 'verified' || (verdict === 'unchecked' && check)),
  );
  return [...new Map(standing.map((citation) => [idsOf(citation).join(), citation])).values()].map((item) => ({
    item,
    text: [item.claim, ...wordsCited(item)].join(' '),
    rank: item.turn === memo?.turn ? RANK.main : RANK.detail,
  }));
}
