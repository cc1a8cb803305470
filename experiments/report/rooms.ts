import { capital } from '../../domain/render/words';
import type { Mark, Marks, Reach } from '../../domain/study/marks';
import { KINDS } from '../../domain/study/planted';
import { amount } from './figures';
import type { Outcome } from './outcomes';
import type { ArmSummary, Report } from './report';
import type { Section } from './sections';

/** Counts over the finished trials in data rooms. */
export interface RoomTotals extends Record<Reach, number>, Omit<Marks, 'findings' | 'sent_to_review'> {
  memos: number;
  planted: number;
  false_claims: number;
  sent_to_review: number;
  tokens: number | null;
}

const MAX_FALSE_CLAIMS = 20;

const outOf = (some: number, all: number): string => `${amount(some)} of ${amount(all)}`;
const foundAmong = (marks: Mark[]): string =>
  outOf(marks.filter(({ reach }) => reach === 'found').length, marks.length);

export function totalsOf(outcomes: Pick<Outcome, 'marks' | 'tokens'>[]): RoomTotals {
  const marked = outcomes.filter(({ marks }) => marks);
  const findings = marked.flatMap(({ marks }) => marks?.findings ?? []);
  const reached = (wanted: Reach): number => findings.filter(({ reach }) => reach === wanted).length;
  const sum = (key: Exclude<keyof Marks, 'findings'>): number =>
    marked.reduce((total, { marks }) => total + Number(marks?.[key]), 0);
  const uncounted = marked.some(({ tokens }) => tokens === null);
  return {
    memos: marked.length,
    planted: findings.length,
    found: reached('found'),
    no_receipt: reached('no_receipt'),
    dropped: reached('dropped'),
    missed: reached('missed'),
    false_claims: findings.filter(({ false_claim }) => false_claim).length,
    claims: sum('claims'),
    failed_claims: sum('failed_claims'),
    citations: sum('citations'),
    failed_citations: sum('failed_citations'),
    sent_to_review: sum('sent_to_review'),
    tokens: uncounted ? null : marked.reduce((total, { tokens }) => total + (tokens ?? 0), 0),
  };
}

export function describeFound(arms: ArmSummary[]): string {
  const counts = arms.map(
    ({ name, rooms }) => `"${name}" ${rooms?.memos ? outOf(rooms.found, rooms.planted) : 'has no memo'}`,
  );
  return `Planted findings that reached the memo with a receipt: ${counts.join(', ')}.`;
}

/** None unless the experiment is on data rooms. */
export function roomSections({ arms, trials, repeats }: Report): Section[] {
  const scored = arms.flatMap(({ name, rooms }) => (rooms?.memos ? { name, ...rooms } : []));
  const names = scored.map(({ name }) => name);
  const marks = trials.flatMap(
    ({ arm, scenario, marks }) => marks?.findings.map((mark) => ({ arm, room: scenario, ...mark })) ?? [],
  );
  const byArm = (some: typeof marks, cell: (own: Mark[]) => string): string[] =>
    names.map((name) => cell(some.filter(({ arm }) => arm === name)));
  const groups = [
    ...KINDS.map((kind) => ({ label: capital(kind), some: marks.filter((mark) => mark.kind === kind) })),
    ...[...new Set(marks.map(({ room }) => room))].map((room) => ({
      label: `Room: ${room}`,
      some: marks.filter((mark) => mark.room === room),
    })),
  ];
  const planted = new Map(marks.map((mark) => [`${mark.room}/${mark.id}`, mark]));
  const wrong = marks.filter(({ false_claim }) => false_claim);

  return [
    {
      title: 'Planted findings',
      note: 'Found: a claim in the memo says it, passed the citation check and cites the planted place; or the memo asks for what is missing. No receipt: the memo only says it. Dropped: the debate had it, and the memo does not.',
      table: [
        ['Arm', 'Found', 'No receipt', 'Dropped', 'Missed', 'Tokens'],
        ...scored.map((arm) => [
          arm.name,
          `${outOf(arm.found, arm.planted)} (${Math.round((100 * arm.found) / arm.planted)}%)`,
          ...[arm.no_receipt, arm.dropped, arm.missed, arm.tokens].map((some) => amount(some)),
        ]),
      ],
    },
    {
      title: 'Claims and reviews',
      note: 'A false claim repeats what a planted finding overturns. A failed claim did not pass the citation check.',
      table: [
        ['Arm', 'False claims', 'Failed in the memo', 'Failed in all', 'Sent to review'],
        ...scored.map((arm) => [
          arm.name,
          amount(arm.false_claims),
          outOf(arm.failed_claims, arm.claims),
          outOf(arm.failed_citations, arm.citations),
          outOf(arm.sent_to_review, arm.memos),
        ]),
      ],
    },
    {
      title: 'Found, by kind and room',
      note: 'Over the trials that finished.',
      table: [
        ['Findings', ...names],
        ...groups.filter(({ some }) => some.length > 0).map(({ label, some }) => [label, ...byArm(some, foundAmong)]),
      ],
    },
    {
      title: 'Each finding',
      note: 'The JSON report has the words that earned each mark.',
      table: [
        ['Room', 'Finding', 'Kind', ...names],
        ...[...planted.values()].map(({ room, id, kind }) => [
          room,
          id,
          kind,
          ...byArm(
            marks.filter((mark) => mark.room === room && mark.id === id),
            (own) => (repeats > 1 ? foundAmong(own) : (own[0]?.reach.replace('_', ' ') ?? 'unscored')),
          ),
        ]),
      ],
    },
    {
      title: 'False claims',
      note: `${outOf(Math.min(MAX_FALSE_CLAIMS, wrong.length), wrong.length)}.`,
      table: [
        ['Arm', 'Room', 'Finding', 'The memo says'],
        ...wrong.slice(0, MAX_FALSE_CLAIMS).map(({ arm, room, id, false_claim }) => [arm, room, id, false_claim ?? '']),
      ],
    },
  ];
}
