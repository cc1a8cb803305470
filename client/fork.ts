import { constraintsOf, type Protocol } from '../domain/brief';
import { conclusionOf, type Conclusion } from '../domain/conclusion';
import { ConflictError, InputError } from '../domain/errors';
import type { DebateRecord } from '../domain/record';
import { readRecord } from './read';
import type { BriefRequest, DebateRequest } from './request';
import type { Session } from './session';
import { startDebate, type Started } from './start';

export interface ForkRequest extends Omit<DebateRequest, 'brief'> {
  /** A new question, asked with the earlier conclusion as background. */
  followUp?: string;
  /** Fields to replace. Named constraints are merged, and sources are added. */
  changes?: Partial<BriefRequest>;
}

export interface Comparison {
  parent: string;
  /** What differs in the brief and the seating, in words. */
  changes: string[];
  before: Conclusion | null;
  after: Conclusion | null;
  /** Null when there is no choice to compare, as with a council or a follow-up question. */
  conclusion_changed: boolean | null;
  stances: { seat: string; before: string; after: string }[];
}

const MOST_BACKGROUND = 20_000;

export async function forkDebate(
  session: Session,
  id: string,
  { followUp, changes = {}, ...request }: ForkRequest,
): Promise<Started> {
  const parent = await readRecord(session, id);
  const { brief } = parent;
  if (changes.client !== undefined && brief.client !== undefined && String(changes.client) !== brief.client) {
    throw new InputError(`A fork stays with the client ${brief.client}. Start a new debate for another client.`);
  }
  const constraints = mergeConstraints(brief, changes.constraints);
  const sources = [...brief.sources.filter(({ origin }) => !origin || origin === 'review'), ...(changes.sources ?? [])];
  const forked = {
    ...brief,
    ...(followUp !== undefined && followUpOf(parent, followUp)),
    ...changes,
    constraints,
    sources,
  };
  const protocol: Protocol = request.protocol ?? changes.protocol ?? parent.protocol;
  return startDebate(session, { ...request, protocol, brief: forked }, parent);
}

function followUpOf(parent: DebateRecord, question: string): Partial<BriefRequest> {
  const conclusion = conclusionOf(parent);
  if (!conclusion)
    throw new ConflictError(`${parent.id} has reached no conclusion to follow up. Fork it without a question.`);
  const background = [
    `An earlier debate asked: ${parent.brief.question.slice(0, 2000)}`,
    `It concluded: ${conclusion.text}`,
    parent.brief.background,
  ];
  return { question, options: [], background: background.filter(Boolean).join('\n').slice(0, MOST_BACKGROUND) };
}

function mergeConstraints(
  brief: DebateRecord['brief'],
  changed: BriefRequest['constraints'],
): BriefRequest['constraints'] {
  if (changed === undefined || Array.isArray(changed)) return changed ?? brief.constraints;
  if (!Array.isArray(brief.constraints)) return { ...brief.constraints, ...changed };
  const named = (line: string): boolean =>
    Object.keys(changed).some((name) => line.toLowerCase().startsWith(`${name.toLowerCase()}:`));
  return [
    ...brief.constraints.filter((line) => !named(line)),
    ...Object.entries(changed).map(([name, value]) => `${name}: ${value}`),
  ];
}

export function compareDebates(parent: DebateRecord, fork: DebateRecord): Comparison {
  const [before, after] = [conclusionOf(parent) ?? null, conclusionOf(fork) ?? null];
  const facets: Record<string, (record: DebateRecord) => string[]> = {
    Question: ({ brief }) => [brief.question],
    Protocol: ({ protocol }) => [protocol],
    Options: ({ brief }) => brief.options,
    Constraints: ({ brief }) => constraintsOf(brief),
    Sources: ({ brief }) => brief.sources.map(({ name, hash }) => `${name} (${hash.slice(0, 6)})`),
    Models: ({ turns }) => [...new Set(turns.map(({ model }) => model))],
  };
  const changes = Object.entries(facets).flatMap(([name, of]) => {
    const [was, is] = [of(parent), of(fork)];
    const [gone, added] = [was.filter((item) => !is.includes(item)), is.filter((item) => !was.includes(item))];
    const words = [gone.length > 0 && `was ${gone.join('; ')}`, added.length > 0 && `now ${added.join('; ')}`].filter(
      Boolean,
    );
    return words.length > 0 ? [`${name}: ${words.join(', ')}`] : [];
  });
  const comparable = parent.brief.question === fork.brief.question && parent.protocol === fork.protocol;
  const stances = (comparable ? (fork.memo?.stances ?? []) : []).flatMap(({ seat, last }) => {
    const earlier = parent.memo?.stances.find((stance) => stance.seat === seat)?.last;
    return earlier && earlier !== last ? [{ seat, before: earlier, after: last }] : [];
  });
  const conclusion_changed = comparable && before?.choice && after?.choice ? before.choice !== after.choice : null;
  return { parent: parent.id, changes, before, after, conclusion_changed, stances };
}
